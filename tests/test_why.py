"""`why` on print-outs whose cause is known."""

import random
import shlex
import tomllib
from functools import cache
from pathlib import Path

import numpy as np
import pytest

from benchmarks.why_accuracy import is_hit, planted_case
from benchmarks.why_cases import cases_in, faults
from dptui.cli import run
from dptui.diagnose.why import why
from dptui.engine.choices import choices
from dptui.engine.run import last_step, steps
from dptui.report.why import replay_command, why_json, why_lines
from dptui.scenario.loading import load

FOLDER = Path(__file__).parent / "cases" / "why"
CASES = {case["file"]: case for case in tomllib.loads((FOLDER / "answers.toml").read_text("utf-8"))["case"]}
OUTPUTS = {case.name: case for case in cases_in(FOLDER.with_name("outputs"))}


@cache
def diagnosed(file):
    case = CASES[file]
    changes = {"solver.algorithm": case["args"][1]} if "args" in case else {}
    return why(load(case["scenario"], changes), (FOLDER / file).read_bytes(), algorithm_fixed=bool(changes))


@cache
def answered(file):
    return OUTPUTS[file].answer()


def said(diagnosis):
    return " ".join(line.plain for line in why_lines(diagnosis))


def printed(name, changes, digits=4, sweeps=None, improvements=None):
    scenario = load(name, changes)
    return last_step(scenario.plan, sweeps, improvements).values.round(digits).reshape(scenario.problem.shape)


@pytest.mark.parametrize("file", CASES)
def test_answer(file):
    case, diagnosis = CASES[file], diagnosed(file)
    answer = why_json(diagnosis)
    assert answer["verdict"] == case["verdict"]
    assert case.get("says", "") in said(diagnosis)
    if "suspect" in case:
        assert answer["suspects"][0] == case["suspect"]
    if case["verdict"] == "unknown":
        assert not answer["explanations"] and "dptui debug" in said(diagnosis)
    if case.keys() & {"needs", "after_sweeps", "after_improvements"}:
        first = answer["explanations"][0]
        assert set(case.get("needs", ())) <= {*first["set"], *first["set"].get("solver.mistakes", ())}
        for point in case.keys() & {"after_sweeps", "after_improvements"}:
            assert first[point] == case[point]


@pytest.mark.parametrize("file", CASES)
def test_only_a_likely_cause_speaks_of_the_code(file):
    diagnosis = diagnosed(file)
    assert "your code" not in said(diagnosis).lower() or diagnosis.explanations[0].likely


@pytest.mark.parametrize("file", CASES)
def test_every_explanation_replays(file, capsys):
    diagnosis = diagnosed(file)
    for explanation in diagnosis.explanations:
        scenario = diagnosis.scenario.changed(explanation.set)
        step = last_step(scenario.plan, explanation.after_sweeps, explanation.after_improvements)
        for table in diagnosis.reading.tables[-1:]:
            assert table.prints(step.values)
        if diagnosis.policy is not None and explanation is diagnosis.explanations[0]:
            chosen, own = choices(scenario.plan, step), diagnosis.scenario.problem
            for state in range(own.size):
                allowed = scenario.problem.actions_in(chosen.best | chosen.policy, state)
                assert set(own.actions_in(diagnosis.policy, state)) <= set(allowed)
        assert run(shlex.split(replay_command(diagnosis.scenario, explanation))[1:]) == 0


@pytest.mark.parametrize("file", OUTPUTS)
def test_no_false_claim_on_a_real_print_out(file):
    assert not list(faults(OUTPUTS[file], answered(file)))


@pytest.mark.parametrize(
    ("file", "words"),
    [
        ("overflow.txt", "blow up"),
        ("goal_row_sums_to_two.txt", "add up to more than 1"),
        ("mean_for_max.txt", "add -a eval"),
        ("stale_values.txt", "one round stale"),
        ("max_of_weighted_q.txt", "Your code takes the maximum of π·q"),
        ("reward_on_entry.txt", "Your code pays every reward on entering"),
        ("fresh_neighbour.txt", "from the bottom row up"),
        ("cliff_ends_episode.txt", "the episode at a forbidden cell (X) end"),
        ("argmin_arrows.txt", "argmin"),
        ("zero_policy.txt", "never filled in"),
        ("p23.txt", "4 times the right one"),
        ("p27.txt", "Every value is 0"),
        ("p31.txt", "a delta that each state overwrites"),
        ("p43.txt", "points at the stopping test, not at theta"),
    ],
)
def test_what_is_said_of_a_real_print_out(file, words):
    assert words in str(answered(file))


def test_rivals_are_listed_with_what_separates_them():
    for file, reward in (("discounted_reward.txt", 0.9), ("lake_sum.txt", 3)):
        first, rival = diagnosed(file).explanations[:2]
        assert rival.set == {"cells.G.reward": reward} and rival.told_apart_by
        assert first.likely and not rival.likely


def test_the_first_wrong_backup_is_written_out():
    diagnosis = diagnosed("history.txt")
    first = diagnosis.explanations[0]
    assert (first.divergence.step_a, first.divergence.states[0], first.right_set) == (2, 3, {})
    assert "(-1 + 0) + (-1 - 1) + (-1 - 1) + (-1 - 1)] = -1.75" in said(diagnosis)
    assert diagnosis.differs[3] and not diagnosis.differs[0]


def test_a_wrong_move_is_guessed_at():
    assert "left led to (1,4), not (3,1)" in said(diagnosed("one_wrong_move.txt"))


