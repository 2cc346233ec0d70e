"""The search for a repair: its test of the sweep, several bugs, and the repairs that it must not offer."""

import pytest

from dptui.debug.flow import debug
from dptui.debug.patch import Patch
from dptui.debug.program import load_program
from dptui.debug.prover import Version
from dptui.debug.runner import Runner
from dptui.debug.sweep_test import sweep_test
from dptui.scenario.loading import load

MODEL = """\
MOVES = [(-1, 0), (0, 1), (1, 0), (0, -1)]
GAMMA = 0.9
CELLS = [(r, c) for r in range(5) for c in range(5)]
def q(V, s, move):
    if s == (0, 1):
        return 10 + GAMMA * V[4, 1]
    if s == (0, 3):
        return 5 + GAMMA * V[2, 3]
    t = (s[0] + move[0], s[1] + move[1])
    if t not in CELLS:
        return -1 + GAMMA * V[s]
    return GAMMA * V[t]
V = {s: 0.0 for s in CELLS}
"""
VALUE_ITERATION = f"""{MODEL}\
while True:
    new = {{s: max(q(V, s, move) for move in MOVES) for s in CELLS}}
    change = max(abs(new[s] - V[s]) for s in CELLS)
    V = new
    if change < 1e-5:
        break
"""
POLICY_ITERATION = f"""{MODEL}\
def evaluate(policy, V):
    while True:
        new = {{s: q(V, s, policy[s]) for s in CELLS}}
        change = max(abs(new[s] - V[s]) for s in CELLS)
        V = new
        if change < 1e-5:
            return V
policy = {{s: MOVES[0] for s in CELLS}}
for round_ in range(30):
    V = evaluate(policy, V)
    better = {{s: max(MOVES, key=lambda move: round(q(V, s, move), 3)) for s in CELLS}}
    if better == policy:
        break
    policy = better
"""
WRONG_TARGET, WRONG_MOVE = ("V[2, 3]", "V[3, 2]"), ("(0, -1)]", "(0, 0)]")
SCENARIO = load("grid5_teleports")
PATIENT = 600  # seconds, for a busy machine


def with_bugs(tmp_path, text, *bugs):
    for right, wrong in bugs:
        text = text.replace(right, wrong)
    (tmp_path / "main.py").write_text(text)
    return load_program(tmp_path / "main.py")


@pytest.mark.parametrize("text", [VALUE_ITERATION, POLICY_ITERATION], ids=["vi", "pi"])
def test_the_sweep_test_tells_a_whole_mend_from_a_part(tmp_path, text):
    program = with_bugs(tmp_path, text, WRONG_TARGET, WRONG_MOVE)
    outcome = debug(program, SCENARIO, hint=True, seconds=PATIENT)
    lines = text.split("\n")
    with Runner(program) as runner:
        test = sweep_test(runner, Version(Patch(program), outcome.findings, outcome.run))

        def score(*mended):
            patch = Patch(program).then("main.py", {line: [lines[line - 1]] for line in mended})
            return test.score(runner.run(test.job(patch, 5)).recording)

        assert score(2).wrong == 1
        assert 0 < score(1).wrong < 1
        assert score(1).broken == 0
        assert score(1, 8).wrong == 0


def test_two_bugs_are_mended_and_each_is_described(tmp_path):
    outcome = debug(with_bugs(tmp_path, VALUE_ITERATION, WRONG_TARGET, WRONG_MOVE), SCENARIO, seconds=PATIENT)
    assert outcome.patch.text("main.py").strip() == VALUE_ITERATION.strip()
    assert [place.line for place in outcome.places[:2]] == [1, 8]
    first, second = (version.findings.fault for version in outcome.repair.mended)
    assert first != second


def test_a_flaw_in_an_own_model_gets_lines_and_no_patch(tmp_path):
    text = """\
V = [0.0] * 7
for sweep in range(400):
    V = [max(s + 0.8 * (0.7 * V[s] + 0.3 * V[s - 1]), 2 + 0.8 * V[0]) for s in range(7)]
"""
    outcome = debug(with_bugs(tmp_path, text), seconds=PATIENT)
    assert (outcome.verdict, outcome.patch, outcome.places[0].line) == ("mistake", None, 3)


def test_a_crash_in_the_first_sweep_does_not_settle_the_algorithm(tmp_path):
    text = """\
import numpy as np
P = np.array([[[0.1, 0.9, 0], [0.1, 0, 0.9], [0.1, 0, 0.9]], [[1, 0, 0]] * 3])
R, V, Q = np.array([[0, 0], [0, 1], [4, 2]]), np.zeros(3), np.zeros((3, 2))
while True:
    for a in range(2):
        Q[:, a] = R[:, a] + GAMMA * P[a] @ V
    new = Q.max(axis=0)
    change, V = np.abs(new - V).max(), new
    if change < 1e-6:
        break
"""
    forest = load("forest")
    program = with_bugs(tmp_path, text.replace("GAMMA", str(forest.problem.model.gamma)))
    assert debug(program, forest, seconds=PATIENT).repair.lines == (("main.py", 7),)
