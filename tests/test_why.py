"""`why` on pasted outputs whose cause is known."""

import random
import shlex
import tomllib
from functools import cache
from pathlib import Path

import numpy as np
import pytest

from benchmarks.why_accuracy import planted_case, replays, subjects
from dptui.cli import run
from dptui.diagnose.why import why
from dptui.engine.choices import choices
from dptui.engine.run import last_step, steps
from dptui.report.why import replay_command, why_json, why_lines
from dptui.scenario.loading import load

FOLDER = Path(__file__).parent / "cases" / "why"
CASES = {case["file"]: case for case in tomllib.loads((FOLDER / "answers.toml").read_text("utf-8"))["case"]}


@cache
def diagnosed(file):
    case = CASES[file]
    changes = {"solver.algorithm": case["args"][1]} if "args" in case else {}
    return why(load(case["scenario"], changes), (FOLDER / file).read_bytes(), algorithm_fixed=bool(changes))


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
    assert bool(answer["explanations"]) == (case["verdict"] != "unknown")
    assert case.get("says", "") in said(diagnosis)
    if "suspect" in case:
        assert answer["suspects"][0] == case["suspect"]
    for first in answer["explanations"][:1]:
        assert set(case.get("needs", ())) <= {*first["set"], *first["set"].get("solver.mistakes", ())}
        for point in case.keys() & {"after_sweeps", "after_improvements"}:
            assert first[point] == case[point]


@pytest.mark.parametrize("file", CASES)
def test_every_explanation_replays(file, capsys):
    diagnosis = diagnosed(file)
    for explanation in diagnosis.explanations:
        scenario = diagnosis.scenario.changed(explanation.set)
        step = last_step(scenario.plan, explanation.after_sweeps, explanation.after_improvements)
        for table in diagnosis.evidence.tables[-1:]:
            assert table.printing_of(step.values)
        if diagnosis.policy is not None:
            chosen, own = choices(scenario.plan, step), diagnosis.scenario.problem
            for state in range(own.size):
                allowed = scenario.problem.actions_in(chosen.best | chosen.policy, state)
                assert set(own.actions_in(diagnosis.policy, state)) <= set(allowed)
        assert run(shlex.split(replay_command(diagnosis.scenario, explanation))[1:]) == 0


def test_rivals_are_listed_with_what_separates_them():
    for file, reward in (("discounted_reward.txt", 0.9), ("lake_sum.txt", 3)):
        rival = diagnosed(file).explanations[1]
        assert rival.set == {"cells.G.reward": reward}
        assert rival.told_apart_by


def test_a_tie_rule_and_an_order_come_before_a_script():
    assert diagnosed("first_improvement.txt").explanations[0].set["solver.tie_break"] != "script"


def test_the_first_wrong_backup_is_written_out():
    diagnosis = diagnosed("history.txt")
    parting = diagnosis.explanations[0].parting
    assert (parting.step, parting.state, parting.right) == (2, 3, {})
    assert "(-1 + 0) + (-1 - 1) + (-1 - 1) + (-1 - 1)] = -1.75" in said(diagnosis)
    assert diagnosis.differs[3] and not diagnosis.differs[0]


def test_a_wrong_move_is_guessed_at():
    assert "left led to (1,4), not (3,1)" in said(diagnosed("one_wrong_move.txt"))


def test_a_count_is_thin_evidence():
    assert diagnosed("count_only.txt").is_thin and not diagnosed("in_place.txt").is_thin


