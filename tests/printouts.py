"""A problem's answer, printed in the ways that homework prints it. Each form is what some loop would write."""

# ruff: noqa: E501
# The tables are easiest to scan with one form on each line.

import json
import pprint
from collections import defaultdict
from dataclasses import dataclass, replace
from enum import Enum
from functools import cache

import numpy as np

from dptui.diagnose.parse import QTable, Table, namings, read
from dptui.engine.run import last_step
from dptui.errors import InputError
from dptui.problems.problem import Kind, Problem
from dptui.scenario.loading import load
from dptui.scenario.scenario import Scenario

GRIDS = ["world4x3", "frozen_lake", "grid5_forbidden", "cliff_ends", "bridge", "grid4_goal", "grid2_by_hand"]
NAMED = ["student", "recycling_robot", "forest"]
GAMBLER = ["gambler"]
EVERY = GRIDS + NAMED + GAMBLER
WORDS = {"↑": "up", "↓": "down", "←": "left", "→": "right", "o": "stay", "x": "exit"}


@dataclass(frozen=True)
class Answer:
    scenario: Scenario
    problem: Problem
    values: np.ndarray
    q: np.ndarray  # [state, action]
    ties: list  # each state's best actions

    @property
    def states(self):
        return np.flatnonzero(~self.problem.walls).tolist()

    @property
    def acting(self):
        return [s for s in self.states if self.ties[s]]

    @property
    def rows(self):
        return np.arange(self.problem.size).reshape(-1, self.problem.shape[-1]).tolist()

    @property
    def codes(self):
        first = self.problem.picture == "curve"
        return np.array([ties[0] + first if ties else 0 for ties in self.ties])

    @property
    def moves(self):
        return [name for name in self.problem.actions if name != "exit"]

    def key(self, s):
        shape = self.problem.shape
        return self.problem.names[s] if self.problem.names else divmod(s, shape[1]) if len(shape) > 1 else s

    def v(self, s, wall="#"):
        return wall if self.problem.walls[s] else f"{self.values[s]:.3f}"

    def word(self, s, none="-"):
        return self.problem.actions[self.ties[s][0]] if self.ties[s] else none

    def arrows(self, s, glyphs="↑↓←→o"):
        return [glyphs["↑↓←→o".index(self.problem.glyphs[a])] for a in self.ties[s]]

    def arrow(self, s, glyphs="↑↓←→o", mark="G", wall="#"):
        return self.arrows(s, glyphs)[0] if self.ties[s] else wall if self.problem.walls[s] else mark

    def grid(self, cell, joint=" ", start="", end="", between="\n"):
        return between.join(
            start.format(r) + joint.join(map(cell, row)) + end for r, row in enumerate(self.rows)
        )

    def lines(self, line, states=None, joint="\n"):
        return joint.join(map(line, self.states if states is None else states))

    def table(self):
        return self.values.round(3).reshape(self.problem.shape)


@cache
def answer_to(name):
    scenario = load(name, {"solver.algorithm": "value-iteration", "solver.theta": 1e-11})
    problem, values = scenario.problem, last_step(scenario.plan).values
    offered = problem.model.available & problem.model.acting
    q = np.where(offered, scenario.plan.q(values), -np.inf)
    moves = len(problem.actions) - ("exit" in problem.actions)
    best = offered & (q >= q.max(axis=0) - 1e-9)
    ties = [np.flatnonzero(column[:moves]).tolist() for column in best.T]
    return Answer(scenario, problem, np.nan_to_num(values), np.where(offered, q, 0)[:moves].T, ties)


def spoiled(answer, state):
    """With one wrong value, one wrong action and one wrong q value, in turn."""
    values, q = answer.values.copy(), answer.q.copy()
    values[state] += 0.25 * np.abs(values).max()
    q[state, answer.ties[state][0]] += 0.25 * np.abs(values).max()
    offered = np.flatnonzero(answer.problem.model.available[: q.shape[1], state])
    worst = int(offered[answer.q[state, offered].argmin()])
    ties = [[worst] if s == state and worst not in best else best for s, best in enumerate(answer.ties)]
    return [replace(answer, values=values), replace(answer, ties=ties), replace(answer, q=q)]


