"""Exit 0 is a promise: right programs pass however they are written, and nothing wrong or unread does."""

import random

import numpy as np
import pytest

import dptui
from benchmarks.why_runs import case
from dptui.diagnose.why import PASSING, is_right, why
from dptui.engine.choices import choices
from dptui.engine.run import last_step, steps
from dptui.errors import InputError
from dptui.report.why import why_json, why_lines
from dptui.scenario.loading import load
from dptui.scenario.scenario import Origin, Scenario

WORLD = "0.812 0.868 0.918 1.000\n0.762 # 0.660 -1.000\n0.705 0.655 0.611 0.388\n"
ARROWS = "→ → → x\n↑ # ↑ x\n↑ ← ← ←\n"


def verdict(name, output, **changes):
    return why(load(name, changes), output).verdict


def said(name, output, **changes):
    return " ".join(line.plain for line in why_lines(why(load(name, changes), output)))


def table(scenario, values, digits=4):
    rows = np.nan_to_num(values).reshape(-1, scenario.problem.shape[-1])
    return "".join(" ".join(f"{value:.{digits}f}" for value in row) + "\n" for row in rows)


def arrows(scenario, step):
    problem, policy = scenario.problem, choices(scenario.plan, step).policy
    return " ".join(problem.glyphs_in(policy, state) for state in range(problem.size)) + "\n"


def history(scenario, keep=lambda step: True):
    return [
        table(scenario, step.values) for step in steps(scenario.plan) if step.kind == "sweep" and keep(step)
    ]


@pytest.mark.parametrize("seed", range(24))
def test_a_right_program_passes_from_any_start_in_any_order(seed):
    rng = random.Random(seed)
    name = rng.choice(
        ["grid4_two_exits", "grid5_mild", "world4x3", "frozen_lake", "forest", "grid5_teleports"]
    )
    algorithm = rng.choice(["vi", "pi", "eval"])
    habits = {
        "solver.theta": rng.choice([1e-3, 1e-4, 1e-6]),
        "solver.update": rng.choice(["synchronous", "in-place"]),
        "solver.order": rng.choice(["rows", "reverse", "random"]),
        "solver.initial_values": rng.choice([0, 1, "random"]),
        "solver.warm_start": rng.random() < 0.5,
        "solver.seed": seed,
    }
    theirs = load(name, {"solver.algorithm": algorithm, **habits})
    output = table(theirs, last_step(theirs.plan).values, rng.choice([2, 4, 8]))
    assert why(load(name, {"solver.algorithm": algorithm}), output).verdict in PASSING


@pytest.mark.parametrize(
    "output",
    [
        WORLD.replace("0.660", "nan"),
        WORLD.replace("0.660", "-inf"),
        WORLD.replace("0.660", "None"),
        WORLD.replace("0.660", "0.690"),
        WORLD + ARROWS.replace("↑ ← ← ←", "↑ ← ↑ ←"),
        WORLD + ARROWS.replace("↑ ← ← ←", "↑ ← ←"),
        WORLD + "policy\n" + "- - - -\n" * 3,
        WORLD + "policy\n" + "0 0 0 0\n" * 3,
        WORLD + "policy\n? ? ? x\n? # ↑ x\n? ? ? ?\n",
        WORLD + "0.1 0.2 0.3 0.4 0.5\n0.6 0.7 0.8 0.9 1.5\n",
        WORLD + "droite droite droite x\nhaut # haut x\nhaut droite droite droite\n",
        WORLD + "".join(f"state {s}: action nord\n" for s in range(12)),
        "State 2: action 0",
        WORLD + "V(start) = 0.512\n",
        WORLD + 'Traceback (most recent call last):\n  File "main.py", line 9\nIndexError: 4\n',
        "Value iteration\n" + WORLD.replace("0.388", "0.488") + "Policy iteration\n" + WORLD,
        "Value iteration\n" + WORLD + ARROWS.replace("←", "→") + "Policy iteration\n" + WORLD + ARROWS,
        WORLD.replace("0.388", "0.488") + "\n" + WORLD,
        "0.509 0.650 0.795 1.000\n0.399 # 0.486 -1.000\n0.296 0.254 0.345 0.130\n\n" + WORLD,  # gamma 0.9
        "".join(f"sweep {k}\n{WORLD}" for k in (1, 2, 3)),
        "Policy (0=up, 1=right, 2=down, 3=left)\n3 3 3 0\n0 0 0 0\n0 1 1 1\n",
    ],
)
def test_nothing_wrong_or_unread_passes(output):
    assert not is_right(load("world4x3"), output)


