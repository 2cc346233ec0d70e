"""Watches one loop, to see whether its iterations are sweeps, and records them if so.

At the start of an iteration, each table that the loop could change is marked. The table of values is the one whose
cells, at its end, were computed from its own marks. Names, copies and rebinding therefore do not matter.
"""

from __future__ import annotations

import contextlib
import itertools
import sys
import time
from typing import TYPE_CHECKING, Any, Callable

from .flow import Loop
from .forms import sites_behind
from .nodes import clock, node_of, sites_in
from .tables import Path
from .tracks import TRIAL_ITERATIONS, Track

if TYPE_CHECKING:
    from .recorder import Recorder

LONG_SWEEP_STEPS = 2000  # one such sweep shows the whole model, and more would be slow
FOLLOWED_RUNS = 12  # of one loop
MAX_UNFOLLOWED_TABLES = 4
MAX_NODES_TESTED = 5000  # behind the number that a stopping test measures
CHECK_EVERY = 10  # sweeps
SETTLED_SWEEPS = 50  # with no change, in a loop that counts nothing: it will never end
UNSETTLED_SWEEPS = 3000  # with a change that has stopped shrinking
UNSETTLED_SECONDS = 1.5  # of CPU time: a slow loop is given fewer sweeps
COMPARED_SWEEPS = 250  # how often that change is looked at
MOST_ACTIONS = 9
MAX_HISTORY_CELLS = 3000
MAX_ROUNDS = 1000  # of a loop around runs, such as policy iteration's


class Idle:
    """Stands in for a watch on a loop that is known not to sweep."""

    frame: Any = None

    def __enter__(self) -> Idle:
        return self

    def __exit__(self, *error: Any) -> None:
        pass

    def tick(self) -> bool:
        return True

    def run_out(self) -> None:
        pass


class Call:
    """One call of a function that loops by calling itself. The deepest call ends the loop."""

    def __init__(self, watches: dict[int, Idle], number: int, watch: Callable[[int], Idle]) -> None:
        self._watches, self._number, self._new_watch = watches, number, watch

    def __enter__(self) -> None:
        if self._number not in self._watches:
            self._watches[self._number] = self._new_watch(self._number).__enter__()
        watch = self._watches[self._number]
        watch.frame = sys._getframe(1)
        watch.tick()

    def __exit__(self, *error: Any) -> None:
        if watch := self._watches.pop(self._number, None):
            watch.__exit__(*error)


