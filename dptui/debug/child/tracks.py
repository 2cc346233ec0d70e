"""The history of one variable in one run of a loop: its numbers after each sweep, and how they were computed."""

from __future__ import annotations

from array import array
from typing import Any

from .forms import Forms, NotLinear, plain, sites_behind
from .nodes import CELL, LAZY, Marks, Node
from .selections import Rivals, selections
from .tables import NAN, Path, Tables, flattened

TRIAL_ITERATIONS = 3  # to show that a loop sweeps; their arithmetic is followed
KEPT_NUMBERS = 300_000  # of a run's first sweeps; later ones are sampled
MAX_NODES_BLAMED = 300  # behind a cell whose arithmetic is not linear


class Track:
    """The history of one variable in one run of a loop."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.marks: Marks | None = None
        self.keys: list[Any] = []
        self.values: list[float] = []
        self.sweeps: list[dict[str, Any]] = []
        self.count = self.made = 0
        self.zeroes_reads = self.feeds_itself = self.reads_others = self.is_ruled_out = False
        self.stage_axis: int | None = None  # where the table keeps every sweep, as V[t][s] does
        self.is_heavy = False  # its arithmetic is too long to write out
        self.is_rewritten = False  # an iteration read it, and wrote most of it
        self.written: dict[int, int] = {}  # the cell of each node that the last followed sweep left, by id
        self._nodes: dict[int, Node] = {}  # keeps those ids in use
        self._stage: int | None = None  # the one last written
        self._cells: set[Any] = set()
        self._kept = 0
        self._last_is_sample = True

    def add(self, keys: list[Any], values: list[float], forms: Any = None) -> dict[str, Any]:
        before = self.values
        if keys is not self.keys and keys != self.keys:
            known = dict(zip(self.keys, before))
            before = [known.get(key, NAN) for key in keys]
            self.keys = keys
        self.count += 1
        self.values = values
        sweep = {
            "number": self.count,
            "keys": self.keys,
            "before": before,
            "after": values,
            "forms": forms,
            "is_whole": True,
        }
        if not self._last_is_sample and self.sweeps[-2]["number"] % self._spacing():
            del self.sweeps[-2]
        self._kept += len(values)
        self._last_is_sample = self._kept < KEPT_NUMBERS or len(self.sweeps) <= TRIAL_ITERATIONS
        self.sweeps.append(sweep)
        return sweep

    def _spacing(self) -> int:
        return 1 << max(self.count.bit_length() - 4, 0)

    def note_written(self, cells: set[Any], read: set[Any]) -> None:
        """Sweeps write the same cells again, or the next stage. A loop over rows or states does neither."""
        stages = [(axis, _next_stage(cells, read, axis)) for axis in (0, -1)]
        axis, stage = next((pair for pair in stages if pair[1] is not None), (None, None))
        has_moved_on = axis is not None and axis == self.stage_axis and stage != self._stage
        if self._cells and not self._cells & cells and not has_moved_on:
            self.is_ruled_out = True
        self._cells, self.stage_axis, self._stage = cells, axis, stage

    def forms(self, keys: list[Any], origins: list[Any], started: int, rivals: Rivals) -> dict[int, Any]:
        """For each cell that was written: (time, site, sites of the write, whether it chose, options or None)."""
        unmarked = {cell: _unmarked(node) for cell, node in enumerate(origins) if isinstance(node, Node)}
        self._nodes = {cell: node for cell, node in unmarked.items() if node.kind and node.time > started}
        self.written = {id(node): cell for cell, node in self._nodes.items()}
        forms = Forms(self.marks, started, self.written)
        position = {key: cell for cell, key in enumerate(keys)}
        moved = [position.get(key, -1) for key in self.keys]
        found: dict[int, Any] = {}
        for cell, node in self._nodes.items():
            try:
                options = plain(forms.of(node), moved)
            except (NotLinear, RecursionError, TypeError, OverflowError):
                sites = node.sites if forms.is_exhausted else self._sites_behind(node, started)
                found[cell] = node.time, node.site, sites, forms.chose, None
                continue
            if not _is_copy(cell, options):
                found[cell] = node.time, node.site, node.sites, forms.chose, options
        reads = {cell: cells for cell, form in found.items() if (cells := _cells_read(form[-1]))}
        if reads and not forms.chose:
            chosen = selections({cell: self._nodes[cell] for cell in reads}, rivals, forms)
            found.update(
                {cell: (*found[cell][:3], True, plain(each, moved)) for cell, each in chosen.items()}
            )
        self.zeroes_reads |= forms.zeroed and all(form[-1] for form in found.values())
        self.is_heavy |= forms.is_exhausted
        self.is_rewritten |= bool(self.marks and self.marks.is_read) and len(found) > max(len(keys) / 2, 1)
        self.reads_others |= any(cells != {cell} for cell, cells in reads.items())
        if len(reads) > 1:
            self.feeds_itself = True
            self.note_written(
                {keys[cell] for cell in reads}, {keys[c] for cells in reads.values() for c in cells}
            )
        return found

    def _sites_behind(self, node: Node, started: int) -> int:
        sites = node.sites
        for part in node.children():
            sites |= sites_behind(part, started, self.written, MAX_NODES_BLAMED)
        return sites

    @property
    def could_be_the_table(self) -> bool:
        """Although it was not seen to feed itself. Two whole numbers are a position."""
        is_position = len(self.values) <= 2 and all(value % 1 == 0 for value in self.values)
        return not (is_position or self.path.is_of_variables or self.path.is_latest) and (
            self._changes or self.is_rewritten
        )

    @property
    def _changes(self) -> bool:
        """Whether several cells change at a time, and not different ones each time."""
        changed = [
            {
                cell
                for cell, (new, old) in enumerate(zip(sweep["after"], sweep["before"]))
                if new == new and new != old
            }
            for sweep in self.sweeps
        ]
        changed = [cells for cells in changed if cells]
        return any(len(cells) > 1 for cells in changed) and (
            len(changed) < 2 or bool(changed[0] & changed[1])
        )

    @property
    def last_change(self) -> float:
        last = self.sweeps[-1]
        gaps = (abs(new - (old if old == old else 0)) for new, old in zip(last["after"], last["before"]))
        return max((gap for gap in gaps if gap > 0), default=0.0)

    def result(self, reader: Tables) -> dict[str, Any]:
        """As plain data."""
        lists = {id(sweep["keys"]): sweep["keys"] for sweep in self.sweeps}
        keys = {number: list(map(reader.plain_key, some)) for number, some in lists.items()}
        sweeps = [
            {
                **sweep,
                "keys": keys[id(sweep["keys"])],
                **{side: array("d", sweep[side]).tobytes() for side in ("before", "after")},
            }
            for sweep in self.sweeps
        ]
        facts = {"stage_axis": self.stage_axis, "zeroes": self.zeroes_reads}
        return {"name": self.path.label(), "sweeps": sweeps, **facts}


def _cells_read(options: Any) -> set[int]:
    return {cell for *_, terms in options or () for cells, *_ in terms for cell in cells}


def _is_copy(cell: int, options: Any) -> bool:
    (constant, _, terms), *others = options
    return not (others or constant) and _cells_read(options) == {cell} and terms[0][2] == 1


def _unmarked(node: Node) -> Node:
    """What a cell holds beneath the marks of this and other loops."""
    while True:
        if node.kind == LAZY:
            node.expand()
        if node.kind != CELL:
            return node
        node = node.args[2]


def _next_stage(written: set[Any], read: set[Any], axis: int) -> int | None:
    """The one index on this axis that was written, if all that was read is at the one beside it."""
    flat = [[tuple(flattened(key)) for key in keys] for keys in (written, read)]
    stages = [{key[axis] for key in keys if len(key) > 1} for keys in flat]
    if any(len(stage) != 1 for stage in stages):
        return None
    new, old = (next(iter(stage)) for stage in stages)
    return new if isinstance(new, int) and isinstance(old, int) and abs(new - old) == 1 else None
