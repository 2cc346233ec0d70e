"""A grid as a heat map: two pixels to a character, each the mean of a square of cells."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import groupby
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from rich.segment import Segment
from rich.style import Style
from textual.geometry import Region

from dptui.engine.arrays import Floats, Ints, Mask
from dptui.problems.problem import Kind, Problem
from dptui.tui.page import Line, Page
from dptui.tui.palette import LEVELS, Palette
from dptui.tui.scene import Scene

SHADES = " .:-=+*%"
# Pixels past the ramp's levels: (role, character where there is no colour)
SPECIAL = (
    ("wall", "▓"),
    ("forbidden", "▒"),
    ("goal", "█"),
    ("trail", "o"),
    ("differs", "≠"),
    ("chosen", "@"),
    ("", " "),
)
WALL, FORBIDDEN, GOAL, TRAIL, DIFFERS, SELECTED, NOTHING = range(LEVELS, LEVELS + len(SPECIAL))


@dataclass(frozen=True, eq=False)
class Shading:
    numbers: Floats  # per state
    low: float
    high: float
    ramp: list[Style]
    names: tuple[str, str] | None = None  # of the two ends, when they are actions

    def levels(self, numbers: Floats) -> Ints:
        share = np.nan_to_num((numbers - self.low) / ((self.high - self.low) or 1))
        return np.clip(share * LEVELS, 0, LEVELS - 1).astype(int)

    def style(self, state: int) -> Style | None:
        level = self._level(state)
        return None if level is None else self.ramp[level]

    def character(self, state: int) -> str:
        return SHADES[(self._level(state) or 0) * len(SHADES) // LEVELS]

    def _level(self, state: int) -> int | None:
        share = (self.numbers[state] - self.low) / ((self.high - self.low) or 1)
        return min(LEVELS - 1, int(share * LEVELS)) if share == share else None


def shading(palette: Palette, scene: Scene, zoom: int) -> Shading:
    """By value; or by action, for a policy map."""
    names = scene.problem.actions
    is_policy_map = scene.problem.picture == "map" and zoom and scene.view not in ("heat map", "change")
    if is_policy_map and (actions := scene.actions()) is not None:
        count = actions.sum(axis=0)
        mean = np.where(count, np.arange(len(names)) @ actions / np.maximum(count, 1), np.nan)
        return Shading(mean, 0, len(names) - 1, palette.two_sided, (names[0], f"{names[-1]} moved"))
    return Shading(scene.values, scene.digits.lowest, scene.digits.highest, palette.heat)


def zoom_levels(shape: tuple[int, ...], width: int, height: int) -> list[int]:
    """Cells along a pixel's side, from 1 up to what fits the whole grid."""
    pools = [max(1, -(-shape[0] // (2 * height)), -(-shape[1] // width))]
    while pools[0] > 1:
        pools.insert(0, pools[0] // 2)
    return pools


def draw_heat(page: Page, region: Region, scene: Scene, select: Callable[[int], object], pool: int) -> int:
    """Returns the height used."""
    problem, look = scene.problem, scene.look
    sheet_number, row, column = problem.place(look.selected)
    sheet = problem.layout[sheet_number]
    rows, columns = min(len(sheet), 2 * region.height * pool), min(sheet.shape[1], (region.width - 1) * pool)
    top, left = look.scroll((row, column), (rows, columns), sheet.shape)
    window = _Window(problem, sheet_number, top, left, rows, columns, pool)
    shade = shading(page.palette, scene, 2)
    pixels = shade.levels(means := _means(window, _Same(shade.numbers)))
    pixels[np.isnan(means)] = NOTHING
    walls, forbidden, goals = _terrain(window)
    pixels[walls], pixels[forbidden] = WALL, FORBIDDEN
    if scene.trail:
        pixels[window.sums(np.bincount(list(scene.trail), minlength=problem.size)) > 0] = TRAIL
    pixels[goals] = GOAL
    if scene.marked is not None:
        pixels[window.sums(scene.marked) > 0] = DIFFERS
    pixels[(row - top) // pool, (column - left) // pool] = SELECTED

    scale = (
        max(1, min(2 * region.height // len(pixels), (region.width - 1) // pixels.shape[1]))
        if pool == 1
        else 1
    )
    pixels = pixels[:: problem.downward].repeat(scale, 0).repeat(scale, 1)
    if len(pixels) % 2:
        pixels = np.vstack([pixels, np.full(pixels.shape[1], NOTHING)])
    pairs = (pixels[::2] * 64 + pixels[1::2]).tolist()
    two_sided = shade.ramp is page.palette.two_sided
    area_drawn = Region(region.x + 1, region.y, pixels.shape[1], len(pairs))
    page.put(area_drawn, (_line(page.palette, two_sided, line) for line in pairs))
    shown = sheet[top : top + rows, left : left + columns][:: problem.downward]
    page.on_click(
        area_drawn,
        lambda x, y: select(
            int(shown[min(rows - 1, 2 * y * pool // scale), min(columns - 1, x * pool // scale)])
        ),
    )
    return len(pairs)


class _Window(NamedTuple):
    """The part of a grid on screen, and the cells along a pixel's side."""

    problem: Problem
    page: int
    top: int
    left: int
    rows: int
    columns: int
    pool: int

    def sums(self, per_state: NDArray[Any]) -> Floats:
        """Over each pixel's cells. Sampling would be quicker, and would miss thin walls."""
        sheet, pool = self.problem.layout[self.page], self.pool
        cells = per_state.reshape(sheet.shape) if self.problem.pages is None else per_state[sheet]
        cells = cells[self.top : self.top + self.rows, self.left : self.left + self.columns]
        whole = self.rows // pool * pool
        kind = np.uint16 if cells.dtype == bool and pool < 2**16 else float
        bands = [cells[:whole].reshape(-1, pool, self.columns).sum(axis=1, dtype=kind)]
        bands += [cells[whole:].sum(axis=0, keepdims=True, dtype=kind)] * (whole < self.rows)
        return np.add.reduceat(np.vstack(bands).astype(float), range(0, self.columns, pool), axis=1)


class _Same:
    """Lets an array that never changes be the key of a cache."""

    def __init__(self, array: Floats) -> None:
        self.array = array

    def __hash__(self) -> int:
        return id(self.array)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, _Same) and other.array is self.array


@lru_cache(maxsize=2)
def _means(window: _Window, numbers: _Same) -> Floats:
    known = numbers.array == numbers.array
    count = window.sums(known)
    return window.sums(np.where(known, numbers.array, 0)) / np.where(count, count, np.nan)


@lru_cache(maxsize=2)
def _terrain(window: _Window) -> tuple[Mask, Mask, Mask]:
    """The pixels that are mostly wall, those mostly forbidden, and those with any goal."""
    kinds = window.problem.kinds
    most = 0.6 * window.sums(np.ones(len(kinds), bool))
    walls, forbidden, goals = (window.sums(kinds == kind) for kind in (Kind.WALL, Kind.FORBIDDEN, Kind.GOAL))
    return walls >= most, forbidden >= most, goals > 0


def _line(palette: Palette, two_sided: bool, pairs: list[int]) -> Line:
    line = []
    for pair, run in groupby(pairs):
        character, style = _character(palette, two_sided, pair)
        line.append(Segment(character * len(list(run)), style))
    return line


@cache
def _character(palette: Palette, two_sided: bool, pair: int) -> tuple[str, Style]:
    upper, lower = divmod(pair, 64)
    if not palette.has_colour:
        pixel = upper if lower == NOTHING else max(upper, lower)
        return SPECIAL[pixel - LEVELS][1] if pixel >= LEVELS else SHADES[
            pixel * len(SHADES) // LEVELS
        ], palette()
    ramp = palette.two_sided if two_sided else palette.heat
    fills = [
        ramp[pixel] if pixel < LEVELS else palette.pixel(SPECIAL[pixel - LEVELS][0])
        for pixel in (upper, lower)
    ]
    if upper == lower:
        return " ", fills[0]
    if upper == NOTHING:
        return "▄", Style(color=fills[1].bgcolor, bgcolor=fills[0].bgcolor)
    return "▀", Style(color=fills[0].bgcolor, bgcolor=fills[1].bgcolor)