@pytest.mark.parametrize(
    "output",
    [
        WORLD + ARROWS,
        ARROWS + WORLD + "V(start) = 0.705\n",
        "Rewards:\n0 0 0 1\n0 0 0 -1\n0 0 0 0\nInitial policy:\n↑ ↑ ↑ x\n↑ # ↑ x\n↑ ↑ ↑ ↑\n" + WORLD + ARROWS,
        ". . . +1\n. # . -1\nS . . .\n" + WORLD,
        WORLD + "Path: (2, 0) -> (1, 0) -> (0, 0) -> (0, 1) -> (0, 2) -> (0, 3)\nup up right right right\n",
        "".join(f"iteration {k}: delta = {0.5**k}\n" for k in range(1, 13)) + WORLD,
        "iter delta\n" + "".join(f"{k} {0.5**k}\n" for k in range(1, 20)) + "\n" + WORLD,
        "".join(f"sweep {k}: V(start) = {-0.04 * k:.3f}\n" for k in range(1, 5)) + WORLD,
        "Value iteration\n" + WORLD + "Policy iteration\n" + WORLD + "Difference:\n" + "0. 0. 0. 0.\n" * 3,
        "Policy (0=up, 1=right, 2=down, 3=left)\n1 1 1 0\n0 0 0 0\n0 3 3 3\n",
        "RRRG\nU#UX\nULLL\n",
        "[['Right' 'Right' 'Right' '+']\n ['Up' '◦' 'Up' '-']\n ['Up' 'Left' 'Left' 'Left']]",
        "0.811 0.867 0.917 1.000\n0.761 # 0.660 -1.00\n0.705 0.655 0.611 0.387\n",
    ],
)
def test_logs_maps_and_paths_do_not_spoil_a_right_answer(output):
    assert is_right(load("world4x3"), output)


def test_nothing_readable_is_neither_right_nor_wrong():
    assert is_right(load("world4x3"), "hello") is None


def test_coarse_or_turned_readings_excuse_nothing():
    assert verdict("grid4_goal", "[[1. 1. 1. 1.]\n" * 3 + "[1. 1. 1. 0.]]") == "different-problem"
    goal_at_the_top_left = last_step(load("grid4_goal").plan).values[::-1].round(4)
    assert verdict("grid4_goal", goal_at_the_top_left) not in PASSING
    rows_for_columns = "x ↑ ↑ ↑\n← ← ↑ →\n← ← → →\n← ↓ ↓ x\n"
    assert verdict("grid4_two_exits", rows_for_columns) not in PASSING
    assert verdict("forest", "policy [1 1 1]") not in PASSING


def test_a_few_whole_values_are_not_taken_for_a_policy():
    rows = [
        ["a", "wait", "a", 1, 0],
        ["a", "go", "b", 1, 2],
        ["b", "go", "c", 1, 0],
        ["c", "go", "end", 1, -1],
    ]
    scenario = Scenario.from_data(
        {"gamma": 1, "table": {"transitions": rows, "terminal": ["end"]}}, Origin("table")
    )
    assert why(scenario, "1 -1 -1 0").verdict == "correct"
    assert why(scenario, "2 -1 -1 0").verdict not in PASSING


def test_two_early_sweeps_are_unfinished():
    sweeps = [last_step(load("frozen_lake").plan, k).values for k in (2, 3)]
    assert why(load("frozen_lake"), sweeps).explanations[0].after_sweeps == 3


def test_values_and_stakes_on_a_line_each():
    scenario = load("gambler")
    step = last_step(scenario.plan)
    stakes = (choices(scenario.plan, step).policy.argmax(axis=0) + 1)[1:-1].tolist()
    assert verdict("gambler", f"{step.values.round(4).tolist()}\n{stakes}") == "correct"
    assert verdict("gambler", f"{step.values.round(4).tolist()}\n{[1] * 99}") not in PASSING