@pytest.mark.parametrize(
    ("name", "changes", "sweeps"),
    [
        ("grid5_mild", {"gamma": 0.87}, 7),
        ("world4x3", {"grid.step_reward": -0.15}, None),
        ("world4x3_exits", {"grid.slip": {"left": 0.15, "right": 0.15}}, None),
        ("gambler", {"gambler.p_win": 0.37}, None),
        ("grid5_mild", {"grid.map": ". . . . .\n. X X . .\n. . X . .\n. X . X .\n. X G . .\n"}, None),
        ("grid4_goal", {"gamma": 0.7, "cells.G.reward": 25.0}, None),
        ("grid2_by_hand", {"gamma": 0.8, "solver.update": "in-place", "solver.initial_values": 1.0}, 2),
        ("grid5_forbidden", {"gamma": 0.73}, None),
    ],
)
def test_numbers_and_maps_are_fitted(name, changes, sweeps):
    output = printed(name, changes, 7, sweeps)
    first = why(load(name), output).explanations[0]
    assert first.set.items() <= changes.items() or name == "grid2_by_hand"
    np.testing.assert_array_equal(printed(name, first.set, 7, first.after_sweeps), output)


@pytest.mark.parametrize("seed", range(6))
def test_planted_causes(seed):
    scenario, changes, text, _ = planted_case(random.Random(seed))
    found = why(scenario, text).explanations
    assert len(subjects(found[0].set)) <= len(subjects(changes))
    assert all(replays(scenario, text, explanation) for explanation in found)


@pytest.mark.parametrize("algorithm", ["value-iteration", "policy-iteration"])
def test_the_exact_answer_is_correct(algorithm):
    exact = printed("grid5_mild", {"solver.algorithm": "pi", "solver.evaluation": "exact"}, 15)
    scenario = load("grid5_mild", {"solver.algorithm": algorithm})
    assert why(scenario, exact, algorithm_fixed=True).verdict == "correct"


def test_another_algorithm_is_free_unless_one_was_asked_for():
    output = printed("grid4_two_exits", {"solver.algorithm": "vi"})
    assert why(load("grid4_two_exits"), output).verdict == "correct"
    assert why(load("grid4_two_exits"), output, algorithm_fixed=True).verdict == "mistake"


def test_policy_iteration_stopped_at_another_theta():
    output = printed("grid5_mild", {"solver.algorithm": "pi", "solver.theta": 1e-4}, 8)
    diagnosis = why(load("grid5_mild", {"solver.algorithm": "pi"}), output, algorithm_fixed=True)
    assert (diagnosis.verdict, diagnosis.explanations[0].set) == ("convention", {"solver.theta": 1e-4})


def test_a_path_of_greedy_policies_is_valid():
    scenario = load("grid5_forbidden", {"solver.tie_break": "random", "solver.seed": 5})
    path = [step.policy for step in steps(scenario.plan) if step.kind == "improvement"][:3]
    glyphs = [" ".join(scenario.problem.glyphs_in(policy, state) for state in range(25)) for policy in path]
    first = why(load("grid5_forbidden"), "\n\n".join(glyphs)).explanations[0]
    assert (first.verdict, first.after_improvements) == ("convention", 3)


def test_a_tied_policy_that_never_ends_is_a_mistake():
    scenario = load("grid4_goal", {"gamma": 1})
    assert why(scenario, "↑ ↑ ↑ ↑\n" * 3 + "↑ ↑ → G").verdict == "mistake"
    assert why(scenario, "↓ ↓ ↓ ↓\n" * 3 + "→ → → G").verdict == "correct"


def test_cancelling_says_what_was_not_searched():
    calls = []

    def watch(what, share):
        calls.append(share)
        if len(calls) > 10:
            raise RuntimeError

    diagnosis = why(load("grid5_forbidden"), (FOLDER / "nonsense.txt").read_text(), watch=watch)
    assert diagnosis.cancelled and diagnosis.verdict == "unknown" and diagnosis.suspects
    assert calls == sorted(calls)
    assert "Not searched" in said(diagnosis)


def test_a_few_labelled_values_fit_a_number():
    diagnosis = why(load("gambler", {"gambler.goal": 20}), "V(5) = 0.09000\nV(10) = 0.30000\nV(15) = 0.51000")
    assert diagnosis.explanations[0].set == {"gambler.p_win": 0.3}
