"""A mode, and the three plain ones: a line to type, a list to choose from, and a text to read."""

from collections.abc import Callable, Sequence
from typing import TYPE_CHECKING, Literal

from rich.cells import cell_len
from textual.geometry import Region

from dptui.errors import InputError
from dptui.tui.page import Line, Page, fit, in_view, padded
from dptui.tui.panes.bars import Hint
from dptui.tui.scene import Scene

if TYPE_CHECKING:
    from dptui.tui.session import Session

# A mode's panel takes the inspector's place; that and the charts' height; the whole screen; or nothing.
Extent = Literal["side", "tall", "full"] | None

LONGEST_ENTRY = 5000
SCROLLS = {
    "up": -1,
    "k": -1,
    "down": 1,
    "j": 1,
    "pageup": -10,
    "pagedown": 10,
    "home": -(10**9),
    "end": 10**9,
}


class Mode:
    extent: Extent = "side"
    passes: tuple[str, ...] = ("Step", "Look", "Explore", "App")  # the groups of actions that still work

    def __init__(self, session: "Session") -> None:
        self.session = session

    def press(self, key: str) -> bool:
        """True if the key was the mode's."""
        return False

    def allows(self, group: str, key: str) -> bool:
        return group in self.passes or key in ("q", "?")

    def paste(self, text: str) -> bool:
        return False

    def click(self, state: int) -> bool:
        return False

    def hints(self) -> Sequence[Hint]:
        return [("esc", "close")]

    def draw(self, page: Page, region: Region) -> None:
        """Fill the panel."""

    def speech(self, page: Page, width: int) -> list[Line] | None:
        """Lines to take the narration's place."""
        return None

    def decorate(self, scene: Scene) -> None:
        """Alter the picture."""

    def opened(self) -> None:
        """Start whatever the mode sets going."""

    def closed(self) -> None:
        """Stop it again."""


class Entry:
    """One line of typed text."""

    def __init__(self, text: str = "") -> None:
        self.text, self._suggested = text, bool(text)

    def press(self, key: str) -> bool:
        if key == "backspace":
            self.text = self.text[:-1]
        elif key == "ctrl+u":
            self.text = ""
        elif len(key) == 1 or key == "space":
            self.add(" " if key == "space" else key)
        elif key not in ("right", "end"):
            return False
        self._suggested = False
        return True

    def add(self, text: str) -> None:
        """Typing replaces a suggested text."""
        self.text = (("" if self._suggested else self.text) + text.strip("\n").replace("\n", "  "))[
            :LONGEST_ENTRY
        ]
        self._suggested = False

    def line(self, page: Page, label: str, width: int) -> Line:
        shown = self.text[-width:]
        while shown and cell_len(label + shown) + 1 > width:
            shown = shown[1:]
        return [
            page.text(label, "key"),
            page.text(shown, "selected" * self._suggested),
            page.text(" ", "chosen"),
        ]


class Prompt(Mode):
    extent, passes = None, ()

    def __init__(
        self, session: "Session", label: str, accept: Callable[[str], object], text: str = "", help: str = ""
    ) -> None:
        """`accept` may raise `InputError`, which leaves the prompt open."""
        super().__init__(session)
        self._label, self._accept, self._help, self._entry = label, accept, help, Entry(text)

    def press(self, key: str) -> bool:
        if key != "enter":
            return self._entry.press(key)
        self.session.close(self)
        try:
            self._accept(self._entry.text.strip())
        except InputError as error:
            self.session.open(self, on_top=True)
            self.session.say(str(error), bad=True)
        return True

    def paste(self, text: str) -> bool:
        self._entry.add(text)
        return True

    def hints(self) -> Sequence[Hint]:
        return [("enter", "accept"), ("ctrl+u", "clear"), ("esc", "cancel")]

    def speech(self, page: Page, width: int) -> list[Line]:
        help = page.wrap(self._help, width, "dim")[:2] if self._help and not self.session.message else []
        return [*help, self._entry.line(page, f"{self._label}: ", width)]


class Confirm(Mode):
    extent, passes = None, ()

    def __init__(
        self, session: "Session", question: str, answers: dict[str, tuple[str, Callable[[], object]]]
    ) -> None:
        """`answers` gives each key its words and its effect. An answer with no words is not shown."""
        super().__init__(session)
        self._question, self._answers = question, answers

    def press(self, key: str) -> bool:
        if key in self._answers:
            self.session.close(self)
            self._answers[key][1]()
        return key in self._answers or key not in ("escape", "ctrl+c")

    def paste(self, text: str) -> bool:
        return True

    def hints(self) -> Sequence[Hint]:
        return [*((key, words) for key, (words, _) in self._answers.items() if words), ("esc", "cancel")]

    def speech(self, page: Page, width: int) -> list[Line]:
        return page.wrap(self._question, width, "changed")