def is_read_as(answer, text):
    """Whether the text has a reading in which everything is read, and is this answer."""
    try:
        printout = read(text, answer.problem)
    except InputError:
        return False
    return not printout.unread and all(
        any(one.items and all(_agrees(item, answer) for item in one.items) for one in run)
        for run in printout.runs
    )


def _agrees(item, answer):
    if isinstance(item, Table):
        return item.prints(np.where(answer.problem.walls, np.nan, answer.values))
    states = deciding_states(answer)
    for naming in namings(item, answer.problem):
        if isinstance(item, QTable):
            errors = item.numbers[:, states] - answer.q[states][:, naming.actions].T
            if not (np.abs(errors) > 1e-3).any():
                return True
        else:
            mask = naming.mask(item, answer.problem)
            taken = [set(np.flatnonzero(mask[:, s])) for s in states if item.listed[s]]
            best = [set(answer.ties[s]) for s in states if item.listed[s]]
            if all(mine and mine <= right for mine, right in zip(taken, best, strict=True)):
                return True
    return False


def deciding_states(answer):
    return [s for s in answer.acting if answer.problem.kinds[s] in (Kind.PLAIN, Kind.START)]


def boxed(rows, bar="|", rule="-", corner="+"):
    widths = [max(len(str(row[at])) for row in rows) + 2 for at in range(len(rows[0]))]
    line = corner + corner.join(rule * width for width in widths) + corner
    body = [bar + bar.join(str(c).center(w) for c, w in zip(row, widths, strict=True)) + bar for row in rows]
    return "\n".join([line, *(f"{row}\n{line}" for row in body)])


def aligned(rows, gap="  "):
    widths = [max(len(str(row[at])) for row in rows) for at in range(len(rows[0]))]
    return "\n".join(gap.join(str(c).rjust(w) for c, w in zip(row, widths, strict=True)) for row in rows)


def beside(left, right, gap="     "):
    return "\n".join(a + gap + b for a, b in zip(left.split("\n"), right.split("\n"), strict=True))


def cells(a, cell):
    return [[cell(s) for s in row] for row in a.rows]


def indexed(a, cell, column="{}", row="{}"):
    top = ["", *map(column.format, range(a.problem.shape[1]))]
    return [top, *([row.format(r), *line] for r, line in enumerate(cells(a, cell)))]


def wrapped_frame(a):
    rows = indexed(a, a.v)
    half = len(rows[0]) // 2 + 1
    top = aligned([row[:half] for row in rows]).replace("\n", "  \\\n", 1)
    return f"{top}\n\n{aligned([row[:1] + row[half:] for row in rows])}"


def records(a, header=("State", "Value", "Action")):
    return [list(header), *([a.key(s), a.v(s), a.word(s)] for s in a.states)]


def offered(a, s):
    return [(name, a.q[s, at]) for at, name in enumerate(a.moves) if a.problem.model.available[at, s]]


def q_rows(a, head="state"):
    return [[head, *a.moves], *([s, *(f"{x:.3f}" for x in a.q[s])] for s in range(a.problem.size))]


def chances(a):
    return np.array([[(at in ties) / max(len(ties), 1) for at in range(len(a.moves))] for ties in a.ties])


def members(a):
    return Enum("Action", {name.upper(): at for at, name in enumerate(a.moves)})


def short(name):
    return {"Facebook": "FB", "Asleep": "Zzz"}.get(name) or (name[0] + name[-1] if " " in name else name[:2])


def tens(a, cell):
    return "\n".join(
        f"{s:3d}-{s + 9:3d}: " + " ".join(map(cell, range(s, min(s + 10, 100)))) for s in range(1, 100, 10)
    )


TENTHS = range(10, 100, 10)
STEPS = {"↑": (-1, 0), "↓": (1, 0), "←": (0, -1), "→": (0, 1), "o": (0, 0)}
CHINESE = ["向上", "向下", "向左", "向右", "不动"]

