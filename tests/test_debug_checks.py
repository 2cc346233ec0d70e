"""What a program prints, the numbers that it changes on purpose, and runs with no scenario."""

import sys

import pytest

from dptui.debug.judge import judge
from dptui.debug.mends import backs_up_little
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
ROBOT = """\
import numpy as np
alpha, beta, gamma = 0.8, 0.6, 0.9
P, R = np.zeros((2, 3, 2)), np.full((2, 3), -np.inf)
P[0, 0], R[0, 0] = [alpha, 1 - alpha], 3
P[1, 0] = [1 - beta, beta]
R[1, 0] = P[1, 0] @ [-3, 3]
P[0, 1], P[1, 1], R[:, 1] = [1, 0], [0, 1], 1
P[1, 2], R[1, 2] = [1, 0], 0
pi = np.array([1, 1])
while True:
    v = np.linalg.solve(np.eye(2) - gamma * P[[0, 1], pi], R[[0, 1], pi])
    q = R + gamma * P @ v
    if (q.argmax(1) == pi).all():
        break
    pi = q.argmax(1)
print("search wait recharge")
for name, row in zip(["high", "low"], q):
    print(name, *row.round(3))
print("v =", v.round(3))
"""
CLIFF = """\
def q(s, i, j):
    t = min(max(s // 12 + i, 0), 3) * 12 + min(max(s % 12 + j, 0), 11)
    return -100 + V[36] if 36 < t < 47 else -1 + V[t]
V = [0.0] * 48
for sweep in range(30):
    V = [max(q(s, *move) for move in [(-1, 0), (0, 1), (1, 0), (0, -1)]) for s in range(47)] + [0.0]
"""
WALK = """\
def near(s):
    return [s - 4 * (s > 3), s + 4 * (s < 12), s - (s % 4 > 0), s + (s % 4 < 3)]
V, change = [0.0] * 16, 1
while change > 1e-5:
    old, V = V, [sum(0.25 * (-1 + V[t]) for t in near(s)) if 0 < s < 15 else 0.0 for s in range(16)]
    change = max(abs(a - b) for a, b in zip(old, V))
for i in range(4): print([int(x) for x in V[4 * i : 4 * i + 4]])
"""
TURN_VALUES, TURN_POLICY = {"V[i, j]": "V[j, i]"}, {"pi[i, j]": "pi[j, i]"}


@pytest.fixture
def findings(tmp_path):
    def call(text, edits, scenario=None, args=(), like=None):
        for old, new in edits.items():
            assert old in text
            text = text.replace(old, new)
        path = tmp_path / "main.py"
        path.write_text(text, "utf-8")
        with Runner(load_program(path, args, sys.executable)) as runner:
            run = runner.record({}, seconds=60)
        return judge(run, scenario and loading.read(scenario), like=like)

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


def test_a_history_of_the_table_is_not_taken_for_it(findings):
    edits = {
        'float("0.25")': "0.25\nhistory = []",
        "for s in (10,": "    history.append(V.copy())\nfor s in (10,",
        "range(1, 100)": "range(99, 0, -1)",
    }
    found = findings(GAMBLER, edits, "gambler")
    assert (found.verdict, found.run.table, found.fault) == ("different-problem", "V", None)


@pytest.mark.parametrize(("first", "verdict"), [(0, "mistake"), (1, "correct"), (2, "mistake")])
def test_a_sample_of_stakes_that_are_off_by_one_is_wrong(findings, first, verdict):
    step = f"""\
def gains(s):
    return [round(p * V[s + a] + (1 - p) * V[s - a], 9) for a in range(1, min(s, 100 - s) + 1)]
bet = {{s: gains(s).index(max(gains(s))) + {first} for s in range(1, 100)}}
for s in (10,"""
    edits = {"0.25": "0.4", "for s in (10,": step, "{V[s]:.4f}": "{V[s]:.4f}, stake {bet[s]}"}
    assert findings(GAMBLER, edits, "gambler").verdict == verdict


@pytest.mark.parametrize(("fall", "kind"), [("V[36]", None), ("0", None), ("V[t]", "successor")])
def test_walking_on_from_a_cliff_is_wrong_although_no_value_shows_it(findings, fall, kind):
    found = findings(CLIFF, {"V[36]": fall}, "cliff")
    assert (found.verdict == "mistake", found.fault and found.fault.kind) == (bool(kind), kind)


@pytest.mark.parametrize(
    ("edits", "verdict", "kind"),
    [
        ({}, "correct", None),
        ({"[1 - beta, beta]": "[beta, 1 - beta]"}, "mistake", "probability"),
        ({"0.8, 0.6": "0.8, 0.4"}, "different-problem", "probability"),
        ({"[-3, 3]": "[-5, 3]"}, "different-problem", "reward"),
        ({"*row.round(3)": "*np.where(row < row.max(), row - 1, row).round(3)"}, "unknown", None),
    ],
)
def test_the_q_of_an_action_that_is_never_evaluated_is_checked(findings, edits, verdict, kind):
    found = findings(ROBOT, edits, "recycling_robot")
    assert (found.verdict, found.fault and found.fault.kind) == (verdict, kind)


@pytest.mark.parametrize(
    ("edits", "is_mended"),
    [({"int(x)": "round(x)"}, True), ({"int(x)": "int(x) - 1"}, False), ({"int(x)": "int(x * 1.01)"}, False)],
)
def test_only_rounding_mends_whole_values_that_are_cut_short(findings, edits, is_mended):
    original = findings(WALK, {}, "grid4_two_exits")
    assert (original.verdict, original.fault.kind) == ("mistake", "wrong-print")
    edited = findings(WALK, edits, "grid4_two_exits", like=original)
    assert (edited.verdict in ("correct", "convention")) == is_mended


