"""The recorder finds the table, and follows its arithmetic, in programs of many styles."""

import numpy as np
import pytest
from test_debug_judge import ARRAYS, MODEL, VALUE_ITERATION, edited, judged, record

from dptui.debug.child.tables import Path
from dptui.debug.recording import Recording


def swept(body, start="np.zeros(25)", setup=""):
    """A value iteration whose sweep makes `w` from `v`."""
    lines = "".join(f"    {line}\n" for line in body.splitlines())
    return f"{ARRAYS}{setup}\nv = {start}\nfor _ in range(80):\n{lines}    v = w\n"


PANDAS = """import pandas as pd
T = pd.DataFrame([(s, a, *step(s, a)) for s in range(25) for a in range(5)], columns=list("satr"))"""
STYLES = {
    "sorted": swept("w = [sorted(q(v, s, a) for a in range(5))[-1] for s in range(25)]"),
    "pairs": swept("w = [max((q(v, s, a), a) for a in range(5))[0] for s in range(25)]"),
    "q of the best": swept("w = [q(v, s, max(range(5), key=lambda a: q(v, s, a))) for s in range(25)]"),
    "tolerance": swept(
        "w = v.copy()\nfor s in range(25):\n    best = -99\n    for a in range(5):\n        one = q(v, s, a)\n"
        "        if one > best + 1e-12:\n            best = one\n    w[s] = best"
    ),
    "tuple": swept("w = tuple(max(q(v, s, a) for a in range(5)) for s in range(25))", "(0.0,) * 25"),
    "along an axis": swept("t = R + GAMMA * P @ v\nw = np.take_along_axis(t, t.argmax(0)[None], 0)[0]"),
    "ufunc": swept("w = np.maximum.reduce(R + GAMMA * np.einsum('...j,j', P, v))"),
    "sparse": swept(
        "w = (R.ravel() + GAMMA * (S @ v)).reshape(5, 25).max(0)",
        setup="import scipy.sparse\nS = scipy.sparse.csr_matrix(P.reshape(125, 25))",
    ),
    "pandas": swept(
        "T['q'] = T.r + GAMMA * T.t.map(v)\nw = T.groupby('s').q.max()", "pd.Series([0.0] * 25)", PANDAS
    ),
    "records": swept(
        "old = [cell['v'] for cell in v]\n"
        "w = [{'id': s, 'v': max(q(old, s, a) for a in range(5))} for s in range(25)]",
        "[{'id': s, 'v': 0.0} for s in range(25)]",
    ),
}


@pytest.mark.parametrize("style", STYLES)
def test_a_missing_move_is_seen_in_every_style(style):
    """Without the move, the values are those of some policy, so only the maximum shows the bug."""
    for library in {"pandas": ["pandas"], "sparse": ["scipy"]}.get(style, ()):
        pytest.importorskip(library)
    right = judged(STYLES[style])
    assert (right.fault, right.run.algorithm) == (None, "value-iteration")
    source, line = edited(STYLES[style], "(0, -1)", "(0, 1)")
    wrong = judged(source)
    assert (wrong.verdict, wrong.fault.kind) == ("mistake", "successor")
    assert line in [suspect.line for suspect in wrong.suspects[:10]]


ROBOT = """\
def solve(g=0.9):
    v_high = v_low = count = 0
    while count < 200:
        count += 1
        searching = 3 + g * (0.8 * v_high + 0.2 * v_low)
        risking = 0.6 * (3 + g * v_low) + 0.4 * (-3 + g * v_high)
        v_high, v_low = max(searching, 1 + g * v_high), max(risking, 1 + g * v_low, g * v_high)
    return v_high, v_low
solve()
"""
RULES = """\
RULES = {"cool": [[(1, "cool", 1)],
                  [(0.5, "cool", 2), (0.5, "warm", 2)]],
         "warm": [[(0.5, "cool", 1), (0.5, "warm", 1)], [(1, "overheated", -10)]], "overheated": []}
"""
RECURSION = (
    RULES
    + """\
def expect(outcomes, left):
    return sum(p * (r + value(t, left - 1)) for p, t, r in outcomes)
def value(s, left):
    return max([expect(outcomes, left) for outcomes in RULES[s] if left], default=0)
for s in RULES:
    value(s, 2)
"""
)
STAGES = (
    RULES
    + """\
V = {(0, s): 0 for s in RULES}
for k in range(1, 3):
    for s in RULES:
        V[k, s] = max([sum(p * (r + V[k - 1, t]) for p, t, r in each) for each in RULES[s]], default=0)
"""
)


@pytest.mark.parametrize(
    ("source", "scenario", "table", "old", "new"),
    [
        (ROBOT, "recycling_robot", "v_high, v_low", "0.2 * v_low", "0.3 * v_low"),
        (RECURSION, "racing_car", "value", '(0.5, "warm", 2)', '(0.5, "cool", 2)'),
        (STAGES, "racing_car", "V", '(0.5, "warm", 2)', '(0.5, "cool", 2)'),
    ],
    ids=["variables", "recursion", "stages"],
)
def test_values_that_are_in_no_plain_table(source, scenario, table, old, new):
    right = judged(source, scenario)
    assert (right.verdict, right.run.table) == ("correct", table)
    source, line = edited(source, old, new)
    wrong = judged(source, scenario)
    assert wrong.verdict == "mistake"
    assert line in [suspect.line for suspect in wrong.suspects[:3]]