class Watch(Idle):
    def __init__(self, recorder: Recorder, loop: Loop, names: set[str], earlier_runs: int) -> None:
        self._recorder, self._tape, self._tables = recorder, recorder.tape, recorder.tables
        self.loop, self._names = loop, names
        self._followed = TRIAL_ITERATIONS if not earlier_runs else 2 if earlier_runs < FOLLOWED_RUNS else 0
        # Iterations needed of a table that does not feed itself. A short loop inside another may be over actions.
        self._fewest = MOST_ACTIONS if recorder.active and not loop.is_while else 0
        self.tracks: dict[Path, Track] = {}
        self.ticks = 0
        self.is_sweeping = self.is_certain = self.is_around_runs = self.is_ruled_out = False
        self.ending = "left"
        self.tests: list[tuple[int, int, float | None, int, float, int]] = []
        self.ran = self.made = self.head = 0
        self.number = next(clock)
        self.printed_before = recorder.printed_length
        self._started = self._compared = 0
        self._decides = self._is_followed = False
        self._settled, self._began = 0, time.process_time()
        self._changes: list[float] = []  # of every so many sweeps

    def __enter__(self) -> Watch:
        self.frame = sys._getframe(1)
        if self.loop.only_counts:
            self._recorder.collect()
        self._recorder.active.append(self)
        self._recorder.unfinished.append(self)
        return self

    def run_out(self) -> None:
        self.ending = "ran-out"

    def tick(self) -> bool:
        """Called before each iteration. An object that cannot be read must not crash the program."""
        try:
            self._tick()
        except Exception:
            self._rule_out()
        return True

    def _rule_out(self) -> None:
        self.tracks, self.is_ruled_out = {}, True
        self.is_sweeping = self.is_certain = self._tape.is_idle = False

    def _tick(self) -> None:
        self.ticks += 1
        if self.ticks == 1:
            self.head = self._tape.control
        if self.is_around_runs or self.is_ruled_out:
            self._tape.step()
            if self.is_around_runs and not self.loop.is_bounded and self.ticks > MAX_ROUNDS:
                self._recorder.give_up(self)
            return
        if self.ticks > 1:
            self._end_iteration()
            if self.is_sweeping and not self.loop.is_bounded and self.ticks % CHECK_EVERY == 1:
                self._check_progress()
            if self.ticks > 2 and not self.is_sweeping:
                self._decide(is_last=False)
        if not self.is_ruled_out:
            self._start_iteration()

    def __exit__(self, kind: Any, *error: Any) -> None:
        self._recorder.active.remove(self)
        self._tape.is_idle = False
        if kind is not None and not issubclass(kind, (SystemExit, GeneratorExit)):
            self.ending = "crashed" if issubclass(kind, Exception) else "cut"
        with contextlib.suppress(Exception):
            if self.ticks and not (self.is_around_runs or self.is_ruled_out):
                self._end_iteration()
                self._look_across()
                self._decide(is_last=True)
            self._recorder.finish(self)
        self._recorder.unfinished.remove(self)
        self.frame = None

    def _start_iteration(self) -> None:
        tape = self._tape
        self._is_followed = self.ticks <= self._followed
        if self._is_followed and self.loop.only_counts:
            tape.resume()
        elif self.is_sweeping:
            tape.on, tape.is_idle = False, self.is_certain
        self._is_followed &= tape.on
        if not self.is_sweeping:
            for path in self._recorder.candidates(self, self._names):
                self.tracks.setdefault(path, Track(path))
        if self._is_followed or self.ticks == 1:
            self._mark_tables()
        if self._is_followed and self.loop.only_counts:
            self._recorder.collect()
            tape.tests.clear()
            self._compared = tape.choices

    def _mark_tables(self) -> None:
        self._started = next(clock)
        for path, track in list(self.tracks.items()):
            table = track.path.find(self.frame)
            if self.ticks == 1:
                self._tables.overwrite(table, path.field, self._recorder.other_start(self.loop, path))
            cells = self._tables.read(table, track.path.field)
            if cells is None:
                del self.tracks[path]
                continue
            track.keys, track.values = cells
            if self._is_followed and self.ticks == 1:
                track.made = self._recorder.made(table, self._tables.origins(table, path.field))
            if self._is_followed:
                track.marks = self._tables.mark(path, self.frame)

    def _end_iteration(self) -> None:
        is_first = not any(track.sweeps for track in self.tracks.values())
        if is_first and self.loop.only_counts and not self.is_sweeping:
            for path in self._recorder.candidates(self, self._names):  # some are made by the first iteration
                self.tracks.setdefault(path, Track(path))
        for track in self.tracks.values():
            table = track.path.find(self.frame)
            cells = self._tables.read(table, track.path.field)
            if cells is None:
                continue
            forms = None
            if self._is_followed and track.marks:
                origins = self._tables.origins(table, track.path.field)
                rivals = (each for each in self._tape.rivals if each[0] > self._started)
                forms = track.forms(cells[0], origins, self._started, rivals)
            sweep = track.add(*cells, forms)
            sweep["is_whole"] = self._tape.on  # whether it was followed to its end
        if self.is_certain and len(self.tracks) > 1:
            self._drop_histories()
        if self._is_followed and self.loop.only_counts:
            self._recorder.collect()
            self._note_tests()
            if any(track.is_heavy for track in self.tracks.values()):
                self._tape.stop_following()
            self._decides |= self._tape.choices - self._compared > 1
            if self._tape.steps_taken > LONG_SWEEP_STEPS and any(
                track.feeds_itself for track in self.tracks.values()
            ):
                self._followed = 0
                self._decide(is_last=False)

    def _drop_histories(self) -> None:
        """Reading a list of all the sweeps so far takes ever longer, and another track has the latest one."""
        sizes = [len(track.keys) for track in self.tracks.values()]
        most = max(MAX_HISTORY_CELLS, 2 * min(sizes))
        if max(sizes) > most:
            self.tracks = {path: track for path, track in self.tracks.items() if len(track.keys) <= most}

    def _look_across(self) -> None:
        """A loop that ends in its first sweep may never give the new table the old one's name."""
        tracks = list(self.tracks.values())
        if self.ticks > 1 or not self.loop.only_counts or any(track.feeds_itself for track in tracks):
            return
        for old, new in itertools.permutations(tracks, 2):
            if old.marks and new.sweeps and old.sweeps and old.keys == new.keys and self._tape.on:
                track = Track(new.path)
                track.marks, track.keys, track.values = old.marks, old.keys, old.sweeps[0]["before"]
                origins = self._tables.origins(new.path.find(self.frame), new.path.field)
                track.add(
                    new.keys, new.values, track.forms(new.keys, origins, self._started, self._tape.rivals)
                )
                if track.feeds_itself and track.reads_others and self.tests:
                    self.tracks = {new.path: track}
                    return

    def _note_tests(self) -> None:
        written = {}
        for track in self.tracks.values():
            written.update(track.written if track.feeds_itself else {})
        for site, (measured, threshold) in self._tape.tests.items():
            if measured is None and site not in self.loop.exit_sites:
                continue
            number, sites = None, 0
            if self._tape.is_number(measured):
                number, sites = float(measured), sites_behind(node_of(measured), 0, written, MAX_NODES_TESTED)
            self.tests.append((self.ticks, site, number, sites, float(threshold), sites_in(threshold)))

    def _decide(self, is_last: bool) -> None:
        """Keep the table that feeds itself. Failing that, keep those that change, if this loop only counts."""
        if self.is_sweeping:
            return
        wanted = self._recorder.known_tables(self.loop)
        tracks = [track for track in self.tracks.values() if track.sweeps and not track.is_ruled_out]
        fed = [track for track in tracks if track.feeds_itself or track.path in wanted]
        fed = [track for track in fed if track.reads_others or not track.path.is_of_variables]
        if not self.loop.only_counts:
            fed = [
                track
                for track in fed
                if track.path in wanted or (track.reads_others and (track.count > 1 or self._is_whole(track)))
            ]
        if fed:
            fed.sort(key=lambda track: not track.sweeps[0]["forms"])
            self.tracks = {track.path: track for track in fed}
            self.is_sweeping = self.is_certain = True
            for track in fed:
                self.made |= track.made
        elif is_last or self.ticks > max(TRIAL_ITERATIONS, self._fewest) or not self.loop.only_counts:
            may_sweep = self.loop.only_counts and self.loop.is_open_ended and self.ticks > self._fewest
            changing = [track for track in tracks if may_sweep and track.could_be_the_table]
            changing.sort(key=lambda track: not track.is_rewritten)
            if not changing and self._recorder.is_setting_up(self):
                self._unmark()
            self.tracks = {track.path: track for track in changing[:MAX_UNFOLLOWED_TABLES]}
            self.is_ruled_out = not self.tracks
            self.is_sweeping = bool(self.tracks)

    def _unmark(self) -> None:
        """The loop was building the model, whose entries must keep the lines that stored them."""
        for path, track in self.tracks.items():
            if track.marks and self._tables.read(path.find(self.frame), path.field):
                self._tables.unmark(path, self.frame)

    def _is_whole(self, track: Track) -> bool:
        """Whether a loop's only iteration wrote most of the table, and is not part of an outer loop's sweep."""
        forms = track.sweeps[0]["forms"] or ()
        return self.ticks == 1 and not self._recorder.active and len(forms) > len(track.keys) / 2

    def _check_progress(self) -> None:
        """End a loop that cannot end by itself."""
        number = self.ticks - 1
        tracks = [track for track in self.tracks.values() if track.sweeps]
        latest = [track for track in tracks if track.stage_axis is None] or tracks
        change = max((track.last_change for track in latest), default=0.0)
        # A table that was not seen to feed itself may be idle while the loop does something else.
        could_settle = self.is_certain or self._settled == number - CHECK_EVERY
        self._settled = self._settled + CHECK_EVERY if could_settle and not change else 0
        is_stuck = False
        if self.is_certain and number % COMPARED_SWEEPS == 0:
            self._changes.append(change)
            is_long = number >= UNSETTLED_SWEEPS or time.process_time() - self._began > UNSETTLED_SECONDS
            halfway = self._changes[len(self._changes) // 2 - 1]
            is_stuck = is_long and len(self._changes) > 1 and change >= halfway * (1 - 1e-9)
        if self._settled >= SETTLED_SWEEPS or is_stuck:
            self._recorder.give_up(self)

    @property
    def is_choosing(self) -> bool:
        """Whether the sweeps that were followed take the best of some actions."""
        sweeps = (sweep for track in self.tracks.values() for sweep in track.sweeps[:TRIAL_ITERATIONS])
        return any(form[3] for sweep in sweeps for form in (sweep["forms"] or {}).values())

    def mark_result(self) -> object:
        """So that a policy which is chosen by these values can be recognised."""
        marks = []
        for track in self.tracks.values():
            table = track.path.find(self.frame)
            if self._tables.read(table, track.path.field):
                marks.append(self._tables.mark(track.path, self.frame))
        return marks[0] if marks else None

    def result(self) -> list[dict[str, Any]]:
        return [{**track.result(self._tables), "decides": self._decides} for track in self.tracks.values()]
