"""Going straight to a sweep, or to one of the book's figures."""

from functools import partial

from dptui.diagnose.check import label_of
from dptui.errors import InputError, listing
from dptui.numerals import plain
from dptui.scenario.changes import as_text, flattened
from dptui.scenario.schema import Expect
from dptui.tui.modes.base import Menu, Prompt
from dptui.tui.page import fit
from dptui.tui.session import Session
from dptui.tutor.stepper import Place


def go_to_sweep(session: Session) -> None:
    def accept(text: str) -> None:
        digits = plain(text).replace(",", "")
        if not (digits.isascii() and digits.isdigit() and len(digits) < 12):
            raise InputError("Type a whole number, such as 10.")
        session.move(lambda stepper: stepper.seek(Place("sweep", int(digits)), past_end=True))

    session.open(Prompt(session, "Go to sweep", accept), on_top=True)


def go_to_figure(session: Session) -> None:
    original = session.scenario.original
    if not original.spec.expect:
        session.say("This scenario cites no printed numbers. Add an [[expect]] to its file.")
        return

    def jump(expect: Expect) -> None:
        clean = not session.work.unsaved

        def arrived() -> None:
            if clean:
                session.work.saved = session.scenario
            else:
                session.say("Your changes are set aside for the book's settings. u brings them back.")

        session.edit(lambda now: now.original.changed(expect.set), Place.cited_by(expect), then=arrived)

    def about(expect: Expect) -> str:
        settings = [f"{key} = {fit(as_text(value), 30)}" for key, value in flattened(expect.set).items()]
        using = f" With {listing(settings)}." if settings else ""
        return f"{label_of(original, expect)}.{using} {' '.join(expect.note.split())}"

    items = [
        (label_of(original, expect), about(expect), partial(jump, expect)) for expect in original.spec.expect
    ]
    session.open(Menu(session, "The book's figures", items))