def test_separate_variables_can_be_given_other_values():
    recorded = record(ROBOT).recording
    site = recorded["runs"][0]["loop"]
    restarted = Recording(record(ROBOT, {"start": (site, "v_high, v_low", {0: 5.0, 1: 2.0})}).recording)
    first = restarted.loops[0].tables[0].sweeps[0]
    assert first.before.tolist() == [5, 2]
    assert first.after[0] == pytest.approx(3 + 0.9 * (0.8 * 5 + 0.2 * 2))


@pytest.mark.parametrize(
    "loop",
    [
        "def solve(v):\n    w = sweep(v)\n    return w if abs(w - v).max() < 1e-4 else solve(w)\nsolve(v)",
        "log = {}\nfor k in list(range(99)):\n    v = sweep(v)\n    log[k] = v[0]",
        "for _ in range(99):\n    t = []\n    for a in range(5):\n        t.append(R[a] + GAMMA * P[a] @ v)\n"
        "    v = np.max(t, axis=0)",
        "h = np.zeros((100, 5, 5))\nfor k in range(99):\n    for r in range(5):\n"
        "        h[k + 1, r] = sweep(h[k].ravel())[5 * r : 5 * r + 5]",
    ],
    ids=["tail recursion", "counter in use", "loop over actions", "rows of a stage"],
)
def test_the_loop_that_sweeps_is_found(loop):
    findings = judged(f"{ARRAYS}v = np.zeros(25)\nsweep = lambda v: (R + GAMMA * P @ v).max(0)\n{loop}\n")
    assert (findings.fault, findings.run.algorithm) == (None, "value-iteration")
    assert findings.run.sweeps > 80


def test_a_program_that_cannot_be_followed_is_judged_by_its_answer():
    program = ARRAYS + (
        "from functools import reduce\n"
        "v = reduce(lambda v, _: (R + GAMMA * P @ v).max(0), range(200), np.zeros(25))\n"
        "print(v.reshape(5, 5).round(2))\n"
    )
    assert judged(program).verdict == "correct"
    assert judged(edited(program, "(0, -1)", "(0, 1)")[0]).verdict == "mistake"
    assert judged(edited(program, "GAMMA = 0.9", "GAMMA = 0.5")[0]).verdict != "mistake"


def test_the_terms_of_a_series_are_not_taken_for_values():
    program = ARRAYS + (
        "best = np.zeros(25)\n"
        "best = __import__('functools').reduce(lambda v, _: (R + GAMMA * P @ v).max(0), range(200), best)\n"
        "plan, states = (R + GAMMA * P @ best).argmax(0), np.arange(25)\n"
        "v, term = np.zeros(25), R[plan, states]\n"
        "for _ in range(200):\n"
        "    v, term = v + term, GAMMA * P[plan, states] @ term\n"
        "print(v.reshape(5, 5).round(2))\n"
    )
    assert judged(program).fault is None


@pytest.mark.parametrize(
    "backup", ["np.argmax([q(x, s, a) for a in range(5)])", "0 * s", "q(x, s, 0) * q(x, s, 1)"]
)
def test_a_bug_that_spoils_every_backup_is_a_mistake(backup):
    program = MODEL + (
        "x = np.zeros(25)\nfor _ in range(50):\n    change = 0\n    for s in range(25):\n"
        f"        new = {backup}\n        change, x[s] = max(change, abs(new - x[s])), new\n"
        "    if change < 1e-6:\n        break\n"
    )
    assert judged(program).verdict == "mistake"


def test_a_first_sweep_that_ends_the_loop_is_followed():
    program = MODEL + (
        "v = np.zeros(25)\nwhile True:\n    w = np.array([max(q(v, s, a) for a in range(5)) for s in range(25)])\n"
        "    if abs(w - v).max() > 1e-6:\n        break\n    v = w\n"
    )
    findings = judged(program)
    assert (findings.fault.kind, findings.run.algorithm) == ("stops-early", "value-iteration")


def test_an_entry_of_a_model_keeps_the_line_that_stored_it():
    program = ARRAYS + (
        "R[0, :5] = -7\nR[1, 4::5] = -1\nscaled = (P * R[:, :, None]).sum(axis=2) * 1.0\n"
        "v = np.zeros(25)\nfor _ in range(3):\n    v = (scaled + GAMMA * P @ v).max(0)\n"
    )
    recording = Recording(record(program).recording)
    line = program[: program.index("R[0, :5]")].count("\n") + 1
    sums = [part for form in recording.loops[0].tables[0].forms.values() for part in form.sums]
    behind = [part.constant for part in sums if ("main.py", line) in recording.lines(part.sites)]
    assert behind == [-7] * 5


def test_a_crash_is_traced_to_the_table_that_is_too_short():
    source, line = edited(VALUE_ITERATION, "np.zeros(25)", "np.zeros(24)")
    recording = Recording(record(source).recording)
    assert recording.lines(recording.bad_makers) == (("main.py", line),)


def test_an_object_that_cannot_be_read_does_not_crash_the_program():
    program = (
        "class Odd(list):\n    def __iter__(self):\n        raise RuntimeError\n"
        "odd = Odd([0, 0])\nfor _ in range(5):\n    odd[0] += 1\nprint(odd[0])\n"
    )
    assert record(program).output == "5\n"


def test_sweeps_that_are_not_followed_compute_the_same():
    program = VALUE_ITERATION + "print(x.tolist())\n"
    names = {}
    exec(VALUE_ITERATION, names)
    assert np.array_equal(eval(record(program).output), names["x"])


@pytest.mark.parametrize("label", ["V", "self.cells[…].value", "history[-1]", "a, b"])
def test_a_label_gives_back_its_path(label):
    assert Path.named(label).label() == label
