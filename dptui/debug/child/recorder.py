"""Records one run of the learner's program as plain data. `debug/recording.py` reads it.

Options: "table" names the variable to watch. "start" is (a loop's site, a table's name, {position: value}), and gives
that table other values when the loop first begins.
"""

from __future__ import annotations

import ast
import contextlib
import gc
import sys
import types
from array import array
from collections import deque
from typing import Any, Callable

from . import execute, tables
from .control import MAX_MAKERS
from .expressions import FILE, RECORDER, TAPE
from .flow import Flow, Loop, dependencies
from .instrument import Rewriter
from .nodes import BOX_OF, Marks
from .policies import Policies
from .recursion import Recursion
from .solves import solved_table
from .tables import Path, Tables
from .tape import Tape
from .tracks import TRIAL_ITERATIONS
from .variables import SEPARATOR, Variables
from .watch import FOLLOWED_RUNS, LONG_SWEEP_STEPS, Call, Idle, Watch

MAX_RUNS = 400  # of a longer series, the first and the last are kept
MAX_FAILURES = 3  # runs of a loop that did not sweep, after which it is left alone
STUCK_ITERATIONS = 100  # made by a loop with no counter, and still going at the time limit
DESCRIBED_STEPS = 2  # of one policy iteration
MAX_DIRECTIONS = 20
MAX_FINAL_TABLES = 30
MAX_PRINTS = 2000  # the last ones
MAX_PRINTING_FRAMES = 6
MAX_FINAL_CELLS = 5000
GC_THRESHOLD = 200_000  # following makes millions of small objects, and few of them are garbage
RECURSION_LIMIT = 4000  # the hooks add frames of their own
EARLY_RUNS = 3  # of one loop; a long policy step is followed only after these


class _Everything(set):  # type: ignore[type-arg]
    def __contains__(self, item: object) -> bool:
        return True


def _no_loop(ran: int) -> dict[str, Any]:
    """The facts of a run that is a linear solve or a recursion."""
    return {
        "is_while": False,
        "is_certain": True,
        "tests": [],
        "ran": ran,
        "made": 0,
        "head": 0,
        "counts": False,
    }


