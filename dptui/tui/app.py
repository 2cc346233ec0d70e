"""The Textual app: one canvas that shows the current view and passes it the user's input."""

import asyncio
import os
import signal
from collections.abc import Callable, Coroutine, Iterable, Sequence
from contextlib import suppress
from functools import partial
from typing import Any, ClassVar

from rich.segment import Segment
from textual import events
from textual.app import App, ComposeResult, SystemCommand
from textual.binding import Binding, BindingType
from textual.color import Color
from textual.filter import LineFilter
from textual.geometry import Region
from textual.screen import Screen
from textual.strip import Strip
from textual.widget import Widget

from dptui.glyphs import to_ascii
from dptui.tui.host import Host, View
from dptui.tui.page import Line, Page
from dptui.tui.palette import Theme, palette

THEMES: dict[Theme, str] = {
    "dark": "textual-dark",
    "light": "textual-light",
    "ansi": "ansi-dark",
    "mono": "ansi-dark",
}
# The endings of TERM that mean 16 colours at most.
FEW_COLOURS = ("xterm", "linux", "screen", "vt100", "vt220", "ansi", "color", "16color", "rxvt")


class Ascii(LineFilter):
    def apply(self, segments: list[Segment], background: Color) -> list[Segment]:
        return [Segment(to_ascii(text), style) for text, style, _ in segments]


class Canvas(Widget, can_focus=True):
    DEFAULT_CSS = "Canvas { width: 100%; height: 100%; }"
    ALLOW_SELECT = False

    def __init__(self, tutor: "Tutor") -> None:
        super().__init__()
        self._tutor = tutor
        self._page: Page | None = None
        self._lines: list[Line] = []
        self._stale = False

    def redraw(self) -> None:
        """Once the input so far is handled, so that a burst of keys costs one drawing."""
        if not self._stale:
            self._stale = True
            self.call_later(self._draw)

    def _draw(self) -> None:
        self._stale, old = False, self._lines
        self._paint()
        changed = [y for y, line in enumerate(self._lines) if y >= len(old) or line != old[y]]
        if changed:
            self.refresh(*(Region(0, y, self.size.width, 1) for y in changed))

    def _paint(self) -> None:
        self._page = Page(*self.size, palette(self._tutor.look))
        self._tutor.view.draw(self._page)
        self._lines = self._page.lines()

    def render_line(self, y: int) -> Strip:
        if self._page is None or self._page.region.size != self.size:
            self._paint()
        return Strip(self._lines[y] if y < len(self._lines) else [], self.size.width)

    def press(self, key: str) -> None:
        self._tutor.view.press(key)
        self.redraw()

    def on_key(self, event: events.Key) -> None:
        event.stop()
        event.prevent_default()
        self.press(
            event.character if event.character and event.is_printable and event.key != "space" else event.key
        )

    def on_paste(self, event: events.Paste) -> None:
        event.stop()
        self._tutor.view.paste(event.text.replace("\r\n", "\n").replace("\r", "\n"))
        self.redraw()

    def on_mouse_down(self, event: events.MouseDown) -> None:
        if self._stale:
            self._draw()  # the targets must be those of the present state
        if self._page:
            self._page.click(event.x, event.y)
            self.redraw()

    def on_mouse_scroll_down(self, event: events.MouseScrollDown) -> None:
        self.press("Z" if event.ctrl else "right" if event.shift else "down")

    def on_mouse_scroll_up(self, event: events.MouseScrollUp) -> None:
        self.press("z" if event.ctrl else "left" if event.shift else "up")


class Tutor(App[None]):
    TITLE = "dptui"
    BINDINGS: ClassVar[list[BindingType]] = [Binding("ctrl+c,ctrl+q", "interrupt", show=False, priority=True)]

    def __init__(
        self, opening: Callable[[Host], View], theme: Theme = "dark", ascii_only: bool = False
    ) -> None:
        few_colours = (
            not os.environ.get("COLORTERM")
            and os.environ.get("TERM", "256").rpartition("-")[2] in FEW_COLOURS
        )
        self.look: Theme = "mono" if "NO_COLOR" in os.environ else "ansi" if few_colours else theme
        super().__init__(ansi_color=self.look in ("mono", "ansi"))
        self.theme = THEMES[self.look]
        self._opening, self._ascii = opening, [Ascii()] * ascii_only
        self._canvas = Canvas(self)

    def compose(self) -> ComposeResult:
        self.view = self._opening(self)
        yield self._canvas

    def on_mount(self) -> None:
        for number in (signal.SIGTERM, signal.SIGINT):
            with suppress(RuntimeError):  # Windows has no signal handlers in its event loop, nor has a thread
                asyncio.get_running_loop().add_signal_handler(number, self.exit, None, 128 + number)

    def get_line_filters(self) -> Sequence[LineFilter]:
        return [*super().get_line_filters(), *self._ascii]

    def get_system_commands(self, screen: Screen[Any]) -> Iterable[SystemCommand]:
        def run(do: Callable[[], object]) -> None:
            do()
            self.redraw()

        return [SystemCommand(title, help, partial(run, do)) for title, help, do in self.view.commands()]

    def action_interrupt(self) -> None:
        while len(self.screen_stack) > 1:
            self.pop_screen()
        self._canvas.press("ctrl+c")

    def redraw(self) -> None:
        self._canvas.redraw()

    def show(self, view: View) -> None:
        self.view = view
        self.redraw()

    def later(self, seconds: float, callback: Callable[[], object]) -> None:
        self._canvas.set_timer(seconds, callback)

    def spawn(self, work: Coroutine[Any, Any, None]) -> None:
        self.run_worker(work)

    def switch_theme(self) -> None:
        if self.look in ("dark", "light"):
            self.look = "light" if self.look == "dark" else "dark"
            self.theme = THEMES[self.look]

    def quit(self) -> None:
        self.view.leave()
        self.exit()
