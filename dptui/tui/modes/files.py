"""Saving, exporting, and leaving without losing edits."""

import os
from collections.abc import Callable
from pathlib import Path

from dptui.engine.choices import choices
from dptui.errors import InputError
from dptui.files import write_atomically
from dptui.scenario.scenario import Scenario
from dptui.tui.modes.base import Confirm, Prompt
from dptui.tui.runner import Errand
from dptui.tui.session import Session
from dptui.tutor.stepper import Move


def leave(session: Session) -> None:
    _unless_unsaved(session, "quit", session.host.quit)


def open_another(session: Session) -> None:
    def pick() -> None:
        from dptui.tui.picker import Picker

        session.pause()
        session.host.show(Picker(session.host, session.look.decimals, previous=session.host.view))

    _unless_unsaved(session, "open another", pick)


def _unless_unsaved(session: Session, verb: str, go: Callable[[], object]) -> None:
    if not session.work.unsaved:
        go()
        return
    answers: dict[str, tuple[str, Callable[[], object]]] = {
        "s": ("save first", lambda: save_as(session, go)),
        "y": (f"{verb} without saving", go),
        "n": ("", lambda: None),
        "ctrl+c": ("", session.host.quit),
    }
    session.open(
        Confirm(session, f"There are unsaved edits. {verb.capitalize()} without saving them?", answers), True
    )


def save_as(session: Session, then: Callable[[], object] | None = None) -> None:
    from dptui.scenario.saving import save

    origin = session.scenario.origin

    def write(path: Path, overwrite: bool) -> None:
        def saved() -> None:
            session.say(f"Saved {path}.")
            if then:
                then()

        session.do(_saving(session, lambda: save(session.work.scenario, path, overwrite)), then=saved)

    suggested = f"my_{Path(origin.name).stem}.toml" if origin.bundled or not origin.path else str(origin.path)
    _ask_for_file(session, "Save as", suggested, "The file's comments are kept.", write)


def _saving(session: Session, write: Callable[[], Scenario]) -> Move:
    yield from session.work.adopt(write())


def export(session: Session) -> None:
    frame = session.frame
    scenario, step = frame.scenario, frame.step

    def write(path: Path, overwrite: bool) -> None:
        from dptui.report.data import CSV_HEADER, json_line, step_csv, step_json
        from dptui.report.figures import save_step

        def work(errand: Errand) -> None:
            table = scenario, step, choices(scenario.plan, step), scenario.problem.labels()
            if path.suffix.lower() == ".json":
                write_atomically(path, json_line(step_json(*table)))
            elif path.suffix.lower() == ".csv":
                write_atomically(path, CSV_HEADER + step_csv(*table))
            else:
                save_step(scenario, step, path)

        session.say(f"Writing {path}…")
        Errand(session.host, work, lambda error: session.say(str(error or f"Wrote {path}."), bad=bool(error)))

    suggested = f"{Path(scenario.origin.name).stem}_sweep{step.sweep}.png"
    _ask_for_file(
        session, "Export to", suggested, "A figure (.png, .pdf, .svg) or the numbers (.csv, .json).", write
    )


def _ask_for_file(
    session: Session, label: str, suggested: str, help: str, write: Callable[[Path, bool], None]
) -> None:
    def accept(text: str) -> None:
        path = Path(os.path.expanduser(text.strip("\"'")))
        if not path.name or path.name == ".." or os.path.isdir(path):
            raise InputError("Type a file name.")
        path = path if path.suffix else path.with_suffix(Path(suggested).suffix or ".toml")
        if os.path.lexists(path):
            answers: dict[str, tuple[str, Callable[[], object]]] = {
                "y": ("replace it", lambda: write(path, True)),
                "n": ("choose another name", lambda: _ask_for_file(session, label, str(path), help, write)),
            }
            session.open(Confirm(session, f"{path} exists. Replace it?", answers), on_top=True)
        else:
            write(path, False)

    session.open(Prompt(session, label, accept, suggested, help), on_top=True)
