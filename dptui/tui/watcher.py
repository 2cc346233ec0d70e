"""Reloads a scenario when its file is saved in an editor."""

from collections.abc import Iterator
from pathlib import Path

from dptui.errors import InputError
from dptui.problems.table import file_in
from dptui.scenario.loading import read
from dptui.tui.session import Session

INTERVAL = 0.3  # seconds


class Watcher:
    def __init__(self, session: Session) -> None:
        self._session, self._watching = session, True
        self._seen = self._stamps()
        self.error = ""  # of the latest edit, while the file stays broken
        session.host.later(INTERVAL, self._look)

    def stop(self) -> None:
        self._watching = False

    def _stamps(self) -> dict[Path, tuple[int, int] | None]:
        scenario = self._session.scenario
        path, table = scenario.origin.path, scenario.spec.table
        files = (
            [path, file_in(path.parent, table.file)]
            if path and table and table.file
            else [path]
            if path
            else []
        )
        return {file: _stamp(file) for file in files}

    def _look(self) -> None:
        if not self._watching:
            return
        self._session.host.later(INTERVAL, self._look)
        if any(mode.extent in ("tall", "full") for mode in self._session.modes):
            return  # a question, a comparison or a diagnosis is about the version on screen
        seen, self._seen = self._seen, self._stamps()
        if any(stamp and seen.get(file, stamp) != stamp for file, stamp in self._seen.items()):
            self._session.do(self._reload())

    def _reload(self) -> Iterator[None]:
        work = self._session.work
        origin = work.scenario.origin
        try:
            fresh = read(origin.path or origin.name)
            self.error = ""
            if fresh.origin.text != origin.text or fresh.spec.table:
                yield from work.reload(fresh)
                self._session.message = f"Reloaded {origin.name}.", False
        except InputError as error:
            self.error = f"{error} Showing the last good version."


def _stamp(file: Path) -> tuple[int, int] | None:
    """None while an editor is replacing the file, and for a pipe, which cannot be read twice."""
    try:
        status = file.stat()
        return (status.st_mtime_ns, status.st_size) if file.is_file() else None
    except OSError:
        return None
