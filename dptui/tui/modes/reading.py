"""Texts to read: help, and a whole backup."""

from itertools import chain, zip_longest

from dptui.tui.actions import listed
from dptui.tui.modes.base import Reader
from dptui.tui.page import Line, Page, length
from dptui.tui.panes.inspector import whole_backup
from dptui.tui.session import Session

COLUMN = 38
MARKS = (
    "In a cell: [ ] selected, * just changed, • read by the selected state's backup, ≠ differs. "
    "o is the action stay and x is exit. Views: values, heat map, change, q values, greedy arrows, book. "
    "Paste your own program's output at any time to find out why it differs."
)


def show_help(session: Session) -> None:
    spec = session.scenario.spec

    def write(page: Page, width: int) -> list[Line]:
        blocks = [
            [
                [page.text(group, "title")],
                *([page.text(f"{key:>7} ", "key"), page.text(words)] for key, words in keys),
            ]
            for group, keys in listed().items()
        ]
        per_column = len(blocks) // (4 if width >= 4 * COLUMN else 2 if width >= 2 * COLUMN else 1)
        columns = (chain(*blocks[start : start + per_column]) for start in range(0, len(blocks), per_column))
        lines = [
            [part for entry in row for part in (*entry, page.text(" " * (COLUMN - length(entry))))]
            for row in zip_longest(*columns, fillvalue=Line())
        ]
        for text, role in ((MARKS, ""), (" ".join(spec.about.split()), "accent"), (spec.source, "dim")):
            lines += [[], *page.wrap(text, min(width, 110), role)] if text else []
        return lines

    session.open(Reader(session, write), on_top=True)


def show_backup(session: Session) -> None:
    heading, *sums = whole_backup(session.frame, session.look.selected, session.digits)

    def write(page: Page, width: int) -> list[Line]:
        return [
            [page.text(heading, "title")],
            *([page.text(line, "good" * line.endswith("best"))] for line in sums),
        ]

    session.open(Reader(session, write), on_top=True)
