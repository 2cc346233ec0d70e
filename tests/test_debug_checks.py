"""What a program prints, the numbers that it changes on purpose, and runs with no scenario."""

import sys

import pytest

from dptui.debug.judge import judge
from dptui.debug.program import load_program
from dptui.debug.runner import Runner
from dptui.scenario import loading

GRID = """\
import sys
gamma = 0.9
WALL = -1
FORBIDDEN = -10
cells = [(i, j) for i in range(5) for j in range(5)]
bad = {(1, 1), (1, 2), (2, 2), (3, 1), (3, 3), (4, 1)}
moves = [(-1, 0), (0, 1), (1, 0), (0, -1), (0, 0)]
def q(s, a):
    t = s[0] + moves[a][0], s[1] + moves[a][1]
    if t not in V:
        return WALL + gamma * V[s]
    r = FORBIDDEN if t in bad else 1 if t == (3, 2) else 0
    return r + gamma * V[t]
V = {s: 0.0 for s in cells}
while True:
    old, V = V, {s: max(q(s, a) for a in range(5)) for s in cells}
    if max(abs(V[s] - old[s]) for s in cells) < 1e-4:
        break
pi = {s: max(range(5), key=lambda a: q(s, a)) for s in cells}
for i in range(5): print(*[round(V[i, j], 2) for j in range(5)])
for i in range(5): print(*["↑→↓←o"[pi[i, j]] for j in range(5)])
"""
MACHINE = """\
g = 0.95
P = {0: {"run": [(0.7, 0, 10), (0.3, 1, 10)], "fix": [(1, 0, -5)]},
     1: {"run": [(0.6, 1, 6), (0.4, 2, 6)], "fix": [(1, 0, -5)]},
     2: {"run": [(1, 2, 0)], "fix": [(1, 0, -20)]}}
V = [0, 0, 0]
for sweep in range(400):
    V = [max(sum(p * (r + g * V[n]) for p, n, r in P[s][a]) for a in P[s]) for s in P]
pi = [max(P[s], key=lambda a: sum(p * (r + g * V[t]) for p, t, r in P[s][a])) for s in P]
print(V, pi)
"""
GAMBLER = """\
p = float("0.25")
V = [0.0] * 100 + [1.0]
for sweep in range(25):
    for s in range(1, 100):
        V[s] = max(p * V[s + a] + (1 - p) * V[s - a] for a in range(1, min(s, 100 - s) + 1))
for s in (10, 25, 50, 75):
    print(f"capital {s}: value {V[s]:.4f}")
"""
QUIZ = """\
p, prize = [0.9, 0.75, 0.5, 0.1], [100, 1000, 10000, 50000]
V = [0] * 5
for sweep in range(20):
    for s in range(4):
        V[s] = max(0, p[s] * (prize[s] + V[s + 1]) - (1 - p[s]) * sum(prize[:s]))
"""
TURN_VALUES, TURN_POLICY = {"V[i, j]": "V[j, i]"}, {"pi[i, j]": "pi[j, i]"}


@pytest.fixture
def findings(tmp_path):
    def call(text, edits, scenario=None, args=()):
        for old, new in edits.items():
            assert old in text
            text = text.replace(old, new)
        path = tmp_path / "main.py"
        path.write_text(text, "utf-8")
        with Runner(load_program(path, args, sys.executable)) as runner:
            run = runner.record({}, seconds=60)
        return judge(run, scenario and loading.read(scenario))

    return call


def test_a_right_print_out_is_checked(findings):
    found = findings(GRID, {}, "grid5_forbidden")
    assert (found.verdict, found.unchecked) == ("correct", ())


@pytest.mark.parametrize(
    ("edits", "kind", "line"),
    [
        (TURN_VALUES, "wrong-print", 20),
        (TURN_VALUES | TURN_POLICY, "wrong-print", 20),
        (TURN_POLICY, "wrong-policy-print", 21),
        ({"↑→↓←": "↑←↓→"}, "wrong-policy-print", 21),
        ({"round(V[i, j], 2)": "int(V[i, j])"}, "wrong-print", 20),
    ],
)
def test_a_wrong_print_out_is_found(findings, edits, kind, line):
    found = findings(GRID, edits, "grid5_forbidden")
    assert (found.verdict, found.fault.kind, found.suspects[0].line) == ("mistake", kind, line)


def test_stakes_printed_by_their_position_are_wrong(findings):
    show = """
def gains(s):
    return [round(p * V[s + a] + (1 - p) * V[s - a], 9) for a in range(1, min(s, 100 - s) + 1)]
stakes = {s: gains(s).index(max(gains(s))) + 1 for s in range(1, 100)}
print("policy")
print(stakes)
"""
    text = GAMBLER.replace("0.25", "0.4") + show
    assert findings(text, {}, "gambler").fault is None
    assert findings(text, {")) + 1 for": ")) for"}, "gambler").verdict == "mistake"