@pytest.mark.parametrize(
    ("name", "changes", "sweeps", "likely"),
    [
        ("grid5_mild", {"gamma": 0.87}, 7, False),
        ("world4x3", {"grid.step_reward": -0.15}, None, False),
        ("world4x3", {"grid.step_reward": -0.1}, None, True),
        ("world4x3_exits", {"grid.slip": {"left": 0.15, "right": 0.15}}, None, False),
        ("world4x3_exits", {"grid.slip": {"left": 0.1, "right": 0.1, "back": 0.2}}, None, False),
        ("gambler", {"gambler.p_win": 0.37}, None, False),
        ("grid5_mild", {"grid.map": ". . . . .\n. X X . .\n. . X . .\n. X . X .\n. X G . .\n"}, None, False),
        ("grid4_goal", {"gamma": 0.8, "cells.G.reward": 10.0}, None, True),
        ("cliff", {"objective": "minimize", "grid.step_reward": 1.0, "cells.X.reward": 100.0}, None, True),
        ("cliff", {"gamma": 0.9, "cells.X.ends": "on-entry"}, None, True),
    ],
)
def test_other_problems_are_found_and_only_usual_ones_are_likely(name, changes, sweeps, likely):
    first = why(load(name), printed(name, changes, 7, sweeps)).explanations[0]
    assert (first.set, first.likely, first.verdict) == (changes, likely, "different-problem")


@pytest.mark.parametrize("seed", range(6))
def test_planted_causes(seed):
    scenario, changes, text, sweeps = planted_case(random.Random(seed))
    assert any(is_hit(scenario, text, changes, one, sweeps) for one in why(scenario, text).explanations[:3])


def test_the_other_question_is_another_problem_unless_this_one_was_asked_for():
    output = printed("grid4_two_exits", {"solver.algorithm": "vi"})
    diagnosis = why(load("grid4_two_exits"), output)
    assert diagnosis.verdict == "different-problem" and "add -a vi" in said(diagnosis)
    assert why(load("grid4_two_exits"), output, algorithm_fixed=True).verdict == "mistake"


def test_a_finished_table_names_no_algorithm():
    diagnosis = why(load("grid5_forbidden"), printed("grid5_forbidden", {"solver.algorithm": "vi"}, 2))
    assert diagnosis.verdict == "correct" and "iteration" not in said(diagnosis)


def test_a_path_of_greedy_policies_is_valid_unless_it_claims_to_have_converged():
    scenario = load("grid5_forbidden", {"solver.tie_break": "random", "solver.seed": 5})
    path = [step.policy for step in steps(scenario.plan) if step.kind == "improvement"][:3]
    text = "\n\n".join(
        " ".join(scenario.problem.glyphs_in(policy, state) for state in range(25)) for policy in path
    )
    first = why(load("grid5_forbidden"), text).explanations[0]
    assert (first.verdict, first.after_improvements) == ("convention", 3)
    assert why(load("grid5_forbidden"), text + "\nConverged.").verdict == "unfinished"


def test_a_tied_policy_that_never_ends_is_a_mistake():
    scenario = load("grid4_goal", {"gamma": 1})
    assert why(scenario, "↑ ↑ ↑ ↑\n" * 3 + "↑ ↑ → G").verdict == "mistake"
    assert why(scenario, "↓ ↓ ↓ ↓\n" * 3 + "→ → → G").verdict == "correct"


def test_a_policy_that_is_optimal_for_another_gamma():
    scenario = load("grid5_mild", {"gamma": 0.5})
    policy = choices(scenario.plan, last_step(scenario.plan)).policy
    diagnosis = why(
        load("grid5_mild"), " ".join(scenario.problem.glyphs_in(policy, state) for state in range(25))
    )
    assert any("gamma" in one.set for one in diagnosis.explanations)
    assert diagnosis.verdict == "different-problem" and not diagnosis.explanations[0].likely


def test_rows_that_are_one_list_are_named_even_in_place():
    diagnosis = why(load("grid4_goal"), "[7.29, 8.1, 9.0, 10.0]\n" * 4)
    assert diagnosis.verdict == "mistake" and "[[0] * n] * m" in said(diagnosis)


def test_cancelling_says_what_was_not_searched():
    calls = []

    def watch(what, share):
        calls.append(share)
        if len(calls) > 10:
            raise RuntimeError

    diagnosis = why(load("grid5_forbidden"), (FOLDER / "nonsense.txt").read_text(), watch=watch)
    assert diagnosis.cancelled and diagnosis.verdict == "unknown" and diagnosis.suspects
    assert calls == sorted(calls)
    assert "The search was cancelled" in said(diagnosis)


def test_a_few_labelled_values_can_show_a_usual_number():
    diagnosis = why(load("gambler", {"gambler.goal": 20}), "V(5) = 0.09000\nV(10) = 0.30000\nV(15) = 0.51000")
    assert diagnosis.explanations[0].set == {"gambler.p_win": 0.3}
    assert np.flatnonzero(diagnosis.differs).tolist() == [5, 10, 15]


@pytest.mark.parametrize(
    ("name", "value", "listed"),
    [("gambler", 0, ""), ("grid4_goal", 0.5, ""), ("grid4_goal", 1, "discount"), ("cliff", 0, "maximum")],
)
def test_a_constant_table_is_described_and_no_cause_is_singled_out(name, value, listed):
    scenario = load(name, {"gambler.goal": 10} if name == "gambler" else {})
    values = np.where(scenario.problem.model.acting, float(value), 0)
    diagnosis = why(scenario, values.reshape(scenario.problem.shape))
    summary = why_json(diagnosis)["summary"]
    assert summary.startswith(f"Every value is {value}") and "program" not in summary
    assert listed in said(diagnosis) and "Replay" not in said(diagnosis)