def test_the_first_line_says_how_little_was_checked():
    assert said("gambler", "V(25) = 0.16\nV(50) = 0.4").startswith("Read: only 2 of 101 values")
    assert said("grid4_goal", "Converged after 7 sweeps").startswith("Read: only a count")
    assert verdict("student", "v(Asleep) = 0.00") not in PASSING


def test_a_history_is_checked_table_by_table():
    scenario = load("grid4_two_exits", {"solver.initial_values": "random", "solver.theta": 1e-4})
    tables = history(scenario)
    assert verdict("grid4_two_exits", "\n".join(tables)) in PASSING
    tables[5] = table(scenario, last_step(scenario.plan, 6).values + np.eye(16)[6] / 10)
    assert verdict("grid4_two_exits", "\n".join(tables)) not in PASSING


@pytest.mark.parametrize("heading", ["", "Round {}\n"])
def test_each_round_of_policy_iteration_improves_on_the_last(heading):
    def printed(tables):
        return "\n".join(heading.format(number) + one for number, one in enumerate(tables))

    scenario = load("grid5_mild", {"solver.algorithm": "pi"})
    rounds = [table(scenario, step.values) for step in steps(scenario.plan) if step.evaluated]
    assert why(scenario, printed(rounds)).verdict in PASSING
    dented = next(step.values for step in steps(scenario.plan) if step.evaluated and step.improvements == 1)
    rounds[1] = table(scenario, dented - np.eye(25)[0] * 8)
    assert why(scenario, printed(rounds)).verdict not in PASSING
    always_up = scenario.changed({"solver.algorithm": "eval", "solver.policy": "up"})
    rounds[1] = table(scenario, last_step(always_up.plan).values)
    assert why(scenario, printed(rounds)).verdict not in PASSING


def test_stages_swept_in_place_are_a_mistake():
    stages = "1 {'cool': 2.0, 'warm': %s, 'over': 0}\n2 {'cool': %s, 'warm': %s, 'over': 0}"
    assert verdict("racing_car", stages % (1.0, 3.5, 2.5)) == "correct"
    first = why(load("racing_car"), stages % (2.0, 4.0, 4.0)).explanations[0]
    assert (first.verdict, first.causes[0].id, first.after_sweeps) == ("mistake", "in-place-stages", 2)


def test_snapshots_before_a_final_policy_pass():
    scenario = load("frozen_lake")
    snapshots = "".join(f"k = {k}\n{table(scenario, last_step(scenario.plan, k).values)}" for k in (1, 2, 10))
    assert verdict("frozen_lake", snapshots) == "unfinished"
    assert (
        verdict("frozen_lake", f"{snapshots}Optimal policy\n{arrows(scenario, last_step(scenario.plan))}")
        == "correct"
    )


def test_each_run_is_judged_apart():
    best, random_walk = load("frozen_lake"), load("frozen_lake", {"solver.algorithm": "eval"})
    tables = [table(one, last_step(one.plan).values) for one in (random_walk, best)]
    answer = why_json(why(best, "\n".join(tables)))
    assert [(run["line"], run["verdict"]) for run in answer["runs"]] == [(1, "correct"), (6, "correct")]
    never_improved = f"Value iteration\n{tables[1]}Policy iteration\n{tables[0]}"
    answer = why_json(why(best, never_improved))
    assert [run["verdict"] for run in answer["runs"]] == ["correct", answer["verdict"]] != ["correct"] * 2


