"""A surface that panes draw lines on. Text is never parsed as markup."""

from collections.abc import Callable, Iterable, Sequence
from functools import cache, lru_cache
from operator import itemgetter

from rich.cells import cell_len, set_cell_size
from rich.console import Console
from rich.segment import Segment
from rich.text import Text
from textual.geometry import Region

from dptui.errors import printable
from dptui.tui.palette import Palette

Line = list[Segment]
Click = Callable[[int, int], object]  # given x and y within its region


class Page:
    def __init__(self, width: int, height: int, palette: Palette) -> None:
        self.region, self.palette = Region(0, 0, width, height), palette
        self._pieces: list[list[tuple[int, int, Line]]] = [[] for _ in range(height)]
        self._clicks: list[tuple[Region, Click]] = []

    def put(self, region: Region, lines: Iterable[Line]) -> None:
        """Lines are cut to the region. Regions must not overlap."""
        region = region.intersection(self.region)
        for y, line in zip(range(region.y, region.bottom), lines, strict=False):
            self._pieces[y].append((region.x, region.width, line))

    def on_click(self, region: Region, click: Click) -> None:
        self._clicks.append((region, click))

    def click(self, x: int, y: int) -> None:
        for region, click in reversed(self._clicks):
            if region.contains(x, y):
                click(x - region.x, y - region.y)
                return

    def lines(self) -> list[Line]:
        blank, lines = self.palette(), []
        for pieces in self._pieces:
            line, x = [], 0
            for start, width, piece in sorted(pieces, key=itemgetter(0)):
                if start > x:
                    line.append(Segment(" " * (start - x), blank))
                if start >= x:
                    line += Segment.adjust_line_length(piece, width, blank)
                    x = start + width
            lines.append([*line, Segment(" " * (self.region.width - x), blank)])
        return lines

    def text(self, text: str, *roles: str) -> Segment:
        return Segment(printable(text).replace("\n", " "), self.palette(*roles))

    def wrap(self, text: str, width: int, *roles: str) -> list[Line]:
        return [[self.text(line, *roles)] for line in _wrapped(text, max(1, width))]

    def wrap_styled(self, lines: Iterable[Text], width: int) -> list[Line]:
        """Rich text. A line that wraps keeps its indent."""
        console, wrapped = _console(), []
        for line in lines:
            indent = min(len(line.plain) - len(line.plain.lstrip(" ")), width // 2)
            for part in line[indent:].wrap(console, max(1, width - indent)):
                spans = Segment.apply_style(
                    part.render(console), self.palette() + console.get_style(line.style or "none")
                )
                wrapped.append(
                    [self.text(" " * indent), *(Segment(printable(text), style) for text, style, _ in spans)]
                )
        return wrapped

    def flow(self, items: Sequence[Line], width: int, gap: str = "  ") -> list[Line]:
        """Items side by side, on as many lines as they need."""
        lines: list[Line] = []
        for item in items:
            if lines and length(lines[-1]) + len(gap) + length(item) <= width:
                lines[-1] += [self.text(gap), *item]
            else:
                lines.append(list(item))
        return lines


def length(line: Line) -> int:
    return Segment.get_line_length(line)


def fit(text: str, width: int) -> str:
    """Cut with an ellipsis if it is too wide."""
    return text if cell_len(text) <= width else set_cell_size(text, max(0, width - 1)) + "…" * (width > 0)


def padded(text: str, width: int) -> str:
    return set_cell_size(fit(text, width), max(0, width))


def in_view(first: int, wanted: int, shown: int, total: int) -> int:
    """The first item to show: the least scrolling that keeps `wanted` in sight."""
    return max(0, min(max(first, wanted - shown + 1), wanted, total - shown))


@cache
def _console() -> Console:
    return Console(color_system=None, legacy_windows=False, _environ={})


@lru_cache(maxsize=256)
def _wrapped(text: str, width: int) -> list[str]:
    return [line.plain.rstrip() for line in Text(text[:20_000]).wrap(_console(), width)]
