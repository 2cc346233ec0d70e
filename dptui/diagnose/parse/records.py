"""Reads rows that each hold one state: its value, its actions, its q values, or several of those."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace

from dptui.diagnose.parse.entries import Cell, Entries, Readings, code_of, joined
from dptui.diagnose.parse.layouts import Places, is_sample, sizes_of
from dptui.diagnose.parse.prose import LETTERS, Role, role_of
from dptui.diagnose.parse.rows import Row
from dptui.diagnose.parse.tokens import POINTERS, Key, Token
from dptui.problems.problem import Problem

Columns = list[list[str]]

FEW_RECORDS = 4  # so few labelled numbers among other words may be a description of the map


@dataclass
class _Record:
    numbers: dict[Role | None, list[str]] = field(default_factory=lambda: defaultdict(list))
    named: dict[str, str] = field(default_factory=dict)  # the number of each action, as in "left: 0.3"
    actions: tuple[str, ...] = ()
    is_unknown: bool = False


def keyed_tables(rows: Sequence[Row], is_q: bool) -> Iterator[list[Row]]:
    """A table ends where a label comes again, unless its next line goes on about the same state."""
    table: dict[object, Row] = {}
    said: set[object] = set()
    roles: set[Role | None] = set()
    last: Row | None = None
    leads = Counter(map(_wording, rows))
    for row in rows:
        row = _with_numbered_action(row) if is_q or role_of(row.lead) == "q" else row
        first = row.cells[0]
        about = (role_of(row.lead), role_of(first.before), first.text if len(row.cells) > 1 else first.kind)
        goes_on = (
            last
            and last.key == row.key
            and (min(leads[_wording(last)], leads[_wording(row)]) > 1 or len(rows) < 3)
        )
        if last and goes_on and about not in said and (len(row.cells) < 3 or first.actions):
            last.cells += [replace(first, before=f"{row.lead} {first.before}"), *row.cells[1:]]
            said.add(about)
            continue
        is_new = leads[_wording(row)] > 1 and about[0] in ("values", "policy") and about[0] not in roles
        if row.key in table or (is_new and len(table) > 1) or (last and _kind(last.key) != _kind(row.key)):
            yield list(table.values())
            table, roles = {}, set()
        table[row.key] = last = replace(row, cells=list(row.cells))
        said = {about}
        roles.add(about[0])
    yield list(table.values())


def _kind(key: Key | None) -> int:
    return len(key) if isinstance(key, tuple) else 0


def _wording(row: Row) -> tuple[str, ...]:
    return tuple(re.findall(r"[^\W\d]+", row.lead)[-1:])


def _with_numbered_action(row: Row) -> Row:
    """Q(3, 1) = 0.5 is about action 1 in state 3."""
    if not (isinstance(row.key, tuple) and len(row.key) > 1 and len(row.cells) == 1):
        return row
    action = Token("action", str(row.key[-1]), actions=(f"#{row.key[-1]}",))
    return replace(row, key=row.key[:-1], cells=[action, *row.cells])


def is_a_remark(rows: Sequence[Row], problem: Problem) -> bool:
    """Whether these few states are only mentioned: in a description of the map, or as steps of an episode."""

    def is_a_step(row: Row) -> bool:
        roles = {role_of(cell.before) for cell in row.cells}
        return "other" in roles and "values" not in roles

    def is_prose(row: Row) -> bool:
        roles = [(role_of(cell.before) or role_of(row.lead), cell.kind) for cell in row.cells]
        words = " ".join([row.lead, *(cell.before for cell in row.cells)]).casefold().replace("state", "")
        is_told = any(role in ("policy", "q") or (role, kind) == ("values", "number") for role, kind in roles)
        return LETTERS.search(words) is not None and not is_told

    is_few = len(rows) == 1 or (len(rows) < FEW_RECORDS and len(rows) not in sizes_of(problem))
    return (is_few and all(map(is_prose, rows))) or (
        is_sample(len(rows), problem) and all(map(is_a_step, rows))
    )


def read_records(rows: Sequence[Row], entries: Entries, places: Places, form: str) -> Readings:
    lines = _without_wording([row.cells for row in rows])
    labelled = [list(_with_roles(cells, row.lead, entries)) for cells, row in zip(lines, rows, strict=True)]
    # One action beside one number is the best action and the value, unless it reads 'up': 1.0 or q(3, up) = 1.
    # A whole table with one q for each state, of actions that vary, also gives the best.
    may_be_q = (
        form.startswith("sample") or len({cell.actions for cells in lines for cell in cells} - {()}) < 2
    )
    has_names = any(
        len(_names(cells)) > 1 or (may_be_q and _names(cells) and cells[-1][1] == "q") for cells in labelled
    ) or all(
        len(cells) == 2 and _names(cells) and cells[1][0].before.strip("'\" ") == ":" for cells in labelled
    )
    records = [_record(cells, has_names) for cells in labelled]
    found = []
    tables: list[tuple[list[str], Role | None]] = []
    if codes := tuple(dict.fromkeys(action for record in records for action in record.named)):
        codes = entries.moves if set(codes) <= set(entries.moves) else codes
        columns = [[record.named.get(code, "") for record in records] for code in codes]
        found.append(entries.per_action(columns, codes, places, form))
    actions = [record.actions for record in records]
    for role in ("q", "values", "policy", None):
        columns = _columns([record.numbers[role] for record in records])
        is_alone = all(set(filter(record.numbers.get, record.numbers)) <= {role} for record in records)
        topic = role or (entries.topic if is_alone and not any(actions) else None)
        if role is None and len(columns) > 1:
            columns, actions = _without_codes(columns, actions, entries)
        if len(columns) == entries.actions + 1 > 2 and role != "values":
            tables.append((columns.pop(_place_of_values(columns)), "values"))
        if len(columns) != entries.actions or len(columns) < 2:
            tables += [(one, "values" if len(columns) > 1 or topic == "q" else topic) for one in columns]
            continue
        as_q = entries.per_action(columns, (), places, form)
        as_tables = joined(
            [entries.per_state(list(map(Cell, one)), places, form, "values") for one in columns]
        )
        found.append(
            as_q if topic in ("q", "policy") or form.startswith("sample") else [as_q[0], as_tables[0]]
        )
    found += [entries.per_state(list(map(Cell, one)), places, form, topic) for one, topic in tables]
    if any(actions) or 2 * sum(record.is_unknown for record in records) > len(records):
        cells = [Cell("", one, record.is_unknown) for one, record in zip(actions, records, strict=True)]
        found.append(entries.per_state(cells, places, form, "policy"))
    return joined(found)


def _without_wording(lines: list[list[Token]]) -> list[list[Token]]:
    """Without an arrow or a V that stands before a cell in every line."""
    for wording in (*POINTERS, "V"):
        places = [next((at for at, cell in enumerate(line) if cell.text == wording), None) for line in lines]
        is_everywhere = all(
            at is not None or not any(c.actions for c in line) for at, line in zip(places, lines, strict=True)
        )
        followed = sum(at is not None and at + 1 < len(line) for at, line in zip(places, lines, strict=True))
        if is_everywhere and 2 * followed >= len(lines):
            lines = [
                line if at is None else line[:at] + line[at + 1 :]
                for at, line in zip(places, lines, strict=True)
            ]
    return lines


def _with_roles(cells: Sequence[Token], lead: str, entries: Entries) -> Iterator[tuple[Token, Role | None]]:
    """Each cell with what its label says it is. A whole number after "action" becomes that action."""
    role = None if role_of(lead) == "step" else role_of(lead)
    numbers = [cell.text for cell in cells if cell.kind == "number" and role_of(cell.before) != "values"]
    is_one_hot = len(numbers) == entries.actions > 2 and all(
        map(re.compile(r"0|1|[01]?\.\d*").fullmatch, numbers)
    )
    for at, cell in enumerate(cells):
        if said := role_of(cell.before):
            role = said
        elif at and (cells[at - 1].kind != cell.kind or ("." in cell.text) != ("." in cells[at - 1].text)):
            role = role if role == "q" else None
        elif at and role != "policy" and (LETTERS.search(cell.before) or re.search(r"[(\[]", cell.before)):
            role = None
        if role == "policy" and not is_one_hot and cell.kind == "number" and code_of(cell.text):
            cell = replace(cell, kind="action", actions=(code_of(cell.text),))
        if role not in ("other", "step") or cell.kind == "action":
            yield cell, role


def _names(cells: Sequence[tuple[Token, Role | None]]) -> list[int]:
    """The places of the numbers that follow an action's name."""
    places = [
        at
        for at in range(1, len(cells))
        if cells[at][0].kind == "number" and len(cells[at - 1][0].actions) == 1
    ]
    if len(q_places := [at for at in places if cells[at][1] != "values"]) > 1:
        return q_places  # the best action and the value may follow them
    return [at for at in places if (cells[at][1] == "values") == (cells[places[-1]][1] == "values")]