@pytest.mark.parametrize(
    ("name", "output"),
    [
        (
            "student",
            "v(facebook) = 6.0\nv(Class1) = 6.0\nv(class_2) = 8.0\nv(CLASS 3) = 10.0\nv(Asleep) = 0.0",
        ),
        ("student", "values\nFB 6.0\nC1 6.0\nC2 8.0\nC3 10.0"),
        (
            "student",
            "  v_random v_star action\nFacebook -2.31 6.0 Quit\nClass 1 -1.31 6.0 Study\nClass 2 2.69 8.0 Study",
        ),
        (
            "shortest_path",
            "J = {'A': 7, 'B': 8, 'C': 4, 'D': 1, 'E': 2, 'F': 0}\nmu = {'A': 'C', 'B': 'C', 'C': 'E'}",
        ),
        (
            "racing_car",
            "k cool warm overheated\n0 0.0 0.0 0.0\n1 2.0 1.0 0.0\n2 3.5 2.5 0.0\n{'cool': 'fast'}",
        ),
        ("racing_car", "t = 0: [3.5, 2.5, 0]\nt = 1: [2.0, 1.0, 0]\nt = 2: [0.0, 0.0, 0]"),
        ("racing_car", "1 {'cool': 2.0, 'warm': 1.0, 'over': 0}\n2 {'cool': 3.5, 'warm': 2.5, 'over': 0}"),
        ("inventory", "J_0(0) = 3.700 order 1\nJ_0(1) = 2.700 order 0\nJ_0(2) = 2.818 order 0"),
        (
            "forest",
            '{\n"young": {\n"value": 26.244,\n"action": "wait"\n},\n"old": {"value": 33.484, "action": "wait" }\n}',
        ),
        (
            "corridor",
            "v(s1) = 10.00 q: left 8.00 stay 9.00 right 10.00\nv(s2) = 10.00 q: left 9.00 stay 10.00 right 8.00",
        ),
    ],
)
def test_small_problems_are_read_to_their_last_number(name, output):
    assert verdict(name, output) in PASSING
    for number in ("8.0", "2.5", "2.700", "33.484", "'B': 8"):
        if number in output:
            assert (
                verdict(name, output.replace(number, number[:-1] + "7" if "." not in number else "5.55"))
                not in PASSING
            )


def test_a_grid_of_one_cell():
    data = {"gamma": 0.9, "grid": {"map": "G"}, "cells": {"G": {"kind": "goal", "reward": 1}}}
    scenario = Scenario.from_data(data, Origin("one cell"))
    assert why(scenario, "[[10.]]").verdict == "correct"
    assert why(scenario, np.array([[9.9991]])).verdict == "convention"
    assert why(scenario, "[[2.71]]").verdict == "unfinished"
    assert why(scenario, "[[100.0000]]").explanations[0].set == {"gamma": 0.99}
    assert why(scenario, "[[-3.217]]").verdict == "unknown"


@pytest.mark.parametrize(
    ("name", "changes", "difference"),
    [
        ("inventory", {}, {"horizon": 4}),
        ("inventory", {}, {"objective": "maximize"}),
        ("inventory", {}, {"gamma": 0.9}),
        ("shortest_path", {}, {"gamma": 0.9}),
        ("recycling_robot", {}, {"parameters.alpha": 0.35}),
        ("student_chain", {}, {"gamma": 0.5}),
        ("world4x3_exits", {"solver.epsilon": 0.2}, {"solver.epsilon": 0.0}),
        ("world4x3_exits", {"solver.values": "q"}, {"gamma": 0.99}),
        ("world4x3_exits", {"solver.update": "in-place", "solver.order": "prioritized"}, {"gamma": 0.8}),
        (
            "forest",
            {
                "solver.algorithm": "eval",
                "solver.policy": {"young": "wait", "middle": "wait", "old": {"wait": 0.7, "cut": 0.3}},
            },
            {"gamma": 0.95},
        ),
    ],
)
def test_horizons_costs_and_the_rest(name, changes, difference):
    scenario = load(name, changes)
    assert dptui.why(scenario, dptui.solve(scenario).values).verdict == "correct"
    found = dptui.why(scenario, dptui.solve(scenario.changed(difference)).values.round(6))
    assert found.verdict not in PASSING and found.explanations[0].set == difference


def test_a_table_of_action_values_is_checked_entry_by_entry():
    scenario = load("frozen_lake", {"solver.values": "q"})
    q = np.nan_to_num(last_step(scenario.plan).q.T, neginf=0).round(4)
    assert why(scenario, q).verdict == "correct"
    q[0, 1] -= 0.1  # not the best action, so no state's value changes
    assert why(scenario, q).verdict not in PASSING


@pytest.mark.parametrize(("last", "verdict"), [("W", "correct"), ("N", "unknown")])
def test_a_letter_at_the_end_of_a_line_is_an_action(last, verdict):
    rows = zip(
        ["1, 1", "1, 2", "1, 3", "2, 1", "2, 3", "3, 1", "3, 2", "3, 3", "3, 4"],
        [0.812, 0.868, 0.918, 0.762, 0.660, 0.705, 0.655, 0.611, 0.388],
        ["E", "E", "E", "N", "N", "N", "W", last, "W"],
        strict=True,
    )
    output = "\n".join(f"({cell})  {value:.3f}  {move}" for cell, value, move in rows)
    assert dptui.why("world4x3", output).verdict == verdict


