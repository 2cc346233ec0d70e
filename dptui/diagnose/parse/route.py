"""Reads a route, such as "up -> right -> right -> down", as the actions of the states that it passes."""

import re

import numpy as np

from dptui.diagnose.parse.placing import Part
from dptui.diagnose.parse.printout import Policy
from dptui.diagnose.parse.prose import Caption
from dptui.diagnose.parse.tokens import Lexicon
from dptui.engine.terms import END
from dptui.problems.problem import Kind, Problem

_MOVE = r"(?:[^\W\d_]{1,9}|[↑→↓←])"
_ROUTE = re.compile(
    # Spaces alone also part the cells of a row, so such a route needs its label.
    rf"(?i:path|route|moves|trajectory|路径)[^:=\n]{{0,30}}[:=]\s{{0,9}}({_MOVE}(?: {_MOVE}){{3,999}})(?= *\r?$)"
    rf"|(?<!\w){_MOVE}(?:(?: ?-> ?| → |'?, ?'?){_MOVE}){{3,999}}|\b[UDLR]{{4,999}}\b",
    re.MULTILINE,
)


def route_in(text: str, lexicon: Lexicon, problem: Problem) -> Part | None:
    """The last route, if the map has a start and its moves never slip."""
    for found in reversed(list(_ROUTE.finditer(text)) if problem.kinds[problem.start] == Kind.START else []):
        # After a label, an arrow joins words, and is a move among other arrows.
        words = re.split(r"(?<=\w) → | ", found[1]) if found[1] else re.split(r"->| → |[', ]", found[0])
        moves = [move for word in words if word for move in lexicon.actions_in(word) or "?"]
        if set(moves) <= set(problem.glyphs) and len(set(moves)) < len(moves):
            return _followed(moves, Caption(text.count("\n", 0, found.start()) + 1), problem)
    return None


def _followed(moves: list[str], caption: Caption, problem: Problem) -> Part | None:
    marks = np.zeros((len(problem.glyphs), problem.size), bool)
    states = [problem.start]
    for action in map(problem.glyphs.index, moves):
        terms = problem.model.terms(np.array(states[-1:]))
        nexts = set(terms.next[terms.action == action].tolist())
        if len(nexts) != 1:
            return None
        marks[action, states[-1]] = True
        states += nexts - {END}
    passed = np.unique(states)  # with the last, so that a route that stops short lacks an action there
    policy = Policy(problem.glyphs, caption, marks=marks[:, passed], listed=marks[0, passed])
    return Part(policy, {("as-is", 0): passed}, "sample route")