@pytest.mark.parametrize(
    "show",
    [
        "for i in range(5): print(*[int(V[i, j]) for j in range(5)])",
        "print(sorted(round(v, 2) for v in V.values()))",
        "for s in sorted(V, key=V.get, reverse=True): print(s, round(V[s], 2))",
        "for s in sorted(V, key=V.get): print(f'{V[s]:.2f} at r{s[0]}c{s[1]}')",
        "for n, s in enumerate(sorted(V, key=V.get), 1): print(f'{n}. {s} {V[s]:.2f}')",
    ],
)
def test_values_without_fractions_or_in_order_of_size_are_not_blamed(findings, show):
    edits = {"for i in range(5): print(*[round(V[i, j], 2) for j in range(5)])": show}
    found = findings(GRID, edits, "grid5_forbidden")
    assert found.runs and found.fault is None


def test_large_values_may_be_printed_without_their_fractions(findings):
    edits = {"round(V[i, j], 2)": "int(V[i, j])", "1 if t == (3, 2)": "100 if t == (3, 2)", "-10": "-1000"}
    found = findings(GRID, edits, "grid5_forbidden")
    assert (found.verdict, found.fault, found.unchecked) == ("different-problem", None, ())


def test_complex_numbers_are_read_as_positions(findings):
    program = """\
V = {complex(i, j): 0.0 for i, j in sorted(((i, j) for i in range(4) for j in range(4)), key=sum)}
for sweep in range(400):
    V = {z: sum(-1 + V.get(z + d, V[z]) for d in (1, -1, 1j, -1j)) / 4 if z not in (0, 3 + 3j) else 0.0 for z in V}
"""
    found = findings(program, {}, "grid4_two_exits")
    assert (found.verdict, found.run.keys[1]) == ("correct", (0, 1))


CHAIN = """\
gamma = 1.0
P = [{1: 0.5, 5: 0.5}, {2: 0.8, 6: 0.2}, {3: 0.6, 4: 0.4}, {6: 1}, {0: 0.2, 1: 0.4, 2: 0.4}, {0: 0.1, 5: 0.9}]
R = [-2, -2, -2, 10, 1, -1]
V = [0.0] * 7
for sweep in range(400):
    for s in range(6):
        V[s] = R[s] + gamma * sum(p * V[t] for t, p in P[s].items())
"""
SHORTEST = """\
cost = -1
def near(s):
    return [s - 4 * (s > 3), s + 4 * (s < 12), s - (s % 4 > 0), s + (s % 4 < 3)]
V = [0.0] * 16
for sweep in range(20):
    V = [max(cost + 0.9 * V[t] for t in near(s)) for s in range(15)] + [0.0]
"""
DICE = """\
V = [0.0] * 12 + [12.0, 13.0, 14.0, 15.0, 16.0, 17.0]
for sweep in range(20):
    for s in range(12):
        V[s] = max(s, sum(V[s + face] / 6 for face in range(2, 7)))
"""


@pytest.mark.parametrize("one", ["1.0", "1"])
def test_no_discount_is_a_setting_although_a_reward_is_1_and_a_chance_is_the_scenarios_gamma(findings, one):
    found = findings(CHAIN, {"1.0": one}, "student_chain")
    assert (found.verdict, found.fault) == ("different-problem", None)
    assert [(each.key, each.yours, each.line.line) for each in found.parameters] == [("gamma", 1, 1)]


def test_a_discount_that_is_set_and_not_used_is_a_mistake(findings):
    assert findings(CHAIN, {"1.0": "0.9", "gamma * ": ""}, "student_chain").verdict == "mistake"


def test_a_cost_for_each_step_may_replace_the_prize_unless_that_is_set_too(findings):
    found = findings(SHORTEST, {}, "grid4_goal")
    assert (found.verdict, found.fault) == ("different-problem", None)
    assert findings(SHORTEST, {"cost = -1": "cost = -1\nprize = 1"}, "grid4_goal").verdict == "mistake"


def test_cells_that_are_stored_only_when_they_change_have_their_moves_checked(findings):
    sweep = """\
    for s in range(47):
        best = max(q(s, *move) for move in [(-1, 0), (0, 1), (1, 0), (0, -1)])
        if best != V[s]:
            V[s] = best
"""
    text = CLIFF[: CLIFF.index("    V = [max")] + sweep
    assert findings(text, {}, "cliff").fault is None
    assert findings(text, {"t < 47": "t < 46"}, "cliff").fault.kind == "successor"


def test_short_chances_beside_a_prize_that_is_never_read_do_not_pass(findings):
    assert findings(DICE, {}).verdict == "correct"
    assert findings(DICE, {"range(2, 7)": "range(2, 6)"}).verdict == "unknown"


@pytest.mark.parametrize(("start", "is_mended"), [("0.0", True), ("1e-9", False)])
def test_a_terminal_value_is_not_mended_by_making_it_small(findings, start, is_mended):
    text = WALK.replace("else 0.0", "else V[s]").replace("int(x)", "round(x, 2)")
    original = findings(text, {"[0.0]": "[0.5]"}, "grid4_two_exits")
    edited = findings(text, {"[0.0]": f"[{start}]"}, "grid4_two_exits", like=original)
    assert original.verdict == "mistake"
    assert (edited.verdict in ("correct", "convention")) == is_mended


def test_an_edit_that_sets_most_states_to_a_constant_solves_nothing(findings):
    assert not backs_up_little(findings(DICE, {}))
    assert backs_up_little(findings(DICE, {"= max(": "= 1.0 if s != 3 else max("}))