def test_a_letter_before_the_goals_star_is_an_action():
    values = dptui.solve("grid4_goal").values.reshape(4, 4).round(4)
    assert dptui.why("grid4_goal", f"{values}\n\n" + "W W W W\n" * 3 + "W W W *\n").verdict == "unknown"


def test_a_wind_that_blows_the_wrong_way_is_not_a_layout():
    values = dptui.solve("windy").values.reshape(7, 10)
    assert dptui.why("windy", values).verdict == "correct"
    assert dptui.why("windy", values[::-1]).verdict not in PASSING


def test_an_arrow_after_a_row_of_q_values_only_points_to_the_action():
    step = dptui.solve("grid5_forbidden")
    rows = [dict(zip(step.actions, q.round(3).tolist(), strict=True)) for q in step.q]
    output = "\n".join(f"Q[{state}] = {q} -> {max(q, key=q.get)}" for state, q in enumerate(rows))
    assert dptui.why("grid5_forbidden", output).verdict in PASSING


@pytest.mark.parametrize("seed", [4, 35, 113, 172, 221, 279, 388, 433, 477, *range(10)])
def test_the_history_of_a_right_program_passes(seed):
    """The first seeds truncate or restart their evaluations, or sweep in random order."""
    scenario, _, text = case(seed)
    assert is_right(scenario, text)


@pytest.mark.parametrize("how", ["gamma", "reward", "table", "first run"])
@pytest.mark.parametrize("seed", [1, 2, 6, 9])
def test_the_history_of_a_wrong_program_does_not(seed, how):
    scenario, _, text = case(seed, how)
    assert not is_right(scenario, text)


def test_snapshots_in_random_order_pass_only_within_their_bounds():
    scenario = load("frozen_lake", {"solver.order": "random", "solver.theta": 1e-5})
    tables = {k: last_step(scenario.plan, k).values for k in (10, 20, 30)}

    def printed(tables):
        snapshots = "".join(f"Sweep {k}\n{table(scenario, values)}" for k, values in tables.items())
        return f"{snapshots}Final values\n{table(scenario, last_step(scenario.plan).values)}"

    assert is_right(load("frozen_lake"), printed(tables))
    assert not is_right(load("frozen_lake"), printed(tables | {20: tables[10] * 1.01}))  # too little progress
    assert not is_right(load("frozen_lake"), printed(tables | {30: tables[30] + np.eye(16)[14] / 5}))


def test_the_answers_for_lower_gammas_are_not_snapshots():
    runs = [load("frozen_lake", {"gamma": gamma, "solver.theta": 1e-6}) for gamma in (0.5, 0.8, 0.9, 0.99)]
    ends = [last_step(run.plan) for run in runs]
    for heading in ("\n", "{} iterations\n"):
        assert not is_right(
            runs[-1], "".join(heading.format(e.sweep) + table(runs[0], e.values) for e in ends)
        )


def test_any_values_may_be_called_the_initial_ones():
    noise = table(load("world4x3"), np.random.default_rng(0).normal(0, 3, 12))
    assert is_right(load("world4x3"), f"Initial values\n{noise}Final values\n{WORLD}")
    assert not is_right(load("world4x3"), f"Values of the random policy\n{noise}Final values\n{WORLD}")


def test_early_q_tables_may_come_before_the_final_values():
    scenario = load("grid2_by_hand")
    tables = [scenario.plan.q(last_step(scenario.plan, k).values).T for k in (0, 1)]

    def printed():
        early = "".join(f"Q table, k={k}\n{q.round(2)}\n" for k, q in enumerate(tables))
        return early + "Final values\n9.000 10.000\n10.000 10.000"

    assert is_right(scenario, printed())
    tables[1][0, 0] -= 0.5
    assert not is_right(scenario, printed())


def test_the_random_policys_values_may_come_before_value_iteration():
    runs = [load("grid4_two_exits", {"solver.algorithm": name}) for name in ("eval", "vi")]
    walk, best = (table(run, last_step(run.plan).values) for run in runs)
    assert is_right(runs[1], f"(a) random policy\n{walk}(b) value iteration\n{best}")
    assert not is_right(runs[1], f"(a) policy iteration\n{walk}(b) value iteration\n{best}")


