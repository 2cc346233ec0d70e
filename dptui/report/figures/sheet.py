"""A page measured in inches from its top left, which grows to hold whatever is drawn on it."""

import io
import textwrap
import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from matplotlib import font_manager, style
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from dptui.engine.settings import ALGORITHM_NAMES
from dptui.engine.step import Step
from dptui.files import write_atomically
from dptui.numerals import short
from dptui.scenario.changes import as_text
from dptui.scenario.scenario import Scenario
from dptui.tutor.outcome import effort, ending_sentence, mistake_warnings

INK, MUTED, FAINT, ALARM = "#1b1f24", "#57606a", "#c9d1d9", "#c62828"
# Okabe and Ito's colours, which stay apart for colour-blind readers.
LINES = ("#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000", "#999999")
CJK_FONTS = ("Noto Sans CJK SC", "Microsoft YaHei", "PingFang SC", "Hiragino Sans GB", "WenQuanYi Zen Hei")
STYLE: dict[Any, Any] = {
    "text.parse_math": False,
    "font.size": 9,
    "axes.titlesize": 9.5,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.edgecolor": MUTED,
    "axes.axisbelow": True,
    "axes.formatter.useoffset": False,
    "xtick.color": MUTED,
    "ytick.color": MUTED,
    "grid.color": "#eaeef2",
    "legend.frameon": False,
    "pdf.fonttype": 42,
    "svg.hashsalt": "dptui",
    "agg.path.chunksize": 10_000,
}
UNDATED: dict[str, Any] = {"png": {}, "pdf": {"CreationDate": None}, "svg": {"Date": None}}
CHARACTERS_PER_INCH = 14.5  # at 9 points

Line = tuple[str, str]  # text and colour


class Sheet:
    def __init__(
        self, figure: Figure, left: float = 0, top: float = 0, within: "Sheet | None" = None
    ) -> None:
        self.figure, self._left, self._top, self._within = figure, left, top, within
        self.width = self.height = 0.0

    def part(self, left: float, top: float) -> "Sheet":
        return Sheet(self.figure, left, top, self)

    def _place(self, left: float, bottom: float, width: float = 0) -> tuple[float, float]:
        """In the figure's own units: it is one inch square, and is cropped to its content when saved."""
        self.width, self.height = max(self.width, left + width), max(self.height, bottom)
        left, bottom = left + self._left, bottom + self._top
        return self._within._place(left, bottom, width) if self._within else (left, -bottom)

    def axes(self, left: float, top: float, width: float, height: float) -> Axes:
        return self.figure.add_axes((*self._place(left, top + height, width), width, height))

    def heading(self, title: str, lines: Sequence[Line], size: float = 12, clearance: float = 0.3) -> None:
        """Above what has been drawn so far, and no wider."""
        columns = int(max(self.width, 3.2) * CHARACTERS_PER_INCH)
        rows = [(row, INK, size, "bold") for row in _wrapped(title, int(columns * 8 / size), 2)]
        rows += [(row, colour, 9, "normal") for text, colour in lines for row in _wrapped(text, columns, 4)]
        rise = clearance
        for text, colour, points, weight in reversed(rows):
            rise += 0.03 * (weight == "bold")
            self.figure.text(*self._place(0, -rise), text, color=colour, size=points, weight=weight)
            rise += points / 72 * 1.35


def _wrapped(text: str, columns: int, most: int) -> list[str]:
    return textwrap.wrap(text[:1000], columns, max_lines=most, placeholder=" …", break_on_hyphens=False)


@contextmanager
def saved_to(path: Path, kind: str) -> Iterator[Sheet]:
    installed = font_manager.get_font_names()
    fonts = {"font.family": ["DejaVu Sans", *(name for name in CJK_FONTS if name in installed)]}
    with style.context(["default", STYLE | fonts]), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing")
        figure, data = Figure((1, 1)), io.BytesIO()
        yield Sheet(figure)
        figure.savefig(
            data, format=kind, dpi=200, bbox_inches="tight", pad_inches=0.15, metadata=UNDATED[kind]
        )
    write_atomically(path, data.getvalue())


def clipped(text: str, most: int = 24) -> str:
    return text if len(text) <= most else text[: most - 1] + "…"


def changes_text(changes: dict[str, Any]) -> str:
    return ", ".join(
        f"{key.removeprefix('solver.')} = {clipped(as_text(value))}" for key, value in changes.items()
    )


def setting_lines(scenario: Scenario, leaving_out: Sequence[str] = ()) -> list[Line]:
    """What was run, with every change made to the file."""
    spec = scenario.spec
    facts = {
        "solver.algorithm": ALGORITHM_NAMES[spec.solver.algorithm],
        "gamma": f"γ = {short(spec.gamma, 15)}",
        "solver.update": spec.solver.update,
    }
    named = {*facts, *leaving_out, "solver.mistakes"}
    changed = changes_text({key: value for key, value in scenario.changes.items() if key not in named})
    said = [fact for key, fact in facts.items() if key not in leaving_out] + [changed] * bool(changed)
    return [(", ".join(said), MUTED), *((warning, ALARM) for warning in mistake_warnings(scenario))]


def status_line(scenario: Scenario, step: Step) -> Line:
    if step.ending is None or step.ending.cause == "asked":
        return f"After {effort(step)}: not converged yet.", ALARM
    return ending_sentence(scenario, step), MUTED if step.ending.status == "converged" else ALARM