def test_one_arrow_all_over_is_quoted_as_printed(findings):
    found = findings(GRID, {'"↑→↓←o"[pi[i, j]]': '"←"'}, "grid5_forbidden")
    assert (found.verdict, found.fault.yours) == ("mistake", 3)


def test_a_result_printed_just_before_the_break_is_checked(findings):
    edits = {"for i in range(5): print(*[round(V[i, j], 2) for j in range(5)])\n": ""}
    edits["        break"] = (
        "        for i in range(5): print(*[round(V[j, i], 2) for j in range(5)])\n        break"
    )
    assert findings(GRID, edits, "grid5_forbidden").fault.layout == "transposed"


def test_values_printed_in_every_sweep_are_checked(findings):
    edits = {"for i in range(5): print(*[round(V[i, j], 2) for j in range(5)])\n": ""}
    edits["    if max(abs"] = "    print([round(v, 2) for v in V.values()])\n    if max(abs"
    assert findings(GRID, edits, "grid5_forbidden").unchecked == ()


@pytest.mark.parametrize(
    ("edits", "parameter"),
    [
        ({"0.9": "0.5"}, ("gamma", 0.5, 2)),
        ({"0.9": "float(sys.argv[1])"}, ("gamma", 0.3, 2)),
        ({"-10": "float(sys.argv[2])"}, ("cells.X.reward", -5, 4)),
        ({"0.9": "0.5", "import sys": "def unused(gamma=0.9): pass"}, ("gamma", 0.5, 2)),
    ],
)
def test_a_number_changed_on_purpose(findings, edits, parameter):
    found = findings(GRID, edits, "grid5_forbidden", ["0.3", "-5"])
    assert found.verdict == "different-problem"
    assert [(each.key, each.yours, each.line.line) for each in found.parameters] == [parameter]


@pytest.mark.parametrize(
    "edits",
    [
        {"gamma * V": "gamma * gamma * V"},
        {"r + gamma": "r + 0.8"},
        {"0.9": "0.09"},
        {"WALL = -1": "WALL = -10", "FORBIDDEN = -10": "FORBIDDEN = -1"},
    ],
)
def test_a_slip_is_no_parameter(findings, edits):
    found = findings(GRID, edits, "grid5_forbidden")
    assert (found.verdict, found.parameters) == ("mistake", ())


def test_the_gambler_is_recognised_with_another_coin(findings):
    found = findings(GAMBLER, {})
    assert (found.scenario.origin.name, found.verdict) == ("gambler", "different-problem")
    assert (found.parameters[0].yours, found.unchecked) == (0.25, ("policy",))


def test_a_buggy_program_is_held_against_the_nearest_problem(findings):
    found = findings(GRID, {"-10": "10"})
    assert (found.scenario.origin.name, found.fault.right) == ("grid5_forbidden", -10)


@pytest.mark.parametrize(
    ("edits", "verdict", "kind", "yours"),
    [
        ({}, "correct", None, None),
        ({"g = 0.95": "g = 1", "400": "6"}, "correct", None, None),  # a horizon
        ({"g * V[t]": "V[t]"}, "mistake", "two-models", None),
        ({"V[t]": "V[s]"}, "mistake", "two-models", None),
        ({"0.3, 1": "0.4, 1"}, "mistake", "probability-sum", pytest.approx(1.1)),
        ({"0.3, 1": "0.2, 1"}, "unknown", "probability-sum", pytest.approx(0.9)),
    ],
)
def test_an_authors_own_problem(findings, edits, verdict, kind, yours):
    found = findings(MACHINE, edits)
    assert (found.source, found.verdict) == ("recovered", verdict)
    assert (found.fault and found.fault.kind, found.fault and found.fault.yours) == (kind, yours)
    assert "model" in found.unchecked


def test_chances_of_going_on_are_not_a_discount(findings):
    found = findings(QUIZ, {})
    assert (found.verdict, found.scenario.plan.model.gamma) == ("correct", 1)


def test_an_evaluation_that_never_runs_is_named_before_any_other_table(findings):
    program = """\
import numpy as np
following, rewards = np.array([[0, 0, 1], [0, 1, 1]]), np.array([[-1, 0, 1], [0, 1, -1]])
policy = np.array([0, 0])
for rounds in range(10):
    r, v, change = rewards[[0, 1], policy], np.zeros(2), 1.0
    while change < 1e-6:
        new = r + 0.9 * v[following[[0, 1], policy]]
        change, v = abs(new - v).max(), new
    old, policy = policy, (rewards + 0.9 * v[following]).argmax(axis=1)
    if (old == policy).all():
        break
"""
    found = findings(program, {}, "corridor")
    assert (found.fault.kind, found.suspects[0].line) == ("never-ran", 6)
