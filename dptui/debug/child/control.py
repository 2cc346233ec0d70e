"""Which sites have run, and whether the program's arithmetic is being followed."""

from __future__ import annotations

import sys
from typing import Any

from .arrays import Arrays
from .nodes import BITS_PER_SITE, BOX_OF, PLAIN_OF, Node

STEPS_AT_A_TIME = 30_000  # loop iterations followed before the program is left to run at full speed
STEPS_IN_ALL = 120_000
MAX_MAKERS = 2000


class Control:
    arrays: Arrays

    def __init__(self) -> None:
        self.on = True
        self.is_idle = False  # a sweep is running that is not followed, so nothing in it needs watching
        self.bits: list[int] = [0]  # the DATA bit of each site; site 0 is nowhere
        self.all_data = 0
        self.last_site = 0
        self.control = 0  # sites that have run in this iteration of each enclosing loop
        self.ran = 0  # sites that ran before, since someone last took them
        self._array: Any = ()
        self._steps, self._steps_in_all = STEPS_AT_A_TIME, STEPS_IN_ALL
        self._makers: dict[int, tuple[int, Any]] = {}

    def new_site(self) -> int:
        self.bits.append(1 << BITS_PER_SITE * len(self.bits))
        self.all_data |= self.bits[-1]
        return len(self.bits) - 1

    def resume(self) -> None:
        self._steps_in_all -= STEPS_AT_A_TIME - max(self._steps, 0)
        self._steps = STEPS_AT_A_TIME
        self.on, self.is_idle = self._steps_in_all > 0, False

    @property
    def steps_taken(self) -> int:
        """Since following was last resumed."""
        return STEPS_AT_A_TIME - self._steps

    def stop_following(self) -> None:
        """For good: the program's arithmetic is too heavy."""
        self._steps_in_all, self.on = 0, False

    def step(self, count: int = 1) -> None:
        self._steps -= count
        if self._steps < 0:
            self.on = False

    def take_ran(self) -> int:
        ran, self.ran, self.control = self.ran | self.control, 0, 0
        return ran

    def _enter(self, site: int) -> int:
        """Note that a site runs. Returns the sites to attach to what it makes."""
        bit, self.last_site = self.bits[site], site
        self.control |= bit << 1
        return bit | self.control

    def made(self, site: int, value: Any) -> Any:
        """A list, map or set that the program writes out, and will look things up in."""
        if len(self._makers) < MAX_MAKERS and id(value) not in self._makers:
            self._makers[id(value)] = self.bits[site], value
        return value

    def maker(self, container: Any) -> int:
        return self._makers[id(container)][0] if id(container) in self._makers else 0

    def find_numpy(self) -> None:
        if not self._array and hasattr(sys.modules.get("numpy"), "ndarray"):
            self.arrays = Arrays(sys.modules["numpy"], lambda: self.last_site)
            self._array = self.arrays.np.ndarray

    def is_array(self, value: Any) -> bool:
        if not self._array and "numpy" in sys.modules:
            self.find_numpy()
        return isinstance(value, self._array) and self.arrays.is_numeric(value)

    @staticmethod
    def is_number(value: Any) -> bool:
        return type(value) in BOX_OF

    def is_live(self, value: Any) -> bool:
        """Whether it depends on a watched table."""
        if type(value) in PLAIN_OF:
            return type(value.origin) is Node
        return isinstance(value, self._array) and self.arrays.is_numeric(value) and self.arrays.is_live(value)

    def any_live(self, values: Any) -> bool:
        return any(map(self.is_live, values))