FIRST_ROUND = """0 0 0 0 0\n0 0 0 0 0\n0 0 10 0 0\n0 10 10 10 0\n0 9 10 0 0
policy:\n→ → → → ↓\n↑ ↑ ↑ ↑ ↑\n↑ ← ↓ ↑ ↑\n↑ → ○ ← ↑\n↑ → ↑ ← ↑\n"""


@pytest.mark.parametrize(
    "words",
    ["策略迭代共 2 轮", "2 policy improvements", "Total rounds 1", "After 2 iterations", "Terminated."],
)
def test_a_cited_round_fails_once_the_program_has_counted_its_rounds(words):
    assert verdict("grid5_forbidden", f"After 1 improvement\nvalues:\n{FIRST_ROUND}") in PASSING
    assert verdict("grid5_forbidden", f"{words}\nvalues:\n{FIRST_ROUND}") == "unfinished"


@pytest.mark.parametrize("heading", ["", "policy:\n", "Converged policy:\n", "greedy mask\n"])
@pytest.mark.parametrize(
    "form",
    [
        str,
        lambda mask: str(mask.tolist()),
        lambda mask: str(mask.reshape(4, 4, 4)),
        lambda mask: "\n".join(f"state {state}: {row.tolist()}" for state, row in enumerate(mask)),
        lambda mask: str({s: dict(zip("LDRU", row.tolist(), strict=True)) for s, row in enumerate(mask)}),
    ],
)
def test_a_policy_of_true_and_false_is_judged(heading, form):
    scenario = load("frozen_lake")
    values = f"values:\n{table(scenario, last_step(scenario.plan).values)}\n{heading}"
    mask = np.eye(4, dtype=bool)[[0, 3, 3, 3, 0, 0, 0, 0, 3, 1, 0, 0, 0, 2, 1, 0]]
    if heading or "[[[" not in form(mask):  # nothing else says where the values end
        assert is_right(scenario, values + form(mask))
    mask[9] = mask[0]
    assert not is_right(scenario, values + form(mask))


def test_true_and_false_that_report_checks_are_no_policy():
    checks = f"in_place=True\nstable: False\nstable: True\nSame as the book:\n{np.ones((3, 4), bool)}\n"
    assert verdict("world4x3", f"{checks}values:\n{WORLD}") == "correct"


@pytest.mark.parametrize("form", ["{:.2f}-", "{:.0f}-"])
def test_accounting_negatives_keep_their_sign(form):
    def negated(name):
        scenario = load(name)
        rows = np.abs(last_step(scenario.plan).values).reshape(scenario.problem.shape)
        return "\n".join("  ".join(form.format(value) if value else "0" for value in row) for row in rows)

    assert is_right(load("grid4_two_exits"), negated("grid4_two_exits"))
    assert not is_right(load("grid5_mild"), negated("grid5_mild"))


@pytest.mark.parametrize(
    ("name", "output"),
    [
        ("forest", "young  (26.244)\nmiddle (29.484)\nold    (33.484)"),
        ("forest", "gamma = 0.9\n0: (26.244)\n1: (29.484)\n2: (33.484)"),
        ("forest", "After 90 sweeps\n(26.244) (29.484) (33.484)"),
        ("grid4_two_exits", "0 (14) (20) (22)\n(14) (18) (20) (20)\n(20) (20) (18) (14)\n(22) (20) (14) 0"),
    ],
)
def test_a_table_with_every_value_in_brackets_is_ambiguous(name, output):
    with pytest.raises(InputError, match="every value here is in brackets"):
        verdict(name, output)


def test_brackets_are_signs_beside_bare_numbers_and_decoration_around_a_zero():
    assert verdict("world4x3", WORLD.replace("-1.000", "(1.000)")) == "correct"
    assert verdict("world4x3", WORLD.replace("-1.000", "(1.000)").replace("0.388", "(0.388)")) not in PASSING
    lake = load("frozen_lake")
    values = last_step(lake.plan).values.reshape(4, 4)
    assert is_right(lake, "\n".join(" ".join(f"({value:.3f})" for value in row) for row in values))


