"""Reads what a learner's program printed: text → tokens → rows → blocks → tables → readings."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import islice, pairwise, product

from dptui.diagnose.parse.entries import Readings
from dptui.diagnose.parse.headers import with_labelled_rows
from dptui.diagnose.parse.layouts import Place
from dptui.diagnose.parse.naming import Naming, legend_in, namings
from dptui.diagnose.parse.placing import Part
from dptui.diagnose.parse.printout import Item, Policy, Printout, QTable, Reading, Table
from dptui.diagnose.parse.prose import claims_end, counts_in, sections
from dptui.diagnose.parse.results import Results, results_of
from dptui.diagnose.parse.route import route_in
from dptui.diagnose.parse.text import MAX_PASTE_BYTES, cleaned, rewritten, text_of, with_decimal_points
from dptui.diagnose.parse.tokens import Lexicon
from dptui.errors import InputError
from dptui.problems.problem import Problem

__all__ = [
    "MAX_PASTE_BYTES",
    "Item",
    "Naming",
    "Policy",
    "Printout",
    "QTable",
    "Reading",
    "Table",
    "namings",
    "read",
]

MOST_READINGS = 60  # of one run
_SOURCE = re.compile(
    r"^[ \t]{0,40}(?:def \w+\(|class \w+[(:]|import \w|from [\w.]+ import |(?:for .+ in|while) .+:$)",
    re.MULTILINE,
)


def read(output: object, problem: Problem) -> Printout:
    text = text_of(output)
    crash = text.find("Traceback (most recent call last)")
    if crash < 0 and (len(_SOURCE.findall(text[:20_000].replace("\r", ""))) > 1 or '"nbformat"' in text):
        raise InputError(
            "is a program, and why reads what a program printed. Use: dptui debug SCENARIO PROGRAM"
        )
    crash_line = None if crash < 0 else text.count("\n", 0, crash) + 1
    printed = text if crash < 0 else text[:crash]
    text = cleaned(printed, problem.shape)
    lexicon = Lexicon(text, problem)
    text, legend = legend_in(text, lexicon, problem)
    text = rewritten(with_labelled_rows(text, lexicon), problem.names or (), lexicon.actions_in)
    pointed = with_decimal_points(text)
    found = results_of(pointed or text, lexicon, problem)
    if pointed and not found.results:  # the commas were separators after all
        found = results_of(text, lexicon, problem)
    placed = [(result.block.line, result.readings) for result in found.results]
    if not placed and (route := route_in(printed, lexicon, problem)):
        placed, found = [(route.item.line, [[route]])], Results([], [], [], None)
    runs, counted = _runs(text, placed, problem, legend)
    unread = (*(block.line for block in found.unread), *filter(None, [found.stray]))
    if any(block.shortened for block in found.unread) or not (runs or (counted and not unread)):
        raise InputError(_refusal(found, problem, crash_line))
    return Printout(runs or counted, unread, crash_line)


def _runs(
    text: str, placed: Sequence[tuple[int, Readings]], problem: Problem, legend: tuple[str, ...]
) -> tuple[list[list[Reading]], list[list[Reading]]]:
    """The readings of each algorithm's output that has tables, and of each that has only counts."""
    lines = text.split("\n")
    runs, counted = [], []
    for (start, method), (end, _) in pairwise([*sections(lines), (len(lines) + 1, None)]):
        words = "\n".join(lines[start - 1 : end - 1])
        blank = Reading(counts=tuple(counts_in(words)), method=method, claims_end=claims_end(words))
        inside = [readings for line, readings in placed if start <= line < end]
        if readings := list(_readings(inside, problem, blank, legend)):
            runs.append(sorted(readings, key=lambda reading: reading.layout != "as-is")[:MOST_READINGS])
        elif blank.counts:
            counted.append([blank])
    return runs, counted


def _readings(
    blocks: Sequence[Readings], problem: Problem, blank: Reading, legend: tuple[str, ...]
) -> Iterator[Reading]:
    """Tables of the same form share a layout. A dict and a drawn grid may each have their own."""
    for choice in (0, -1)[: max(map(len, blocks), default=0)]:
        parts = _without_logged_samples([part for block in blocks for part in block[choice]])
        options: dict[str, dict[Place, None]] = {}
        for part in parts:
            options.setdefault(part.form, {}).update(dict.fromkeys(part.places))
        for part in parts:  # a layout must suit them all, if any does
            layouts = {layout for layout, _ in part.places}
            options[part.form] = {one: None for one in options[part.form] if one[0] in layouts} or options[
                part.form
            ]
        listed = [part.item for part in parts if part.form == "list"]
        if (
            "grid" in options
            and listed
            and all(isinstance(one, Policy) and one.codes[0].isdecimal() for one in listed)
        ):
            # With both a layout and an order of actions of its own, a wrong list of numbers can come out right.
            del options["list"]
        for places in islice(product(*options.values()), MOST_READINGS**2) if parts else ():
            turned = {layout for layout, _ in places} - {"as-is"}
            if len(turned) > 1:
                continue
            chosen = dict(zip(options, places, strict=True))
            items = tuple(
                part.placed(chosen.get(part.form) or chosen["grid"], problem, legend) for part in parts
            )
            drawn = chosen.get("grid", ("as-is", 0))[0]
            yield replace(blank, items=items, layout=min(turned, default="as-is"), drawn=drawn)


def _without_logged_samples(parts: Sequence[Part]) -> list[Part]:
    """A log that follows one state from sweep to sweep is not a result, except for its last line."""
    logged = {part for part in parts if part.is_sample and part.item.caption.step is not None}
    if len({part.item.caption.step for part in logged}) < 2:
        return list(parts)
    return [
        part for part in parts if part not in logged or (part is parts[-1] and isinstance(part.item, Table))
    ]


def _refusal(found: Results, problem: Problem, crash: int | None) -> str:
    if found.stray and not found.unread:
        return f'line {found.stray}: these numbers fit no states. Label each, as in "State 3: 0.81".'
    unread = found.unread or [block for block in found.blocks if len(block.cells) > 3]
    if crash and not unread:
        return (
            f"line {crash}: the program crashed before it printed a result. Use: dptui debug SCENARIO PROGRAM"
        )
    if not unread:
        return "holds no table of values, policy or count of sweeps. Paste what print(V) shows."
    block = max(unread, key=lambda block: (block.shortened, len(block.cells)))
    if block.shortened:
        return (
            f'line {block.line}: this table was shortened with "...". Print it whole: '
            "np.set_printoptions(threshold=sys.maxsize), or print(frame.to_string())."
        )
    shape = " × ".join(map(str, problem.shape)) + (f" = {problem.size}" if len(problem.shape) > 1 else "")
    if any(row.key is not None for row in block.rows):
        return (
            f"line {block.line}: these labels do not fit this problem's {shape} states. Check the scenario."
        )
    widths = [len(row.cells) for row in block.rows]
    rows = f" ({len(widths)} rows of {widths[0]})" if len(widths) > 1 == len(set(widths)) else ""
    return (
        f"line {block.line}: the table here has {len(block.cells)} entries{rows}, and this problem has {shape} "
        'states. Check the scenario, or label each number, as in "State 3: 0.81".'
    )
