"""Changing gamma, rewards and conventions, and watching the run change with them."""

from collections.abc import Sequence
from functools import partial

from textual.geometry import Region

from dptui.scenario.changes import as_text, resolve
from dptui.scenario.toml_text import parse_value
from dptui.tui.modes.base import Chooser, Mode, Prompt
from dptui.tui.page import Line, Page, fit
from dptui.tui.panes.bars import Hint
from dptui.tui.session import Session
from dptui.tutor.dials import adjustable, turned, value_of

TURNS = {"left": -1, "h": -1, "right": 1, "l": 1}


def begin(session: Session) -> None:
    session.open(Settings(session))


class Settings(Mode):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._chooser = Chooser()

    @property
    def _key(self) -> str:
        keys = adjustable(self.session.scenario)
        return keys[min(self._chooser.index, len(keys) - 1)]

    def press(self, key: str) -> bool:
        session, setting = self.session, self._key
        if key in TURNS:
            session.edit(partial(turned, key=setting, way=TURNS[key]), topic=setting)
        elif key == "enter":
            self._ask_for(setting)
        elif key in ("backspace", "delete"):
            session.edit(lambda now: now.changed({setting: value_of(now.original, setting)}))
        elif key == "s":
            session.close(self)
        else:
            return self._chooser.press(key, len(adjustable(session.scenario)))
        return True

    def _ask_for(self, setting: str) -> None:
        session = self.session

        def accept(text: str) -> None:
            changes = {setting: parse_value(text) if text else None}
            session.scenario.changed(changes)  # so that a typing slip leaves the prompt open
            session.edit(lambda now: now.changed(changes))

        now, accepts = as_text(value_of(session.scenario, setting)), resolve(setting)[1].accepts
        session.open(
            Prompt(session, setting, accept, now if len(now) < 500 else "", f"Give {accepts}."), True
        )

    def hints(self) -> Sequence[Hint]:
        return [
            ("←→", "change"),
            ("enter", "type"),
            ("backspace", "reset"),
            ("u", "undo"),
            ("e", "end"),
            ("ctrl+s", "save"),
            ("esc", "close"),
        ]

    def draw(self, page: Page, region: Region) -> None:
        scenario = self.session.scenario
        changed = [key for key in scenario.changes if key != "solver.algorithm"]
        title = [[page.text("Settings", "title"), page.text("  as in the file" * (not changed), "dim")]]
        if changed:
            title += page.wrap(
                fit(f"Changed: {', '.join(map(_name, changed))}", 2 * region.width - 10),
                region.width,
                "changed",
            )[:2]
        page.put(Region(*region.offset, region.width, min(region.height, len(title))), title)
        rows = [
            (
                _name(key),
                _shown(value_of(scenario, key)) + ("*" if key in changed else " "),
                "changed" * (key in changed),
            )
            for key in adjustable(scenario)
        ]
        self._chooser.draw(
            page,
            region.shrink((len(title), 0, 0, 0)),
            rows,
            self._chooser.picking(lambda: self.press("enter")),
        )

    def speech(self, page: Page, width: int) -> list[Line]:
        scenario, key = self.session.scenario, self._key
        was = f" The file has {fit(_shown(value_of(scenario.original, key)), 40)}." * (
            key in scenario.changes
        )
        tip = " Press e first, to see what it does to the result." * (self.session.frame.step.number == 0)
        return page.wrap(f"{key}: {resolve(key)[1].help}{was}{tip}", width)


def _name(key: str) -> str:
    table, _, name = key.partition(".")
    return name.replace(".", " ") if table == "cells" else name or table


def _shown(value: object) -> str:
    if isinstance(value, str):
        return "a table" if "\n" in value else value
    if isinstance(value, tuple):
        return " ".join(map(as_text, value[:20])) or "none"
    return "unset" if value is None else as_text(value)