def test_the_optimal_values_do_not_pass_as_a_random_policys():
    scenario = load("grid5_teleports", {"solver.algorithm": "pi"})
    best = table(scenario, last_step(scenario.plan).values)
    first = table(scenario, last_step(scenario.changed({"solver.algorithm": "eval"}).plan).values)
    for heading in ("V under the uniform random policy", "Random policy values"):
        assert not is_right(scenario, f"{heading}:\n{best}\nV under the optimal policy:\n{best}")
        assert is_right(scenario, f"{heading}:\n{first}\nV under the optimal policy:\n{best}")
    assert is_right(scenario, f"Starting from a random policy:\n{best}\nOptimal values:\n{best}")


def test_a_jump_that_never_happens_is_not_called_an_ending():
    output = """3.2 8.6 2.5 -0.0 -1.4\n1.3 2.6 1.1 -0.1 -1.1\n-0.2 0.4 0.1 -0.5 -1.3
    -1.1 -0.7 -0.7 -1.0 -1.7\n-2.0 -1.5 -1.5 -1.7 -2.3"""
    first, *rivals = why(load("grid5_teleports", {"solver.algorithm": "eval"}), output).explanations
    assert "no jump" in first.causes[0].does
    assert not any(rival.likely for rival in rivals)


@pytest.mark.parametrize(
    ("name", "output", "right", "wrong"),
    [
        ("world4x3", f"Nutzenwerte nach 31 Iterationen\n{WORLD}", "0.868", "0.848"),
        ("world4x3", f"Durchlauf 31\n{WORLD}", "0.868", "0.848"),
        (
            "forest",
            "young: Q(wait)=26.24  Q(cut)=23.62  => WAIT, V=26.24\n"
            "middle: Q(wait)=29.48  Q(cut)=24.62  => WAIT, V=29.48\n"
            "old: Q(wait)=33.48  Q(cut)=25.62  => WAIT, V=33.48",
            "24.62",
            "24.92",
        ),
        ("cliff", f"took 15 rounds\npath: up {'right ' * 11}down\nsteps: 13", "up", "up up down"),
        ("cliff", f"Route:\n↑ {'→ ' * 11}↓", "↓", "↑"),
        (
            "student_chain",
            "C1: -5.01\nC2: 0.94\nC3: 4.09\nPass: 10.00\nPub: 1.91\nTK: -7.64\nSleep: 0.00",
            "7.64",
            "7.94",
        ),
    ],
)
def test_a_form_passes_only_while_it_is_right(name, output, right, wrong):
    assert verdict(name, output) in PASSING
    assert verdict(name, output.replace(right, wrong)) not in PASSING


def test_brackets_after_an_action_are_no_sign():
    assert verdict("forest", "young: wait (26.244)\nmiddle: wait (29.484)\nold: wait (33.484)") == "correct"


@pytest.mark.parametrize("column", ["max q", "q value", "Q"])
def test_one_q_beside_each_best_action_is_the_value(column):
    scenario = load("grid5_mild")
    step = last_step(scenario.plan)
    best = scenario.plan.q(step.values).argmax(axis=0)
    rows = [f"{s}  {scenario.problem.actions[best[s]]}  {step.values[s]:.2f}" for s in range(25)]
    output = "\n".join([f"state   best action   {column}", *rows])
    assert is_right(scenario, output)
    assert not is_right(scenario, output.replace("5.58", "5.98"))


def test_a_run_that_stops_too_soon_is_not_blamed_on_its_conventions():
    output = "0 -1 -1.25 -1.31\n-1 -1.5 -1.69 -1.75\n-1.25 -1.69 -1.84 -1.9\n-1.31 -1.75 -1.9 0"
    answer = why_json(why(load("grid4_two_exits"), output))
    assert answer["summary"] == answer["explanations"][0]["summary"]
    assert answer["summary"].startswith("The run stops too soon: this is only sweep 1")
    assert "Your code" not in said("grid4_two_exits", output)


def test_a_discounted_reward_is_not_likely_where_a_chance_equals_gamma():
    first, rival, *_ = why(load("forest"), "young: 23.620\nmiddle: 26.536\nold: 30.136").explanations
    assert first.causes[0].id == "discounted-reward"
    assert rival.verdict == "different-problem"
    assert not first.likely