# fmt: off
FORMS = {
    # Drawn grids.
    "both grids": (GRIDS, lambda a: f"{a.grid(a.v)}\n{a.grid(a.arrow)}"),
    "log prefix": (GRIDS, lambda a: f"{a.grid(a.v, start='INFO:root:')}\n{a.grid(a.arrow, start='INFO:root:')}"),
    "time prefix": (GRIDS, lambda a: a.grid(a.v, start="2025-03-01 10:02:11,407 - solver - DEBUG - ")),
    "row words": (GRIDS, lambda a: a.grid(a.v, ", ", "Row {}: ") + "\n" + a.grid(a.arrow, " ", "Row {}: ")),
    "y labels": (GRIDS, lambda a: a.grid(a.v, " | ", "y={} | ")),
    "y labels and arrows": (GRIDS[:4], lambda a: a.grid(lambda s: a.v(s) + a.arrow(s, "^v<>o", "", ""), "  ", "y={}  ")),
    "compass": (GRIDS[:2], lambda a: "\n".join(map(str, cells(a, lambda s: a.arrow(s, "nsweo", "-"))))),
    "row lists": (GRIDS, lambda a: a.grid(a.v, ", ", "V[{}] = [", "]")),
    "boxed": (GRIDS, lambda a: boxed(cells(a, a.v)) + "\n" + boxed(cells(a, lambda s: a.arrow(s, mark="", wall="")))),
    "boxed labels": (GRIDS, lambda a: boxed(indexed(a, a.v, "Col {}", "Row {}"))),
    "boxed index": (GRIDS, lambda a: "Policy\n" + boxed(indexed(a, a.arrow), "│", "─", "┼")),
    "two lines a cell": (GRIDS, lambda a: boxed([line for pair in zip(cells(a, lambda s: a.v(s, "███")), cells(a, lambda s: a.arrow(s, mark="", wall="███")), strict=True) for line in pair])),
    "arrow first": (GRIDS, lambda a: a.grid(lambda s: f"{a.arrow(s)} {a.v(s, '')}", " | ")),
    "arrow in brackets": (GRIDS, lambda a: a.grid(lambda s: f"{a.v(s)} [{''.join(a.arrows(s)) or 'T'}]", "  ")),
    "word after slash": (GRIDS, lambda a: a.grid(lambda s: f"{a.v(s)}/{a.word(s)}", "\t")),
    "number in brackets": (["frozen_lake"], lambda a: a.grid(lambda s: f"{a.v(s)}({a.codes[s]})")),
    "map letter first": (["frozen_lake"], lambda a: a.grid(lambda s: f"{'SFFFFHFHFFFHHFFG'[s]}:{a.v(s)}", "  ")),
    "side by side": (GRIDS, lambda a: "Values      Policy\n" + beside(a.grid(a.v), a.grid(a.arrow), "  ||  ")),
    "boxes side by side": (GRIDS, lambda a: beside(boxed(cells(a, a.v)), boxed(cells(a, a.arrow)))),
    "two runs side by side": (GRIDS, lambda a: "VI     PI\n" + beside(a.grid(a.v), a.grid(a.v))),
    "walls left out": (GRIDS, lambda a: aligned(cells(a, lambda s: a.v(s, ""))) + "\n\n" + aligned(cells(a, lambda s: a.arrow(s, mark="", wall="")))),
    "own words for walls": (GRIDS[:2], lambda a: a.grid(lambda s: a.v(s, "Stein")) + "\n" + a.grid(lambda s: a.word(s, "Ziel"))),
    "W for walls": (GRIDS[:2], lambda a: a.grid(lambda s: a.v(s, "W"))),
    "ties with commas": (GRIDS, lambda a: a.grid(lambda s: ",".join(a.arrows(s, "UDLRS")) or "-", "  ")),
    "ties with spaces": (GRIDS, lambda a: boxed(cells(a, lambda s: " ".join(a.arrows(s)) or "T"))),
    "ties in lists": (GRIDS, lambda a: str(cells(a, lambda s: [a.moves[at] for at in a.ties[s]]))),
    "ties in row lists": (GRIDS, lambda a: "\n".join(map(str, cells(a, a.arrows)))),
    "ties by number": (GRIDS[:4], lambda a: f"Policy: {a.ties}"),
    "dotted masks": (GRIDS[:2], lambda a: a.grid(lambda s: "".join(g if g in a.arrows(s, "^v<>o") else "." for g in "^v<>"))),
    "dashed masks": (GRIDS[:2], lambda a: a.grid(lambda s: "".join(g if g in a.arrows(s, "UDLRS") else "-" for g in "UDLR"))),
    "rare arrows": (GRIDS, lambda a: a.grid(lambda s: a.arrow(s, "⮝⮟⮜⮞●"), "")),
    "lower case": (GRIDS, lambda a: a.grid(lambda s: a.arrow(s, "udlrs", "t"))),
    "one string": (["frozen_lake"], lambda a: "policy: " + a.grid(lambda s: a.arrow(s, "UDLRS", "H"), "", between="")),
    "strings in a list": (GRIDS[:4], lambda a: str(a.grid(a.arrow, "").split("\n"))),
    "Spanish": (GRIDS[:2], lambda a: "Política óptima\n" + a.grid(lambda s: a.arrow(s, ["arriba", "abajo", "izquierda", "derecha"], "meta", "muro"))),
    "frames": (GRIDS, lambda a: aligned(indexed(a, a.v)) + "\n" + aligned(indexed(a, a.arrow))),
    "frame of codes": (GRIDS[:4], lambda a: "policy\n" + aligned(indexed(a, lambda s: a.codes[s]))),
    "wrapped frame": (GRIDS[:5], wrapped_frame),
    "lettered rows": (GRIDS[:2], lambda a: beside("\n".join("ABCDEFG"[: len(a.rows)]), a.grid(a.v))),
    "steps as pairs": (GRIDS[:3], lambda a: str({a.key(s): STEPS[a.arrow(s)] for s in a.acting})),
    "grid of steps": (GRIDS[:3], lambda a: "\n".join(map(str, cells(a, lambda s: STEPS.get(a.arrow(s)))))),
    "next cell": (["grid5_forbidden"], lambda a: a.lines(lambda s: f"{a.key(s)} --{a.word(s)}--> {tuple(np.add(a.key(s), STEPS[a.arrow(s)]).tolist())}")),
    # What Python prints.
    "tuple of arrays": (EVERY, lambda a: repr((a.values.round(4), a.codes, 17))),
    "two arrays": (EVERY, lambda a: f"{a.values.round(4)} {a.codes}"),
    "named arrays": (EVERY, lambda a: f"V: {a.values.round(4)} policy: {a.codes} iterations: 17"),
    "dict of arrays": (EVERY, lambda a: repr({"V": a.values.round(4), "pi": a.codes, "iterations": 12, "gamma": 0.9})),
    "scalars": (EVERY, lambda a: f"{ {a.key(s): a.values[s] for s in a.states} }\n{ {a.key(s): a.codes[s] for s in a.acting} }"),
    "defaultdict": (EVERY, lambda a: repr(defaultdict(float, {a.key(s): float(a.values[s]) for s in a.states[::-1]}))),
    "pprint": (EVERY, lambda a: pprint.pformat({a.key(s): (float(a.v(s)), a.word(s, None)) for s in a.states})),
    "items": (EVERY, lambda a: str({a.key(s): float(a.v(s)) for s in a.states}.items())),
    "enums": (GRIDS + NAMED, lambda a: str({a.key(s): members(a)(a.ties[s][0]) for s in a.acting})),
    "list of enums": (["frozen_lake"], lambda a: str([members(a)(code) for code in a.codes])),
    "JSON": (EVERY, lambda a: json.dumps({"discount": 0.9, "solver": "vi", "values": {str(a.key(s)): a.values[s] for s in a.states}, "policy": {str(a.key(s)): a.word(s) for s in a.acting}, "sweeps": 31}, indent=2)),
    "JSON lists": (EVERY, lambda a: json.dumps({"values": a.table().tolist(), "policy": a.codes.tolist()}, indent=1)),
    "JSON records": (EVERY, lambda a: json.dumps([{"state": a.key(s), "value": a.values[s], "action": a.word(s, None)} for s in a.states], indent=2)),
    "dataclasses": (GRIDS, lambda a: a.lines(lambda s: "State(row={}, col={}): ".format(*a.key(s)) + a.v(s))),
    "nested rows": (GRIDS, lambda a: str({r: {c: float(a.values[s]) for c, s in enumerate(row)} for r, row in enumerate(a.rows)})),
    "series": (EVERY, lambda a: aligned([[a.key(s) if a.problem.names else s, f"{v:.5f}"] for s, v in enumerate(a.values)]) + "\nName: V, dtype: float64"),
    "short series": (GAMBLER, lambda a: "     value\n" + a.lines(lambda s: f"{s}  {a.v(s)}", range(5)) + "\n..  ...\n" + a.lines(lambda s: f"{s}  {a.v(s)}", range(96, 100)) + "\n\n[100 rows x 1 columns]"),
    "chances": (GRIDS[:4], lambda a: f"Policy:\n{chances(a).round(2)}"),
    "named chances": (GRIDS[:4] + NAMED, lambda a: str({a.key(s): {a.moves[at]: 1 / len(a.ties[s]) for at in a.ties[s]} for s in a.acting})),
    # A line for each state.
    "function": (EVERY, lambda a: a.lines(lambda s: f"V({a.key(s)}) = {a.v(s)}\npi({a.key(s)}) = {a.word(s)}")),
    "two functions": (EVERY, lambda a: a.lines(lambda s: f"v*[{a.key(s)}] ≈ {a.v(s)}   π*[{a.key(s)}] = {a.word(s)}")),
    "sentence": (EVERY, lambda a: a.lines(lambda s: f"When at {a.key(s)} the agent should choose {a.word(s)}, which is worth {a.v(s)}.", a.acting)),
    "numbered sentence": (GRIDS[:4], lambda a: a.lines(lambda s: f"Field {s} is worth {a.v(s)} and we go {a.word(s)}", a.acting)),
    "label last": (EVERY, lambda a: a.lines(lambda s: f"Take action {a.word(s)} (value {a.v(s)}) in state {a.key(s)}", a.acting)),
    "terminal lines": (EVERY, lambda a: a.lines(lambda s: f"State {a.key(s)} -> " + (f"best action: {a.word(s)}, value: {a.v(s)}" if a.ties[s] else "terminal state"))),
    "number and cell": (GRIDS, lambda a: a.lines(lambda s: f"State {s:2d} {a.key(s)}: V={a.v(s)} | a={a.word(s)}")),
    "with rewards": (GRIDS, lambda a: a.lines(lambda s: f"s={s} reward=-0.04 utility={a.v(s)} policy={a.word(s)}")),
    "code and word": (GRIDS[:4], lambda a: a.lines(lambda s: f"State {s}: action {a.codes[s]} ({a.word(s)})", a.acting)),
    "indented": (EVERY, lambda a: a.lines(lambda s: f"State {a.key(s)}:\n    Value: {a.v(s)}\n    Best action: {a.word(s)}\n")),
    "bullets": (EVERY, lambda a: a.lines(lambda s: f" - {a.key(s)} → {a.word(s)} (V = {a.v(s)})", a.acting)),
    "equals": (EVERY, lambda a: "values " + a.lines(lambda s: f"{a.key(s)}={a.v(s)}", joint="; ")),
    "bare columns": (EVERY, lambda a: a.lines(lambda s: f"{a.key(s)} {a.v(s)} {a.word(s, '')}")),
    "bare codes": (GRIDS[:4], lambda a: a.lines(lambda s: f"{s}\t{a.codes[s]}\t{a.v(s)}")),
    "Chinese": (GRIDS, lambda a: a.lines(lambda s: f"状态{s + 1}的最优价值是{a.v(s)}，最优动作为{a.arrow(s, CHINESE, '无')}")),
    "French": (GRIDS[:2], lambda a: a.lines(lambda s: f"Case {s} : valeur = {a.v(s)}, aller {a.arrow(s, ['haut', 'bas', 'gauche', 'droite'], 'nulle part')}")),
    "short names": (NAMED, lambda a: a.lines(lambda s: f"{short(a.key(s))} -> {a.word(s)} ({a.v(s)})", a.acting[::-1])),
    "short names in a dict": (NAMED, lambda a: str({short(a.key(s)): float(a.v(s)) for s in a.states[::-1]})),
    "long names": (NAMED, lambda a: a.lines(lambda s: f"{a.key(s).replace(' ', '')}_state: {a.v(s)}")),
    "lettered states": (["grid2_by_hand"], lambda a: a.lines(lambda s: f"{'ABCD'[s]}: {a.v(s)} {a.word(s)}")),
    "one line": (NAMED[1:], lambda a: "policy " + a.lines(lambda s: f"{a.key(s)}={a.word(s)}", joint=", ") + ": " + a.lines(a.v, joint=", ")),
    # Tables with a header.
    "boxed records": (EVERY, lambda a: boxed(records(a))),
    "aligned records": (EVERY, lambda a: aligned(records(a, ("s", "V*(s)", "pi*(s)"))).replace("\n", "\n---  -----  ------\n", 1)),
    "long header": (EVERY, lambda a: aligned(records(a, ("Position", "Optimal Value", "Best Action")), "   ")),
    "indexed records": (EVERY, lambda a: aligned([[at - 1 if at else "", *row] for at, row in enumerate(records(a))])),
    "more columns": (EVERY, lambda a: aligned([["state", "VI", "PI", "|diff|"], *([a.key(s), a.v(s), a.v(s), "3.1e-09"] for s in a.states)])),
    "tabs": (EVERY, lambda a: "\n".join("\t".join(map(str, row)) for row in records(a))),
    "x and y": (GRIDS, lambda a: "x,y,reward,V\n" + a.lines(lambda s: "{},{},-1,{}".format(*a.key(s), a.v(s)))),
    "states across": (NAMED, lambda a: aligned([["", *map(a.key, a.states)], ["value", *map(a.v, a.states)], ["action", *map(a.word, a.states)]])),
    "numbers across": (GRIDS[:2], lambda a: aligned([["State:", *range(a.problem.size)], ["Value:", *(f"{v:.3f}" for v in a.values)], ["Action:", *a.codes]])),
    "sample across": (GAMBLER, lambda a: aligned([["capital", *TENTHS], ["value", *map(a.v, TENTHS)], ["stake", *map(a.word, TENTHS)]])),
    # The gambler.
    "prose": (GAMBLER, lambda a: a.lines(lambda s: f"With ${s} the gambler should bet ${a.word(s)} and wins with probability {a.v(s)}.", TENTHS)),
    "percent": (GAMBLER, lambda a: a.lines(lambda s: f"${s:>3}: {a.values[s]:.2%} chance, wager {a.word(s)}", TENTHS)),
    "tied stakes": (GAMBLER, lambda a: a.lines(lambda s: f"capital {s}: V={a.v(s)} best stakes {[at + 1 for at in a.ties[s]]}", a.acting)),
    "bars": (GAMBLER, lambda a: "Stakes\n" + a.lines(lambda s: f"{s:3d} | {'#' * int(a.word(s))} {a.word(s)}", a.acting)),
    "tens": (GAMBLER, lambda a: f"Values\n{tens(a, a.v)}\nStakes\n{tens(a, a.word)}"),
    "first ten": (GAMBLER, lambda a: f"Values (first 10 states): {a.values[:10].round(4)}\nPolicy (first 10 states): {a.codes[:10]}"),
    "pairs": (GAMBLER, lambda a: f"(capital, stake): {[(s, int(a.codes[s])) for s in a.acting]}"),
    # Q tables.
    "q array": (GRIDS[:4], lambda a: f"Q-table (columns: {' '.join(a.moves)})\n{a.q.round(3)}"),
    "q cube": (GRIDS[:4], lambda a: str(a.q.round(3).reshape(*a.problem.shape, -1))),
    "q header": (GRIDS + NAMED[2:], lambda a: boxed(q_rows(a))),
    "q and best": (GRIDS[:4], lambda a: aligned([["s", *(f"Q({m})" for m in a.moves), "best"], *([s, *(f"{x:.3f}" for x in a.q[s]), a.word(s)] for s in a.acting)])),
    "q calls": (GRIDS[:4] + NAMED, lambda a: a.lines(lambda s: "\n".join(f"q*({a.key(s)}, {m}) = {x:.3f}" for m, x in offered(a, s)), a.acting)),
    "q pairs": (GRIDS[:4] + NAMED, lambda a: str({(a.key(s), m): round(float(x), 3) for s in a.acting for m, x in offered(a, s)})),
    "q marked": (GRIDS[:4], lambda a: a.lines(lambda s: "\n".join(f"Q({a.key(s)}, {m}) = {x:.3f}" + ("  <-- best" if x == a.q[s].max() else "") for m, x in offered(a, s)), a.acting)),
    "q letters": (GRIDS[:2], lambda a: a.lines(lambda s: f"{a.key(s)} " + " ".join(f"{m[0].upper()}={x:.3f}" for m, x in offered(a, s)), a.acting)),
    "q sentences": (GRIDS[:4], lambda a: a.lines(lambda s: "\n".join(f"State {s}, action {at}: {x:.3f}" for at, x in enumerate(a.q[s])), a.acting)),
    "q indented": (GRIDS[:4] + NAMED[1:], lambda a: a.lines(lambda s: f"State {a.key(s)}: V = {a.v(s)}\n" + "\n".join(f"   {m}: {x:.3f}" for m, x in offered(a, s)), a.acting)),
    "q list": (GRIDS[:4], lambda a: a.lines(lambda s: f"s{s}: V={a.v(s)} Q={a.q[s].round(3)} best={a.codes[s]}", a.acting)),
}

