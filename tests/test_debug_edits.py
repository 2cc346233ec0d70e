"""The edits that are tried include the one that a teacher would make, early on."""

from pathlib import Path

import pytest

from dptui.debug.edits import edits_of
from dptui.debug.edits.code import Code, Hints
from dptui.debug.program import load_program
from dptui.debug.runner import Job, Runner
from dptui.debug.source import parse, script_source, with_changes

MOST_EDITS_BEFORE = 250
START = "import numpy as np\nV, r, gamma, s, t, n = np.ones(4), 1.0, 0.9, 1, 2, 4\nW, rows = V * 2, [[0.0], [1.0]]\n"
MENDS = [
    ("x = gamma * (r + V[s])", "x = r + gamma * V[s]"),
    ("x = r + V[s]", "x = r + gamma * V[s]"),
    ("x = r + gamma * V[s]  # 值", "x = r + gamma * V[t]  # 值"),
    ("x = ('值', r + 0.5 * gamma * V[s])", "x = ('值', 0.5 * (r + gamma * V[s]))"),
    ("x = abs(np.max(V - W))", "x = np.max(abs(V - W))"),
    ("x = abs(V[s]) - abs(W[s])", "x = abs(V[s] - W[s])"),
    ("x = rows", "x = [row.copy() for row in rows]"),
    ("x = [[0] * n] * n", "x = [[0] * n for _ in range(n)]"),
    ("x = rows[s][0]", "x = max(rows[s])"),
    ("x = s == 0 or 3", "x = s == 0 or s == 3"),
    ("x = min(s + 1, n)", "x = min(s + 1, n - 1)"),
    ("x = [\n  (0, 1),\n  (1, 0)]", "x = [\n  (0, 1),\n  (-1, 0)]"),
    ("for i in range(n):\n\tr += 1\n\tt = r", "for i in range(n):\n\tr += 1\nt = r"),
    ("r = 0\nfor i in range(n):\n  r += 1", "for i in range(n):\n  r = 0\n  r += 1"),
    ("for i in range(n):\n  V[i] = r", "for i in range(n):\n  if i == t:\n    continue\n  V[i] = r"),
    ("for s in (s, t):\n  r = V[s]\nW[s] = r", "for s2 in (s, t):\n  r = V[s2]\nW[s] = r"),
    ("x = s > n or t > n", "x = s >= n or t >= n"),
    ("if s:\n  r = 1\nelif t:\n  r = 2", "if t:\n  r = 2\nelif s:\n  r = 1"),
    ("x = y = np.zeros(n)", "x = np.zeros(n)\ny = np.zeros(n)"),
    ("if gamma < r:\n  s = t", "if gamma < r:\n  gamma = r\n  s = t"),
]


@pytest.fixture(scope="module")
def runner(tmp_path_factory):
    path = tmp_path_factory.mktemp("edits") / "main.py"
    path.write_text(START)
    with Runner(load_program(path)) as runner:
        yield runner


def edited(runner, start, wrong):
    """The texts that the edits of the lines after `start` give, the cheapest first."""
    text = f"{start}{wrong}\n"
    survey = runner.run(Job("survey", texts={"main.py": text}, is_trial=True)).recording
    seen = {key: by_file["main.py"] for key, by_file in survey.items()}
    code = Code(script_source("main.py", text.encode()), parse(text), seen, Hints())
    lines = range(start.count("\n") + 1, text.count("\n") + 1)
    edits = sorted((edit for line in lines for edit in edits_of(code, line)), key=lambda edit: edit.cost)
    return list(dict.fromkeys(with_changes(text, edit.changes) for edit in edits))


@pytest.mark.parametrize(("wrong", "right"), MENDS)
def test_the_mend_is_among_the_first_edits(runner, wrong, right):
    assert f"{START}{right}\n" in edited(runner, START, wrong)[:MOST_EDITS_BEFORE]


WORLD = """import numpy as np
MAP = ["...", ".#.", "..G"]
V, P, stay, gamma, size = np.zeros((3, 3)), np.full(3, 0.25), 0.2, 0.9, 3
r, c, dr, dc = 1, 0, 0, 1
"""
OMISSIONS = [
    ("nr, nc = r + dr, c + dc\nif nr < 0 or nc < 0:\n  pass", 'if nr < 0 or nc < 0 or MAP[nr][nc] == "#":'),
    ("nr, nc = r + dr, c + dc\nx = V[nr, nc]", 'if MAP[nr][nc] == "#":\n    nr, nc = r, c'),
    ("nr, nc = r + dr, c + dc\nif nr >= 0:\n  stay += V[nr, nc]", "else:\n  stay += V[r, c]"),
    ("a = stay + V[r, 0]\nb = stay + V[c, 1]", "a = stay + gamma * V[r, 0]\nb = stay + gamma * V[c, 1]"),
    (
        "nr = min(r + dr, size)\nnc = min(c + dc, size)",
        "nr = min(r + dr, size - 1)\nnc = min(c + dc, size - 1)",
    ),
    ("x = min(r + dr, size) - dc", "x = min(r + dr - dc, size)"),
    ("ends = V > 0\nW = V + 1", "W[ends] = 0"),
    ("x = np.pad(V, 1)", 'x = np.pad(V, 1, mode="edge")'),
    ("at = np.array([0, 0, 1])\nP[at] += P", "np.add.at(P, at, P)"),
    ("x = [r, c] in [(1, 0)]", "x = (r, c) in [(1, 0)]"),
    ("x = zip(P, P)", "x = list(zip(P, P))"),
    ("x = (r, c) + (dr, dc)", "x = ((r, c)[0] + (dr, dc)[0], (r, c)[1] + (dr, dc)[1])"),
    ("x = stay * P[0] + (1 - stay) * P[1]", "x = (1 - stay) * P[0] + stay * P[1]"),
    ("x = stay + P[0] if r else 0", "x = stay + (P[0] if r else 0)"),
    ("x = {r: stay, c: gamma}", "for key, chance in [(r, stay), (c, gamma)]:"),
    ('moves = {"up": (-1, 0), "down": (1, 0)}', '"down": (1, 0), "stay": (0, 0)}'),
    ("p, x = [(1, 2)][0]\nstay += p", "for p, x in [(1, 2)]:\n    stay += p"),
    ("def f(q=[]):\n  q.append(1)\nf()", "def f(q=[]):\n  q = q.copy()\n"),
]


@pytest.mark.parametrize(("wrong", "mended_part"), OMISSIONS)
def test_an_omission_or_a_misread_library_has_an_edit(runner, wrong, mended_part):
    assert any(mended_part in text for text in edited(runner, WORLD, wrong))


def test_every_edit_of_the_sample_programs_can_be_made(runner):
    """A maker of edits meets every kind of node, and must not fail on any."""
    for path in sorted(Path(__file__).parent.glob("cases/programs/p*/main.py")):
        assert len(edited(runner, "", path.read_text("utf-8"))) > 1000
