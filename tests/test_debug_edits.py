"""The edits that are tried include the one that a teacher would make, early on."""

import pytest

from dptui.debug.edits import edits_of
from dptui.debug.edits.code import Code, Hints
from dptui.debug.program import load_program
from dptui.debug.runner import Job, Runner
from dptui.debug.source import parse, script_source, with_changes

MOST_EDITS_BEFORE = 400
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


@pytest.mark.parametrize(("wrong", "right"), MENDS)
def test_the_mend_is_among_the_first_edits(runner, wrong, right):
    text = f"{START}{wrong}\n"
    survey = runner.run(Job("survey", texts={"main.py": text}, is_trial=True)).recording
    seen = {key: by_file["main.py"] for key, by_file in survey.items()}
    code = Code(script_source("main.py", text.encode()), parse(text), seen, Hints())
    edits = [
        edit for line in range(START.count("\n") + 1, text.count("\n") + 1) for edit in edits_of(code, line)
    ]
    texts = dict.fromkeys(
        with_changes(text, edit.changes) for edit in sorted(edits, key=lambda edit: edit.cost)
    )
    assert f"{START}{right}\n" in list(texts)[:MOST_EDITS_BEFORE]
