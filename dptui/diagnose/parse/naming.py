"""Which action each printed code stands for."""

import re
from collections.abc import Iterator
from functools import lru_cache
from itertools import permutations
from typing import Literal, NamedTuple

import numpy as np

from dptui.diagnose.parse.layouts import LAYOUTS, moves_of
from dptui.diagnose.parse.printout import Coded, Policy
from dptui.diagnose.parse.tokens import DIRECTIONS, Lexicon
from dptui.engine.arrays import Mask
from dptui.problems.problem import Problem

USUAL_ORDERS = ("↑↓←→", "↑→↓←", "←↓→↑", "←↑→↓", "←→↑↓", "→←↓↑", "→↓←↑", "↑←↓→")
FEW_STATES = 6  # so few states would be optimal under some order of the actions, whatever they took

_PAIR = re.compile(
    r"(?<![\w.])(\d) ?[=:-]? ?['\"]?([^\W\d]{1,9}|[↑→↓←^<>])|([^\W\d]{1,9}|[↑→↓←^<>])['\"]? ?[=:] ?(\d)(?!\.?\d)"
)


class Naming(NamedTuple):
    actions: tuple[int, ...]  # of each code; -1 where it names none
    kind: Literal["own", "order", "from-one", "position", "negated"] = "own"
    order: tuple[str, ...] = ()  # the actions' names by number, for "order" and "from-one"

    def mask(self, policy: Policy, problem: Problem) -> Mask:
        """[action, state], with a last row for the codes that name no action."""
        mask = np.zeros((len(problem.actions) + 1, problem.size), bool)
        for marks, action in zip(policy.marks, self.actions, strict=True):
            mask[action] |= marks
        return mask


def namings(item: Coded, problem: Problem) -> list[Naming]:
    """The possible meanings of a table's codes, the plainest first."""
    # A sample of the states would be right under some order, whatever its actions were.
    may_reorder = item.is_whole and problem.arrows is not None and len(problem.actions) <= len(DIRECTIONS) + 1
    return _namings(
        item.codes,
        item.layout,
        item.legend,
        problem.glyphs,
        problem.actions,
        may_reorder,
        problem.size < FEW_STATES,
    )


@lru_cache(maxsize=256)
def _namings(
    codes: tuple[str, ...],
    layout: str,
    legend: tuple[str, ...],
    glyphs: tuple[str, ...],
    names: tuple[str, ...],
    may_reorder: bool,
    usual_only: bool,
) -> list[Naming]:
    def meaning(meant: list[str], among: tuple[str, ...]) -> tuple[int, ...]:
        return tuple(among.index(code) if code in among else -1 for code in meant)

    numbers = [code.removeprefix("#") for code in codes]
    are_amounts = not may_reorder and all(name.lstrip("-").isdecimal() for name in names)
    if not all(number.lstrip("-").isdecimal() for number in numbers):
        turned = str.maketrans("↑→↓←", LAYOUTS[layout].arrows)
        found = [
            Naming(meaning(list(codes), glyphs)),
            Naming(meaning([c.translate(turned) for c in codes], glyphs)),
        ]
    elif legend:
        found = [
            Naming(meaning([legend[int(n)] if 0 <= int(n) < len(legend) else "" for n in numbers], glyphs))
        ]
    elif are_amounts and not codes[0].startswith("#"):
        found = [Naming(meaning(numbers, names))]
        if names[0].startswith("-"):
            found.append(Naming(meaning([str(-int(number)) for number in numbers], names), "negated"))
        found.append(Naming(meaning(numbers, tuple(map(str, range(len(names))))), "position"))
    else:
        moves = tuple(glyph for glyph, name in zip(glyphs, names, strict=True) if name != "exit")
        found = []
        # Only a table that uses the highest number can be counting from 1.
        for first in (0, 1) if str(len(moves)) in numbers else (0,):
            for order in _orders(moves, usual_only) if may_reorder else [moves]:
                numbered = tuple(str(order.index(glyph) + first) for glyph in moves)
                kind: Literal["own", "order", "from-one"] = "from-one" if first else "order"
                words = tuple(DIRECTIONS.get(glyph, glyph) for glyph in order)
                found.append(
                    Naming(meaning(numbers, numbered), kind if first or order != moves else "own", words)
                )
    return _distinct(found)


def _distinct(found: list[Naming]) -> list[Naming]:
    first: dict[tuple[int, ...], Naming] = {}
    for naming in found:
        first.setdefault(naming.actions, naming)
    return list(first.values())


def _orders(moves: tuple[str, ...], usual_only: bool) -> Iterator[tuple[str, ...]]:
    yield moves
    for order in USUAL_ORDERS:
        yield (
            *(glyph for glyph in order if glyph in moves),
            *(glyph for glyph in moves if glyph not in order),
        )
    if not usual_only:
        yield from permutations(moves)


def legend_in(text: str, lexicon: Lexicon, problem: Problem) -> tuple[str, tuple[str, ...]]:
    """The text without a line such as "0=left, 1=down, 2=right, 3=up", and the glyph of each number."""
    count = len(moves_of(problem))
    for line in text.split("\n", 2000)[:2000] if 1 < count != problem.size else ():
        pairs = list(_PAIR.finditer(line[:200]))
        meant = {int(p[1] or p[4]): lexicon.actions_in(p[2] or p[3]) for p in pairs}
        legend = tuple(glyph for number in range(count) for glyph in meant.get(number, ()))
        if len(pairs) == len(set(legend)) == len(legend) == count:
            return text.replace(
                line, line[: pairs[0].start()].rstrip("([{ ") + line[pairs[-1].end() :].lstrip("'\")]}")
            ), legend
    return text, ()
