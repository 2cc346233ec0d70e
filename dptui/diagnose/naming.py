"""Which action each printed code stands for."""

from dataclasses import dataclass
from functools import lru_cache
from itertools import permutations

import numpy as np

from dptui.diagnose.causes import USUAL_ORDERS
from dptui.engine.arrays import Ints, Mask

MOST_PERMUTED = 6  # actions
_DIRECTIONS = {"↑": "up", "→": "right", "↓": "down", "←": "left", "o": "stay"}
_TURNED = "↑→↓←"


@dataclass(frozen=True, eq=False)
class Namings:
    """The possible meanings of the codes, the plainest first."""

    actions: Ints  # [naming, code]; -1 for a code that names no action
    does: tuple[str, ...]  # completes "Your code ..."; empty where there is nothing to say
    orders: tuple[tuple[int, ...] | None, ...]  # the actions by number, where only their order differs

    def first_fitting(self, may_be: Mask) -> int | None:
        """`may_be` is [code, action], with a last column for no action."""
        fits = may_be[np.arange(self.actions.shape[1]), self.actions].all(axis=1)
        return int(fits.argmax()) if fits.any() else None

    def mask(self, naming: int, marks: Mask, available: Mask) -> Mask:
        policy = np.zeros(available.shape, bool)
        for code, action in enumerate(self.actions[naming].tolist()):
            policy[action] |= marks[code] & (action >= 0)
        return policy & available


@lru_cache(maxsize=256)
def namings(codes: tuple[str, ...], glyphs: tuple[str, ...], names: tuple[str, ...], mirror: str) -> Namings:
    """A code is a glyph, an action's name, a whole number, or "#2" for the third column of a table."""
    found: dict[tuple[int, ...], tuple[str, tuple[int, ...] | None]] = {}

    def add(
        meant: list[str], among: tuple[str, ...], does: str, order: tuple[int, ...] | None = None
    ) -> None:
        found.setdefault(tuple(among.index(code) if code in among else -1 for code in meant), (does, order))

    numbers = [code.removeprefix("#") for code in codes]
    if not all(number.lstrip("-").isdigit() for number in numbers):
        add(list(codes), glyphs, "")
        add([mirror[_TURNED.index(code)] if code in _TURNED else code for code in codes], glyphs, "")
    else:
        count = len(names) - ("exit" in names)
        are_amounts = all(name.lstrip("-").isdigit() for name in names) and not codes[0].startswith("#")
        if are_amounts:
            add(numbers, names, "")
        if are_amounts and names[0] != "0":
            add([str(-int(number)) for number in numbers], names, "counts moves in the opposite direction")
            does = "prints each action's position in the list, not the action itself"
            add(numbers, tuple(map(str, range(count))), does)
        else:
            words = [_DIRECTIONS.get(glyph, name) for glyph, name in zip(glyphs, names, strict=True)][:count]
            for order in _orders(words):
                listed = ", ".join(words[action] for action in order)
                is_own = order == tuple(range(count))
                for first in (0, 1):
                    does = "" if is_own and not first else f"numbers the actions {listed}{' from 1' * first}"
                    add(numbers, tuple(str(order.index(a) + first) for a in range(count)), does, order)
    does_each, orders = zip(*found.values(), strict=True)
    return Namings(np.array(list(found)), does_each, orders)


def _orders(words: list[str]) -> list[tuple[int, ...]]:
    own = tuple(range(len(words)))
    if len(words) > MOST_PERMUTED or words[0].isdigit():
        return [own]
    usual = [tuple(words.index(word) for word in order if word in words) for order in USUAL_ORDERS]
    usual = [(*order, *(action for action in own if action not in order)) for order in usual]
    return [own, *usual, *permutations(own)]