# What programs print before and after their result.
BEFORE = {
    "banner": lambda a: "*" * 40 + "\n*  Homework 3, Problem 2 (b)  *\n* * * * * * * * * *\nName: A. Student, ID 20231234\n",
    "settings": lambda a: "Parameters:\n  gamma = 0.9\n  theta = 1e-06\n  max_iter = 1000\n  alpha: 0.8\n  beta: 0.6\n",
    "settings dict": lambda a: "{'gamma': 0.9, 'theta': 1e-08, 'seed': 0}\nNamespace(gamma=0.9, size=4, noise=0.2)\n",
    "spaces": lambda a: f"Discrete({a.problem.size}) Discrete({len(a.moves)})\n{a.problem.shape}\nStates: {list(range(a.problem.size))}\nActions: {a.moves}\n",
    "states": lambda a: f"States: {list(map(a.key, a.states))}\nStart state: {a.key(a.acting[0])}\n",
    "terminals": lambda a: "Terminal states: {(0, 3): 1, (1, 3): -1}\nWalls: [(1, 1)]\nGoal at (0, 3) pays +1, pit at (1, 3) pays -1\n",
    "map": lambda a: a.grid(lambda s: "S.G#H"[0 if s == a.acting[0] else 1 if a.ties[s] else 2]) + "\n\n",
    "rewards": lambda a: f"Reward for each state:\n{np.where(a.codes > 0, -0.04, 1).reshape(a.problem.shape)}\n\n",
    "board": lambda a: f"Grid world:\n{np.where(a.codes > 0, 0.0, -1).reshape(a.problem.shape)}\n\n",
    "transitions": lambda a: "P[0][0] = [(0.33, 0, 0.0, False), (0.67, 4, 0.0, False)]\nTransition matrix for action 0:\n" + f"{np.eye(min(a.problem.size, 12))}\n",
    "legend": lambda a: "Legend: ↑ = up, ↓ = down, ← = left, → = right, # = wall\n",
    "deltas": lambda a: "".join(f"{0.8**k}\n" for k in range(2 * a.problem.size)),
    "numbered deltas": lambda a: "".join(f"{k} {0.7**k:.6f}\n" for k in range(1, 40)),
    "log table": lambda a: aligned([["Iteration", "Max change", "V(start)", "Time (s)"], *([k, f"{0.5**k:.5f}", f"{k / 9:.3f}", "0.001"] for k in range(1, 17))]) + "\n\n",
    "toolbox log": lambda a: "  Iteration\t\tV-variation\n" + "".join(f"    {k}\t\t  {4 * 0.5**k}\n" for k in range(1, 9)),
    "log lines": lambda a: "".join(f"[{k:03d}] largest update {0.6**k:.2e}, {9 - k} actions changed, sum of V {k * 1.5}\n" for k in range(9)),
    "start log": lambda a: "".join(f"[epoch {k}] V({a.key(a.acting[0])}) = {k / 7:.4f}\n" for k in range(1, 6)) + "done\n",
    "progress": lambda a: "".join(f"\r{k}0%|{'█' * k:10}| {k}/10 [00:00<00:00, 512.3it/s]" for k in range(1, 11)) + "\n",
    "dots": lambda a: "Solving........\n. . . . . .\n",
}
AFTER = {
    "timing": lambda a: "\nElapsed: 0.0123 seconds\nreal\t0m0.21s\nSaved figure to out/values_1.png\nProcess finished with exit code 0",
    "statistics": lambda a: "\nmin 0.00, max 9.12, mean 3.40, std 1.1\nAverage reward over 1000 episodes: 0.74\nSuccess rate: 74.0%",
    "comparison": lambda a: "\nMax difference between the two: 3.2e-07\nPolicies are equal: True\n" + aligned([["Method", "Iterations", "Time"], ["VI", 88, 0.012], ["PI", 5, 0.034]]),
    "gammas": lambda a: "\n" + aligned([["gamma", "sweeps", "V(start)"], [0.5, 12, 0.01], [0.9, 60, 0.07], [0.99, 300, 0.54]]),
    "path": lambda a: f"\nPath: {[a.key(s) for s in a.acting[:9]]}\n" + a.lines(lambda s: str(a.key(s)), a.acting[:9], " -> "),
    "moves": lambda a: f"\nActions taken: {a.moves[:2] * 6}\nStates visited: {list(range(3, 3 + a.problem.size))}",
    "roll-out": lambda a: "\n\nTesting the policy\n" + "".join(f"Step {k}: state {a.key(s)}, action {a.word(s)}, reward -1.0, next state {a.key(a.acting[0])}\n" for k, s in enumerate(a.acting[:6] * 2)),
    "bare roll-out": lambda a: "\n\n" + "".join(f"state={s} action={a.codes[s]} reward=0.0 done=False\n" for s in a.acting[:3] * 3),
    "episodes": lambda a: "\n" + "".join(f"Episode {k}: return {k % 2}.0 in {k + 11} steps\n" for k in range(a.problem.size)),
    "returns": lambda a: f"\nEpisode rewards: {[float(k % 3 > 0) for k in range(a.problem.size)]}",
    "history": lambda a: f"\nDelta per sweep: {[round(0.7**k, 4) for k in range(a.problem.size)]}\nsweeps per round: [60, 72, 44]",
    "renders": lambda a: "\n  (Down)\nSFFF\nFHFH\nFFFH\nHFFG\n  (Right)\nSFFF\nFHFH\nFFFH\nHFFG\n" * 2,
    "drawn path": lambda a: "\n\nThe agent's route:\n" + a.grid(lambda s: "*" if s % 3 else "."),
    "simulated": lambda a: f"\nSimulated value of state {a.key(a.acting[0])}: 0.123 (10000 games)",
}
# fmt: on
