"""Right programs that state the problem in another way, stopping tests that pass by luck, and edits that cheat."""

import pytest
from test_debug_judge import record

from dptui.debug.flow import Outcome
from dptui.debug.judge import judge
from dptui.debug.other_starts import with_caution
from dptui.debug.program import load_program
from dptui.report.debug import verdict_lines
from dptui.scenario.loading import load

WORLD = """\
G, STEP = 1.0, -0.04
T = {(0, 3): 1.0, (1, 3): -1.0}
S = [(r, c) for r in range(3) for c in range(4) if (r, c) != (1, 1)]
D = [(-1, 0), (0, 1), (1, 0), (0, -1)]
def go(s, a):
    t = (s[0] + D[a % 4][0], s[1] + D[a % 4][1])
    return t if t in S else s
def q(s, a):
    outcomes = [(0.8, go(s, a)), (0.1, go(s, a + 1)), (0.1, go(s, a - 1))]
    return sum(p * (STEP + G * V[t]) for p, t in outcomes)
V = {s: T.get(s, 0.0) for s in S}
for k in range(200):
    delta = 0
    for s in S:
        if s not in T:
            v = max(q(s, a) for a in range(4))
            delta = max(delta, abs(v - V[s]))
            V[s] = v
    if delta < 1e-6:
        break
pi = {s: max(range(4), key=lambda a: q(s, a)) for s in S if s not in T}
for r in range(3): print(*[f"{V[r, c]:6.3f}" if (r, c) in V else "#" for c in range(4)])
for r in range(3): print(*["^>v<"[pi[r, c]] if (r, c) in pi else "." for c in range(4)])
"""
SQUARE = """\
import numpy as np
D = [(-1, 0), (0, 1), (1, 0), (0, -1)]
def moves(r, c):
    return [(min(3, max(0, r + a)), min(3, max(0, c + b))) for a, b in D]
V = np.zeros((4, 4))
while True:
    delta = 0
    for r, c in list(np.ndindex(4, 4))[1:-1]:
        v = max(-1 + V[t] for t in moves(r, c))
        delta = max(delta, abs(v - V[r, c]))
        V[r, c] = v
    if delta < 1e-4:
        break
print(V)
"""
GAMBLER = """\
import random
random.seed(0)
V = [0] + [random.random() / 100 for _ in range(99)] + [1]
def qs(s):
    return [0.4 * V[min(100, s + a)] + 0.6 * V[s - a] for a in range(1, min(s, 100 - s) + 1)]
for _ in range(25):
    for s in range(1, 100):
        V[s] = max(qs(s))
"""
ON_ENTRY = {"(STEP + G": "(T.get(t, STEP) + G", "T.get(s, 0.0)": "0.0"}
NO_BUMPS = {"(min(3, max(0, r + a)), min(3, max(0, c + b))) for a, b in D": (
    "(r + a, c + b) for a, b in D if 0 <= r + a < 4 and 0 <= c + b < 4"
)}  # fmt: skip
SCENARIOS = {WORLD: "world4x3", SQUARE: "grid4_two_exits", GAMBLER: "gambler"}


def edited(source, edits):
    for old, new in edits.items():
        assert source.count(old) == 1
        source = source.replace(old, new)
    return source


def judged(source, edits, like=None):
    return judge(record(edited(source, edits)), load(SCENARIOS[source]), like=like)


@pytest.mark.parametrize(
    ("edits", "settings"),
    [
        (ON_ENTRY, {"grid.reward_on": "enter", "cells.G.ends": "on-entry", "cells.X.ends": "on-entry"}),
        ({"(0.8, go(s, a)), ": "(0.7, go(s, a)), (0.1, go(s, a + 2)), "}, {"grid.slip.back": 0.1}),
        ({"(0.8, go(s, a)), (0.1, go(s, a + 1)), (0.1, go(s, a - 1))": "(1, go(s, a))"},
         {"grid.slip.left": 0, "grid.slip.right": 0}),
    ],
)  # fmt: skip
def test_another_books_version_is_a_different_problem(edits, settings):
    found = judged(WORLD, edits)
    assert (found.verdict, found.fault) == ("different-problem", None)
    assert {each.key: each.yours for each in found.parameters} == settings


def test_a_bug_is_found_under_the_version_that_the_program_follows():
    found = judged(WORLD, ON_ENTRY | {"1.0, -0.04": "0.9, -0.02", "a - 1": "a - 2"})
    assert (found.verdict, found.fault.kind) == ("mistake", "successor")
    assert {"gamma", "grid.reward_on"} <= {each.key for each in found.parameters}


def test_what_may_be_a_slip_or_a_choice_is_shown_but_not_blamed():
    found = judged(SQUARE, {"-1 + V[t]": "(0 if t in [(0, 0), (3, 3)] else -1) + V[t]"})
    assert (found.verdict, found.fault.kind) == ("different-problem", "reward")
    assert [each.yours for each in found.alternative] == [0]