class Recorder:
    def __init__(
        self, options: dict[str, Any] | None = None, stop: Callable[[str], Any] = execute.stop
    ) -> None:
        self._options, self._stop = options or {}, stop
        self.tape = Tape()
        self.tape.solved = self._solved
        self.tables = Tables(self.tape)
        self.policies = Policies(self.tape, self.tables)
        self._recursion = Recursion(self.tape, self.tables)
        self._dependencies: list[tuple[str, int, set[str], set[str]]] = []
        self._is_step_long = False  # what the program does between runs
        self.active: list[Watch] = []
        self.unfinished: list[Watch] = []  # also those that a limit interrupted as they were closing
        self.printed_length = 0
        self._prints: deque[tuple[int, int, list[tuple[str, int]]]] = deque(maxlen=MAX_PRINTS)
        self._flow = Flow()
        self._sites: list[tuple[str, int, int, str, Any]] = [("", 0, 0, "", None)]
        self._loops: list[Loop] = []
        self._calls: dict[int, Idle] = {}  # by a loop's number, for a function that is calling itself
        self._names: dict[int, set[str]] = {}  # by a loop's site, as are the next three
        self._successes: dict[int, int] = {}
        self._failures: dict[int, int] = {}
        self._known: dict[int, list[Path]] = {}
        self._runs: list[dict[str, Any]] = []
        self._rounds: dict[int, dict[str, Any]] = {}
        self._skipped: list[tuple[int, int]] = []
        self._makers: dict[int, tuple[int, Any]] = {}  # by a container's id: where it was first given a name
        self._aliases = 0  # sites that give a container a second name
        self._seen: dict[str, None] = {}
        self._ran = self._decisions = 0
        self._endless: int | None = None
        self._idle = Idle()
        self._marks: object = None  # of the last run's final values
        self._stuck: list[tuple[int, int]] = []

    def instrument(self, tree: ast.Module, file: str) -> ast.Module:
        numbers: dict[tuple[int, str], int] = {}

        def site(node: Any, kind: str, value: Any = None) -> int:
            if (id(node), kind) not in numbers:
                numbers[id(node), kind] = self.tape.new_site()
                self._sites.append((file, node.lineno, node.col_offset, kind, value))
            return numbers[id(node), kind]

        def loop(facts: Loop) -> int:
            self._loops.append(facts)
            self.tape.exit_tests.update(facts.exit_sites)
            return len(self._loops) - 1

        self._flow.add(tree)
        self._dependencies += [(file, *each) for each in dependencies(tree)]
        self._names.clear()
        body = Rewriter(tree, site, loop).block(tree.body)
        futures = [at for at, node in enumerate(body) if getattr(node, "module", "") == "__future__"]
        first = futures[-1] + 1 if futures else int(ast.get_docstring(tree) is not None)
        body.insert(first, ast.parse(f"{FILE} = {file!r}").body[0])
        return ast.fix_missing_locations(ast.Module(body, []))

    def names(self) -> dict[str, Any]:
        gc.set_threshold(GC_THRESHOLD)
        sys.setrecursionlimit(max(sys.getrecursionlimit(), RECURSION_LIMIT))
        return {TAPE: self.tape, RECORDER: self}

    def printed(self, text: str) -> None:
        """Notes the learner's own lines on the stack, innermost first."""
        start = self.printed_length
        lines: list[tuple[str, int]] = []
        self.printed_length += len(text)
        frame: Any = sys._getframe(1)
        while frame and len(lines) < MAX_PRINTING_FRAMES:
            if FILE in frame.f_globals:
                lines.append((frame.f_globals[FILE], frame.f_lineno))
            frame = frame.f_back
        if self._prints and self._prints[-1][2] == lines:
            start = self._prints.pop()[0]
        self._prints.append((start, self.printed_length, lines))

    def note(self, facts: tuple[Any, ...], decisions: int, value: Any, holder: Any) -> Any:
        if self._runs and not self._runs[-1]["tables"][0]["name"] and facts[1]:
            self._runs[-1]["tables"][0]["name"] = facts[1][0]  # the variable that receives a linear solve
        if type(value) not in BOX_OF and tables.is_container(value):
            self._note_container(self.tape.bits[facts[0]], value, facts[4] if holder is None else False)
        self.policies.note(facts, decisions, value, holder)
        return value

    def _note_container(self, site: int, value: Any, shares: bool | None) -> None:
        """`shares` is True for a second name, and None for a shallow copy."""
        if len(self._makers) < MAX_MAKERS and not any(watch.is_sweeping for watch in self.active):
            self._makers.setdefault(id(value), (site, value))
        is_shallow = shares is None and isinstance(value, list) and value and tables.is_container(value[0])
        if (shares or is_shallow) and not isinstance(value, tuple):
            self._aliases |= site

    def returned(self, function: tuple[int, str], site: int, arguments: tuple[Any, ...], value: Any) -> Any:
        """A recursive function returns. It may be the table, unless a loop has been seen to sweep."""
        if self._known or any(watch.is_certain for watch in self.active):
            return value
        return self._recursion.returned(function, site, arguments, value)

    def watch(self, number: int) -> Idle:
        loop = self._loops[number]
        successes = self._successes.get(loop.site, 0)
        has_failed = not successes and self._failures.get(loop.site, 0) >= (
            MAX_FAILURES if loop.only_counts else 1
        )
        if has_failed or any(watch.is_certain for watch in self.active):
            return self._idle
        if self.active and not (loop.only_counts or loop.is_numbered):  # it is likely the loop over states
            return self._idle
        if loop.site not in self._names:
            self._names[loop.site] = self._flow.written(loop.effects)
            loop.is_bounded = loop.is_bounded or self._flow.counts(loop)
        if loop.only_counts and not any(watch.is_sweeping for watch in self.active):
            self._close_last_run()
        return Watch(self, loop, self._names[loop.site], successes)

    def call(self, number: int) -> Call:
        """A function begins whose calls of itself could be sweeps."""
        return Call(self._calls, number, self.watch)

    def candidates(self, watch: Watch, names: set[str]) -> list[Path]:
        if watch.loop.site in self._known:
            return self._known[watch.loop.site]
        wanted = self._options.get("table")
        found = tables.paths(watch.frame, names | {wanted.rpartition(".")[2]} if wanted else names)
        found += [path.latest() for path in found if path.names[-1] in watch.loop.appended and not path.field]
        if len(carried := self._carried(watch, found)) > 1:
            found.append(Path((SEPARATOR.join(carried),)))
        if watch.loop.only_counts:
            self._seen.update(dict.fromkeys(path.label() for path in found))
        return [path for path in found if not wanted or wanted in (path.label(), path.names[-1], path.field)]

    def _carried(self, watch: Watch, found: list[Path]) -> list[str]:
        """Separate variables that could be the table, in a program that has shown no other."""
        outer = (path for other in self.active for path in other.tracks if other is not watch)
        if watch.ticks > 1 or self._known or len(watch.loop.carried) < 2:
            return []
        names = list(Variables(watch.frame, watch.loop.carried))
        others = (path for path in (*found, *outer) if path.label() not in names and not path.is_of_variables)
        cells = (self.tables.read(path.find(watch.frame), path.field) for path in others)
        return [] if any(each and sum(v == v for v in each[1]) > 1 for each in cells) else names

    def made(self, table: Any, origins: list[Any]) -> int:
        """The sites that made a table and its starting values."""
        sites = self._makers.get(id(table), (0,))[0]
        for origin in origins:
            sites |= origin if isinstance(origin, int) else 0
        return sites & self.tape.all_data

    def other_start(self, loop: Loop, path: Path) -> dict[int, float]:
        site, name, values = self._options.get("start", (0, "", {}))
        return values if (site, name) == (loop.site, path.label()) and site not in self._successes else {}

    def is_setting_up(self, watch: Watch) -> bool:
        """Whether no number can depend on a table of values yet."""
        return not self._runs and not any(other.tracks for other in self.active if other is not watch)

    def known_tables(self, loop: Loop) -> list[Path]:
        return self._known.get(loop.site, [])

    def collect(self) -> None:
        """Credit the sites that have run to each loop in progress, and to the time since the last run."""
        ran = self.tape.take_ran()
        self._ran |= ran
        for watch in self.active:
            watch.ran |= ran
        if self._runs:
            self._runs[-1]["after"] |= ran

    def give_up(self, watch: Watch) -> None:
        self._endless = watch.number
        self._stop("enough")

    def finish(self, watch: Watch) -> None:
        site = watch.loop.site
        ending = "endless" if self._endless == watch.number else watch.ending
        if watch.is_around_runs:
            self.collect()
            self._rounds[watch.number] = {
                "loop": site,
                "ending": ending,
                "only_counts": watch.loop.only_counts,
                "ran": watch.ran | self._runs[-1]["after"],
            }
            self.tape.resume()
            self.policies.refresh(watch.frame)
        elif watch.is_sweeping:
            self._finish_run(watch, ending)
        else:
            self._failures[site] = self._failures.get(site, 0) + 1
            is_tested = any(measured is not None for _, _, measured, *_ in watch.tests)
            is_at_once = (ending == "ran-out" and watch.loop.is_while) or (ending == "left" and is_tested)
            if watch.loop.does_work and watch.ticks == 1 and is_at_once:
                self._skipped.append((site, watch.ran))
            if ending == "cut" and not watch.loop.is_bounded and watch.ticks > STUCK_ITERATIONS:
                self._stuck.append((site, watch.ran))

    def _finish_run(self, watch: Watch, ending: str) -> None:
        site = watch.loop.site
        self._successes[site] = self._successes.get(site, 0) + 1
        if watch.is_certain and (len(watch.tracks) == 1 or watch.ticks > TRIAL_ITERATIONS):
            self._known.setdefault(site, list(watch.tracks))
        facts = {
            "is_while": watch.loop.is_while,
            "is_certain": watch.is_certain,
            "tests": watch.tests,
            "ran": watch.ran,
            "made": watch.made,
            "head": watch.head,
            "counts": watch.loop.is_bounded,
        }
        self._add_run(
            site, watch.result(), ending, watch.printed_before, facts, watch.is_certain or watch.ticks > 2
        )
        count, chooses = self._successes[site], watch.is_choosing
        is_repeated = count >= FOLLOWED_RUNS or (count >= EARLY_RUNS and self._is_step_long and not chooses)
        if not (is_repeated and (self.active or self._is_step_long)):
            self.tape.resume()
            self._marks = watch.mark_result()
            self.policies.refresh(watch.frame)
        else:
            self.tape.on = False

    def _add_run(
        self, site: int, found: Any, ending: str, printed: int, facts: dict[str, Any], is_run: bool
    ) -> None:
        around = [watch for watch in self.active if watch.loop.only_counts] or self.active
        for watch in self.active if is_run else ():
            watch.is_around_runs = True
        run = {
            "loop": site,
            "tables": found,
            "ending": ending,
            "printed": (printed, self.printed_length),
            **facts,
        }
        self._runs.append(
            {
                **run,
                "around": around[-1].number if around else None,
                "after": 0,
                "policies": [],
                "decides": False,
                "deciding": 0,
                "compared": [],
                "directions": [],
            }
        )
        self._decisions, self._marks = self.tape.decisions, None
        self.tape.compared.clear()
        if len(self._runs) > MAX_RUNS:
            del self._runs[MAX_RUNS // 2]

    def _close_last_run(self) -> None:
        if self._runs:
            run = self._runs[-1]
            self._is_step_long |= self.tape.steps_taken > LONG_SWEEP_STEPS
            run["directions"] += self.tape.directions[:MAX_DIRECTIONS]
            self.tape.directions = []
            run["policies"] = self.policies.take() or run["policies"]
            run["decides"] = run["decides"] or self.tape.decisions > self._decisions or bool(run["policies"])
            # Later policy steps show the same q as the first, and writing them out is slow.
            if self.tape.compared and not run["deciding"] and (run["around"] is None or self._is_early(run)):
                size = len(run["tables"][0]["sweeps"][-1]["keys"])
                run["deciding"], run["compared"] = self.policies.take_comparisons(self._marks, size)

    def _is_early(self, run: dict[str, Any]) -> bool:
        return sum(other["around"] == run["around"] for other in self._runs) <= DESCRIBED_STEPS

    def _solved(self, sites: int, matrix: Any, vector: Any, result: Any) -> Any:
        solution, marks = result[0] if isinstance(result, tuple) else result, Marks()
        is_inside_a_sweep = any(watch.is_certain for watch in self.active)
        if not is_inside_a_sweep and (
            table := solved_table(self.tape, sites, matrix, vector, solution, marks)
        ):
            self.collect()
            self._close_last_run()
            self._add_run(self.tape.last_site, [table], "solved", self.printed_length, _no_loop(sites), True)
            self._marks = marks
        return result

    def _final_tables(self) -> list[dict[str, Any]]:
        frame: Any = types.SimpleNamespace(f_locals={}, f_globals=vars(sys.modules["__main__"]))
        found = []
        for path in tables.paths(frame, _Everything())[-MAX_FINAL_TABLES:]:
            cells = self.tables.read(path.find(frame), path.field)
            if cells and 1 < sum(value == value for value in cells[1]) <= MAX_FINAL_CELLS:
                keys = [self.tables.plain_key(key) for key in cells[0]]
                found.append({"name": path.label(), "keys": keys, "values": array("d", cells[1]).tobytes()})
        return found

    def result(self) -> dict[str, Any]:
        self.tape.on = False
        self.collect()
        final = []
        with contextlib.suppress(Exception):  # an odd object must not cost the runs that were recorded
            self.active.clear()
            for watch in [
                watch for watch in self.unfinished[::-1] if watch.is_certain or watch.is_around_runs
            ]:
                watch.ending = "cut"
                self.finish(watch)
            self._close_last_run()
            if not any(run["is_certain"] for run in self._runs) and (found := self._recursion.table()):
                self._runs.clear()
                self._add_run(found[0], [found[1]], "ran-out", 0, _no_loop(self._ran), True)
            final = self._final_tables()
        return {
            "sites": self._sites,
            "runs": self._runs,
            "rounds": self._rounds,
            "skipped": self._skipped,
            "lengths": {site: sorted(lengths) for site, lengths in self.tape.lengths.items()},
            "aliases": self._aliases,
            "stuck": self._stuck,
            "exits": {loop.site: self._flow.exit_lines(loop) for loop in self._loops if loop.only_counts},
            "ran": self._ran,
            "prints": list(self._prints),
            "consulted": {site: left | right for site, (left, right) in self.tape.consulted.items()},
            "bad_key": self.tape.bad_key,
            "bad_makers": sum({self._makers.get(id(value), (0,))[0] for value in self.tape.bad_values}),
            "good_keys": self.tape.good_keys,
            "candidates": list(self._seen),
            "final": final,
            "dependencies": self._dependencies,
        }
