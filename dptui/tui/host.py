"""What a view and the app that shows it need from each other."""

from collections.abc import Callable, Coroutine, Iterable
from typing import Any, Protocol

from dptui.tui.page import Page

Command = tuple[str, str, Callable[[], object]]  # for the palette: title, help, what to do


class View(Protocol):
    def draw(self, page: Page) -> None: ...

    def press(self, key: str) -> None:
        """A printable character, or Textual's name for any other key."""

    def paste(self, text: str) -> None: ...

    def commands(self) -> Iterable[Command]: ...

    def leave(self) -> None:
        """Stop all timers and work."""


class Host(Protocol):
    view: View

    def redraw(self) -> None: ...

    def show(self, view: View) -> None: ...

    def later(self, seconds: float, callback: Callable[[], object]) -> None: ...

    def spawn(self, work: Coroutine[Any, Any, None]) -> None: ...

    def switch_theme(self) -> None: ...

    def quit(self) -> None: ...
