"""Shares out the screen. Everything fits at 80×24, and the charts and the side panel give way below that."""

from dataclasses import dataclass

from textual.geometry import Region, Size

from dptui.tui.modes.base import Extent
from dptui.tui.scene import Scene

SIDE_BY_SIDE = 64  # columns needed for a picture and a panel
MOST_SPEECH = 6


@dataclass(frozen=True)
class Layout:
    size: Size
    scene: Scene
    panel: Extent  # of the mode that has one
    speech_lines: int
    is_news: bool  # the speech is more than narration, so it gets the rows that it needs

    @property
    def body(self) -> Region:
        """Between the title and the speech."""
        return Region(0, 1, self.size.width, max(0, self.size.height - 2 - self._speech_rows))

    @property
    def speech(self) -> Region:
        return Region(1, self.body.bottom, self.size.width - 1, self._speech_rows)

    @property
    def residuals(self) -> Region:
        width = self.size.width - 2 - self._history_width - 2 * bool(self._history_width)
        return Region(1, self.body.bottom - self._chart_rows, width, self._chart_rows)

    @property
    def value_history(self) -> Region:
        width = self._history_width
        return Region(self.size.width - 1 - width, self.residuals.y, width, self._chart_rows)

    @property
    def picture(self) -> Region:
        """Below the status line, with a blank row above and below where there is room."""
        above, below = 1 + (self.size.height >= 30), self._chart_rows + (self._chart_rows > 3)
        return self.body.shrink((above, self._side_width + bool(self._side_width), below, 0))

    @property
    def side(self) -> Region:
        margin = self.size.width >= 100 or self.panel is not None
        width = max(0, self._side_width - margin)
        return Region(self.size.width - self._side_width, self.picture.y, width, self.picture.height)

    @property
    def _narration_rows(self) -> int:
        if self.panel in ("tall", "full"):
            return 0
        return 1 if self.size.height < 20 else 3 if self.size.width < 120 else 2

    @property
    def _introduces(self) -> bool:
        """At the start there is nothing to chart, so a long introduction takes the charts' rows."""
        return self.scene.frame.step.number == 0 and self.speech_lines > self._narration_rows

    @property
    def _speech_rows(self) -> int:
        rows = self._narration_rows + self._rows_for_charts * self._introduces
        return min(
            max(rows, min(self.speech_lines, MOST_SPEECH) * self.is_news), max(0, self.size.height - 2) // 2
        )

    @property
    def _chart_rows(self) -> int:
        return 0 if self._introduces else self._rows_for_charts

    @property
    def _rows_for_charts(self) -> int:
        height, problem = self.size.height, self.scene.problem
        if self.panel in ("tall", "full") or height < 20 or (height < 30 and self._shows_compasses):
            return 0
        if problem.picture == "grid" and 2 * problem.layout.shape[1] == height - 10:
            return 2  # with one line more, the whole grid fits
        return 3 if height < 32 else 5 if height < 44 else 7

    @property
    def _shows_compasses(self) -> bool:
        return self.scene.look.view == "q values" and self.scene.problem.picture == "grid"

    @property
    def _history_width(self) -> int:
        return min(55, (self.size.width - 2) // 3) if self.size.width >= SIDE_BY_SIDE + 2 else 0

    @property
    def _side_width(self) -> int:
        width, problem, inspecting = self.size.width, self.scene.problem, self.scene.look.inspector
        if width < SIDE_BY_SIDE:  # one or the other, and tab swaps them
            return width - 1 if self.panel or not inspecting else 0
        if self.panel == "tall":
            return min(76, max(width * 2 // 5, min(width // 2, width - 41)))
        if not self.panel and (not inspecting or (self._shows_compasses and width < 120)):
            return 0
        is_wide = problem.picture == "curve" or problem.layout.shape[2] >= 8
        return min(56, max(27 if is_wide and not self.panel else 32, width // 3))