def _record(cells: Sequence[tuple[Token, Role | None]], has_names: bool) -> _Record:
    record, names = _Record(), set(_names(cells) if has_names else ())
    for at, (cell, role) in enumerate(cells):
        if at in names:
            record.named[cells[at - 1][0].actions[0]] = cell.text
        elif cell.kind == "number" and not (has_names and role == "q"):  # which is that of an exit
            record.numbers[role].append(cell.text)
        elif at + 1 not in names and not (cell.text in POINTERS and names and at + 1 < len(cells)):
            record.actions += cell.actions
            record.is_unknown |= cell.is_unknown
    # In "action 3 (right)" the word says what the number means.
    record.actions = tuple(one for one in record.actions if not code_of(one)) or record.actions
    return record


def _columns(rows: Sequence[Sequence[str]]) -> Columns:
    return [[row[at] if at < len(row) else "" for row in rows] for at in range(max(map(len, rows)))]


def _without_codes(
    columns: Columns, actions: list[tuple[str, ...]], entries: Entries
) -> tuple[Columns, list[tuple[str, ...]]]:
    """Takes out the columns of whole numbers that are actions, and any that only repeats a count."""
    whole = [column for column in columns if not re.search("[.e]", "".join(column))]
    if len(whole) == len(columns) and all(map(all, columns)):
        whole = whole[-1:] if len(columns) != entries.actions else []
    codes = [column for column in whole if entries.are_actions(column, "policy") and not any(actions)]
    if len(columns) == 2 != entries.actions and not whole and entries.are_actions(columns[1], None):
        codes = columns[1:] if len(set(columns[1])) > 1 else []
    counts = [column for column in whole if len(set(column)) == 1 and not entries.are_actions(column, None)]
    codes = [column for column in codes if column not in counts]
    if codes:
        actions = [tuple(filter(None, map(code_of, texts))) for texts in zip(*codes, strict=True)]
    return [column for column in columns if column not in codes and column not in counts], actions


def _place_of_values(columns: Columns) -> int:
    """Beside q values, the state's value is the first column, unless the last is the one that repeats the best."""
    repeats = [
        sum(row[at] in (row[1:] if at == 0 else row[:-1]) for row in zip(*columns, strict=True))
        for at in (0, -1)
    ]
    return -1 if repeats[1] > repeats[0] and repeats[1] == len(columns[0]) else 0
