"""Choosing a scenario or a lesson, with a preview of each."""

import os
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from time import monotonic

from textual.geometry import Region

from dptui.errors import InputError
from dptui.scenario.changes import Changes
from dptui.scenario.loading import load, shelf
from dptui.tui.host import Command, Host, View
from dptui.tui.modes.base import SCROLLS, Chooser, Entry
from dptui.tui.page import Page
from dptui.tui.panes.bars import draw_hints, draw_title
from dptui.tui.panes.picture import draw_picture
from dptui.tui.runner import Errand
from dptui.tui.scene import Look, scene_of
from dptui.tui.tutor_view import TutorView
from dptui.tutor.frame import Frame
from dptui.tutor.lesson import Lesson, bundled_lessons
from dptui.tutor.narration import phase
from dptui.tutor.progress import Progress
from dptui.tutor.stepper import END, Stepper

PREVIEW_SECONDS = 0.5
MOST_FILES = 50


@dataclass(frozen=True)
class Item:
    group: str
    name: str
    words: str  # what a search looks through
    lesson: Lesson | None = field(default=None, compare=False)


class Picker:
    def __init__(
        self,
        host: Host,
        decimals: int | None = None,
        previous: View | None = None,
        changes: Changes | None = None,
        lessons: Progress | None = None,
    ) -> None:
        """Given `lessons`, it opens on them, at the first one not yet done."""
        self._host, self._decimals, self._previous, self._changes = host, decimals, previous, changes
        self._progress, self._on_lessons = lessons or Progress(), lessons is not None
        self._scenarios = [
            *(Item("In this folder", name, name) for name in _files_here()),
            *(
                Item(book, each.origin.name, f"{each.origin.name} {each.title} {each.spec.source}")
                for book, books in shelf().items()
                for each in books
            ),
        ]
        self._lessons = [
            Item("Lessons", each.script.title, each.script.title, each) for each in bundled_lessons()
        ]
        self._search, self._chooser = Entry(), Chooser()
        self._chosen = 0 if not lessons else self._next_lesson()
        self._previews: dict[Item, tuple[Frame, Look] | InputError] = {}
        self._errand: Errand | None = None
        self._trouble = ""

    def _next_lesson(self) -> int:
        waiting = (
            number
            for number, item in enumerate(self._lessons)
            if item.lesson and not self._progress[item.lesson.name].done
        )
        return next(waiting, 0)

    @property
    def _items(self) -> list[Item]:
        typed = self._search.text.strip()
        items = self._lessons if self._on_lessons else self._scenarios
        found = [
            item for item in items if all(word in item.words.casefold() for word in typed.casefold().split())
        ]
        path = os.path.expanduser(typed.strip("\"'"))
        if (
            typed
            and not self._on_lessons
            and os.path.isfile(path)
            and all(item.name != path for item in found)
        ):
            found.insert(0, Item("File", path, path))
        return found

    def press(self, key: str) -> None:
        items, searching, self._trouble = self._items, bool(self._search.text), ""
        if key == "enter" and items:
            self._open(items[min(self._chosen, len(items) - 1)])
        elif key in ("tab", "shift+tab", "left", "right"):
            self._on_lessons, self._search = not self._on_lessons, Entry()
            self._chosen = self._next_lesson() if self._on_lessons else 0
        elif key == "escape" and searching:
            self._search, self._chosen = Entry(), 0
        elif key == "escape" and self._previous:
            self._host.show(self._previous)
        elif key == "ctrl+c" or (key == "q" and not searching):
            self._host.quit()
        elif key in SCROLLS and not (searching and len(key) == 1):
            self._chosen = max(0, min(len(items) - 1, self._chosen + SCROLLS[key]))
        elif self._search.press(key):
            self._chosen = 0

    def paste(self, text: str) -> None:
        self._search.add(text)

    def commands(self) -> Iterator[Command]:
        for item in self._scenarios + self._lessons:
            yield item.name, item.group, partial(self._open, item)

    def leave(self) -> None:
        if self._previous:
            self._previous.leave()

    def _open(self, item: Item) -> None:
        from dptui.tui.modes.lesson import lesson_view

        try:
            if item.lesson:
                view = lesson_view(self._host, item.lesson, self._progress)
            else:
                view = TutorView(self._host, load(item.name, self._changes), self._decimals)
        except InputError as error:
            self._trouble = str(error)
            return
        self.leave()
        self._host.show(view)

    def draw(self, page: Page) -> None:
        (width, height), items = page.region.size, self._items
        draw_title(
            page, Region(0, 0, width, 1), "dptui: dynamic programming, one sweep at a time", None, self.press
        )
        other = "scenarios" if self._on_lessons else "lessons"
        hints = [
            ("↑↓", "choose"),
            ("enter", "open"),
            ("tab", other),
            ("type", "to search"),
            *[("esc", "back")] * bool(self._previous),
            ("q", "quit"),
        ]
        draw_hints(page, Region(0, height - 1, width, 1), hints, self.press)
        side = width if width < 60 else 38 if self._on_lessons else 27
        tabs = [
            page.text(" Scenarios ", "dim" if self._on_lessons else "chosen"),
            page.text(" Lessons ", "chosen" if self._on_lessons else "dim"),
        ]
        page.put(
            Region(0, 1, side, 1), [self._search.line(page, " Find: ", side) if self._search.text else tabs]
        )
        page.on_click(Region(0 if self._on_lessons else 11, 1, 10, 1), lambda x, y: self.press("tab"))
        self._chosen = max(0, min(self._chosen, len(items) - 1))
        self._draw_list(page, Region(0, 2, side, max(0, height - 3)), items)
        if items and side < width:
            self._draw_preview(
                page, Region(side + 1, 1, width - side - 2, max(0, height - 2)), items[self._chosen]
            )

    def _draw_list(self, page: Page, region: Region, items: list[Item]) -> None:
        rows: list[tuple[str, str, str]] = []
        numbers: list[int | None] = []
        for number, item in enumerate(items):
            if not item.lesson and (number == 0 or items[number - 1].group != item.group):
                rows, numbers = [*rows, (item.group, "", "accent")], [*numbers, None]
            record = item.lesson and self._progress[item.lesson.name]
            label = f"{self._lessons.index(item) + 1:>2} {item.name}" if item.lesson else f" {item.name}"
            rows.append((label, "" if not record else "✓" if record.done else "…" * bool(record.page), ""))
            numbers.append(number)
        if not items:
            page.put(region, page.wrap(" Nothing matches. esc clears.", region.width, "dim"))
            return

        def click(row: int) -> None:
            if (number := numbers[row]) == self._chosen:
                self.press("enter")
            elif number is not None:
                self._chosen = number

        self._chooser.index = numbers.index(self._chosen)
        self._chooser.draw(page, region, rows, click, context=1)

    def _draw_preview(self, page: Page, region: Region, item: Item) -> None:
        preview = self._previews.get(item)
        if preview is None and not (self._errand and self._errand.running):
            self._errand = Errand(
                self._host, lambda _: self._preview(item), lambda done: self._previews.update({item: done})
            )
        if self._trouble or not isinstance(preview, tuple):
            page.put(region, page.wrap(self._trouble or str(preview or ""), region.width, "bad"))
            return
        frame, look = preview
        spec, script = frame.scenario.spec, item.lesson and item.lesson.script
        lines = page.wrap(script.title if script else frame.scenario.title, region.width, "title")
        lines += page.wrap(
            " ".join((script.summary if script else spec.about).split()), min(region.width, 90)
        )
        lines += page.wrap(self._progress.trouble, region.width, "bad") * bool(
            script and self._progress.trouble
        )
        lines += page.wrap(spec.source, region.width, "dim") * (region.height > 30)
        lines = lines[: region.height // 2]
        page.put(Region(*region.offset, region.width, len(lines)), lines)
        scene = scene_of(frame, look)
        scene.changed, scene.reads, scene.plain_legend = scene.changed & False, frozenset(), True
        scene.caption = " · ".join(filter(None, [f"sweep {frame.sweep}", phase(frame)]))
        draw_picture(page, region.shrink((len(lines) + 1, 0, 0, 0)), scene, lambda state: None)

    def _preview(self, item: Item) -> tuple[Frame, Look]:
        """As far as the run gets in a moment."""
        scenario = (
            item.lesson.scenario(item.lesson.script.page[0])
            if item.lesson
            else load(item.name, self._changes)
        )
        stepper, deadline = Stepper(scenario), monotonic() + PREVIEW_SECONDS
        for _ in stepper.seek(END):
            if monotonic() > deadline:
                break
        frame = stepper.frame()
        frame.prepare(arrows=True)
        return frame, Look(scenario.problem.start, decimals=self._decimals)


def _files_here() -> list[str]:
    with suppress(OSError):
        return sorted(
            path.name for path in Path().glob("*.toml") if path.name != "pyproject.toml" and path.is_file()
        )[:MOST_FILES]
    return []