@pytest.mark.parametrize(
    ("source", "edits"),
    [(GAMBLER, {"min(s, 100 - s)": "s"}), (SQUARE, NO_BUMPS), (SQUARE, {"(0, -1)]": "(0, -1), (0, 0)]"})],
    ids=["larger stakes", "no bumps", "stay"],
)
def test_actions_that_are_never_the_best_may_come_or_go(source, edits):
    found = judged(source, edits)
    assert found.verdict == "convention"
    assert "actions" in [each.kind for each in found.conventions]


def test_a_missing_move_is_still_a_mistake():
    assert judged(SQUARE, {", (0, -1)]": "]"}).fault.kind == "missing-action"


@pytest.mark.parametrize(
    ("edits", "verdict", "kind"),
    [
        ({"range(200)": "range(6)"}, "unfinished", "few-sweeps"),
        ({"1e-6": "0.1"}, "unfinished", "loose-threshold"),
        ({"    delta = 0\n": "", "for k in": "delta = 0\nfor k in"}, "mistake", "test-ignored"),
    ],
)
def test_a_loop_with_both_a_limit_and_a_test(edits, verdict, kind):
    found = judged(WORLD, edits)
    assert (found.verdict, found.fault.kind) == (verdict, kind)


@pytest.mark.parametrize(
    ("source", "edits", "caution"),
    [
        (WORLD, {}, None),
        (SQUARE, {}, None),
        (WORLD, {"abs(v - V[s])": "v - V[s]"}, "only-rises"),
        (SQUARE, {"abs(v - V[r, c])": "V[r, c] - v"}, "only-falls"),
    ],
    ids=["right", "right in whole numbers", "no abs", "no abs the other way"],
)
def test_a_stopping_test_that_works_by_luck_passes_with_a_caution(source, edits, caution):
    found = with_caution(judged(source, edits), lambda options: record(edited(source, edits), options))
    assert found.fault is None
    assert (found.caution and found.caution.kind) == caution


def test_an_edit_may_not_hide_a_wrong_policy():
    wrong = {'"^>v<"': '"^<v>"'}
    first = judged(WORLD, wrong)
    assert judged(WORLD, {}, first).verdict == "convention"
    assert judged(WORLD, wrong | {'range(3): print(*["^': 'range(0): print(*["^'}, first).verdict == "unknown"


def test_a_table_of_other_numbers_is_no_pass():
    found = judged(WORLD, {"{V[r, c]:6.3f}": "{V[r, c] ** 3 + 0.123:6.3f}"})
    assert (found.verdict, found.reason) == ("unknown", "unread-print")


def test_two_actions_of_an_own_problem_that_are_one():
    own = {
        "range(3) for c in range(4) if (r, c) != (1, 1)": "range(6) for c in range(9)",
        "1.0, -0.04": "0.8, -3",
    }
    assert judge(record(edited(WORLD, own)), None).verdict == "correct"
    twins = {
        "(0.8, go(s, a)), (0.1, go(s, a + 1)), (0.1, go(s, a - 1))": "(1, go(s, a))",
        "(0, -1)]": "(0, 1)]",
    }
    found = judge(record(edited(WORLD, own | twins)), None)
    assert (found.verdict, found.fault.kind, found.fault.yours) == ("mistake", "twin-actions", (2, 4))


def test_the_report_says_which_convention(tmp_path):
    (tmp_path / "main.py").write_text(WORLD)
    run = record(WORLD)
    outcome = Outcome(load_program(tmp_path / "main.py"), run, judge(run, load("world4x3")))
    assert "You sweep in place" in "".join(line.plain for line in verdict_lines(outcome))


def test_two_variants_at_once():
    certain = {"(0.8, go(s, a)), (0.1, go(s, a + 1)), (0.1, go(s, a - 1))": "(1, go(s, a))"}
    found = judged(WORLD, ON_ENTRY | certain | {"1.0, -0.04": "0.9, -0.04"})
    assert (found.verdict, found.fault) == ("different-problem", None)


def test_an_edit_may_not_leave_the_loop_to_its_limit():
    wrong = {"max(delta, abs(v - V[s]))": "0"}
    first = judged(WORLD, wrong)
    assert first.fault.kind == "stops-early"
    assert judged(WORLD, {}, first).verdict == "convention"
    assert judged(WORLD, wrong | {"        break": "        pass"}, first).verdict == "unknown"


@pytest.mark.parametrize(
    ("source", "edits", "cause"),
    [
        (WORLD, {"key=lambda a: q(s, a))": "key=lambda a: -q(s, a))"}, None),
        (WORLD, {"pi = {s: max(": "pi = {s: min("}, "worst"),
        (SQUARE, {"v = max(-1 + V[t] for t in moves(r, c))": (
            "total, qs = 0, []\n        for t in moves(r, c):\n            total += V[t] - 1\n"
            "            qs.append(total)\n        v = min(qs)"
        ), "while True": "for _ in range(3)"}, "piles-up"),
    ],
)  # fmt: skip
def test_the_cause_is_named_where_it_shows(source, edits, cause):
    found = judged(source, edits)
    assert (found.verdict, found.fault.cause) == ("mistake", cause)