class Chooser:
    """A cursor in a list that scrolls."""

    def __init__(self) -> None:
        self.index = self._top = 0

    def press(self, key: str, count: int) -> bool:
        if key in SCROLLS:
            self.index = max(0, min(count - 1, self.index + SCROLLS[key]))
        return key in SCROLLS

    def draw(
        self,
        page: Page,
        region: Region,
        rows: Sequence[tuple[str, str, str]],
        click: Callable[[int], object],
        context: int = 0,
    ) -> None:
        """Each row is (left text, right text, role). `context` rows above the cursor stay in sight."""
        self.index = max(0, min(self.index, len(rows) - 1))
        self._top = top = in_view(
            min(self._top, self.index - context), self.index, max(1, region.height), len(rows)
        )
        lines = []
        for index, (left, right, role) in enumerate(rows[top : top + region.height], top):
            right = fit(right, max(region.width // 2, region.width - cell_len(left) - 3))
            more = (
                "▲" if index == top > 0 else "▼" if index == top + region.height - 1 < len(rows) - 1 else " "
            )
            text = padded(left, region.width - cell_len(right) - 2) + " " + right
            lead = page.text("▸", "chosen") if index == self.index else page.text(more, "dim")
            lines.append([lead, page.text(text, "chosen" if index == self.index else role)])
        page.put(region, lines)
        page.on_click(Region(*region.offset, region.width, len(lines)), lambda x, y: click(top + y))

    def picking(self, choose: Callable[[], object]) -> Callable[[int], object]:
        """A click moves the cursor, and a second one chooses."""
        return lambda row: choose() if row == self.index else setattr(self, "index", row)


class Menu(Mode):
    extent, passes = "tall", ()

    def __init__(
        self, session: "Session", title: str, items: Sequence[tuple[str, str, Callable[[], object]]]
    ) -> None:
        """Each item is (label, help, effect)."""
        super().__init__(session)
        self._title, self._items, self._chooser = title, items, Chooser()

    def press(self, key: str) -> bool:
        if key == "enter":
            self.session.close(self)
            self._items[self._chooser.index][2]()
        return key == "enter" or self._chooser.press(key, len(self._items))

    def hints(self) -> Sequence[Hint]:
        return [("↑↓", "choose"), ("enter", "go"), ("esc", "close")]

    def draw(self, page: Page, region: Region) -> None:
        page.put(Region(*region.offset, region.width, 1), [[page.text(self._title, "title")]])
        rows = [(label, "", "") for label, _, _ in self._items]
        self._chooser.draw(
            page, region.shrink((1, 0, 0, 0)), rows, self._chooser.picking(lambda: self.press("enter"))
        )

    def speech(self, page: Page, width: int) -> list[Line]:
        return (page.wrap(self._items[self._chooser.index][1], width) + [[]] * 3)[:3]


class Scroller:
    """Shows as much of a text as fits."""

    def __init__(self) -> None:
        self.top = 0

    def press(self, key: str) -> bool:
        self.top = max(0, self.top + SCROLLS.get(key, 0))
        return key in SCROLLS

    def draw(self, page: Page, region: Region, lines: list[Line], key: str = "↓") -> None:
        self.top = max(0, min(self.top, len(lines) - region.height))
        shown = lines[self.top : self.top + region.height]
        if shown and (below := len(lines) - self.top - region.height) > 0:
            shown[-1] = [page.text(f"{key} for {below + 1} more lines", "key")]
        page.put(region, shown)


class Reader(Mode):
    extent, passes = "full", ()

    def __init__(self, session: "Session", write: Callable[[Page, int], list[Line]]) -> None:
        """`write` gives the lines for a width."""
        super().__init__(session)
        self._write, self._scroller = write, Scroller()

    def press(self, key: str) -> bool:
        if key in ("enter", "q", "?"):
            self.session.close(self)
            return True
        return self._scroller.press("pagedown" if key == "space" else key)

    def hints(self) -> Sequence[Hint]:
        return [("↑↓", "scroll"), ("esc", "close")]

    def draw(self, page: Page, region: Region) -> None:
        self._scroller.draw(page, region, self._write(page, region.width))
