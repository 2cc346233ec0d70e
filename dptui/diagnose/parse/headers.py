"""Rewrites a table that has a header as one sentence a row: "state 3 value: 0.81 action: up"."""

import re
from collections.abc import Iterator, Sequence

from dptui.diagnose.parse.prose import STATE, role_of
from dptui.diagnose.parse.tokens import Lexicon

LONGEST_HEADER = 300  # characters
UNLABELLED, DROPPED = "{}", ""

_SPLITS = [  # what a header must hold, and what a field then is
    (delimiter, re.compile(field))
    for delimiter, field in (
        *((bar, rf"[^{bar}]+") for bar in "|&"),
        *((mark, rf'"[^"]*"|\([^()]*\) *|[^{mark}]+|(?<={mark})(?={mark})') for mark in "\t;,"),
        ("  ", r"\S+(?: \S+)*"),
        (" ", r"(?:\([^()]*\)|\[[^\[\]]*\]|\S)+"),
    )
]
_KEYS = {
    "state {}": rf"s|(?:{STATE})s?(?: ?\(.*\)| \w+)?",
    "row {}": "row|r|i|x|行",
    "col {}": "col(?:umn)?|c|j|y|列",
}
_LABELS = {"values": "value: {}", "policy": "action: {}", "q": "q: {}", "step": "sweep {}", "other": DROPPED}


def with_labelled_rows(text: str, lexicon: Lexicon) -> str:
    """Any other text is returned as it is, and every line stays where it was."""
    lines, number = text.split("\n"), 0
    while number < len(lines):
        header = lines[number]
        number += 1
        if across := list(_across(lines, number - 1)):
            lines[number - 1 : number + len(across)] = ["", *across]
            number += len(across)
        if (
            across
            or len(header) > LONGEST_HEADER
            or re.search(r"[:={]|(?<!\w)\[|\d\.|(?i:(?:policy|value) iteration$)", header)
        ):
            continue
        options = [
            (_labels(_fields(header, split), lexicon), split) for mark, split in _SPLITS if mark in header
        ]
        for labels, split in sorted(options, key=lambda option: -len(option[0])):  # the most columns first
            rows = list(_rows(lines, number, split, labels)) if labels else []
            if len(rows) - rows.count("") > 1:
                lines[number - 1 : number + len(rows)] = ["", *rows]
                number += len(rows)
                break
    return "\n".join(lines)


def _across(lines: Sequence[str], start: int) -> Iterator[str]:
    """The lines under one such as "capital 10 20 30", with those states put before their entries."""
    states = re.fullmatch(rf"\W*(?:{STATE}|s)s?((?:[^\w.-]+\d{{1,7}}){{3,}})\W*", lines[start], re.IGNORECASE)
    keys = re.findall(r"\d+", states[1]) if states else []
    for at in range(start + 1, len(lines) if keys else 0):
        fields = re.findall(r"[^\s|,\[\]']+", lines[at])
        label = " ".join(fields[: -len(keys)])
        if role_of(label) not in ("values", "policy"):
            return
        yield label + "".join(
            f" state {key}: {cell}" for key, cell in zip(keys, fields[-len(keys) :], strict=True)
        )


def _fields(line: str, split: re.Pattern[str]) -> list[str]:
    return [field.strip(" \"'") for field in split.findall(line.strip(" \\"))]


def _labels(names: Sequence[str], lexicon: Lexicon) -> list[str]:
    """How to write each column's cells. Nothing unless the names say what the rows or the columns are."""
    names = names[1:] if names and not names[0] else names
    if len(names) < 2 or len(set(names)) < len(names) or any(re.match(r"[-+]?\d", name) for name in names):
        return []
    named = [
        [one for one in lexicon.tokens(re.sub(r"^[Qq]\W*(?:s, ?)?_?", "", n)) if one.key or one.actions]
        for n in names
    ]
    is_across = (
        sum(len(tokens) == 1 for tokens in named) >= max(2, len(names) - 3)
        and len({one.kind for tokens in named for one in tokens if not one.actions or not one.key}) < 2
    )
    labels = []
    for name, tokens in zip(names, named, strict=True):
        key = next(
            (label for label, words in _KEYS.items() if re.fullmatch(words, name, re.IGNORECASE)), None
        )
        if is_across and len(tokens) == 1 and name not in ("s", "V"):
            labels.append(f"{tokens[0].text}: {{}}")
        else:
            labels.append(key or _LABELS.get(role_of(name) or "", UNLABELLED))
    labels[1:] = [DROPPED if label == "sweep {}" else label for label in labels[1:]]
    if ("row {}" in labels) != ("col {}" in labels):
        return []
    is_known = is_across or "state {}" in labels or not {"row {}", "sweep {}", DROPPED}.isdisjoint(labels[:2])
    return labels if is_known and set(labels) - {UNLABELLED, "state {}"} else []


def _rows(lines: Sequence[str], start: int, split: re.Pattern[str], labels: list[str]) -> Iterator[str]:
    """The lines under the header, for as long as they look like the first."""
    first: list[str] = []
    count = skipped = 0
    for at in range(start, len(lines)):
        if not lines[at].strip(" ¶"):
            skipped += 1
            if not lines[at].strip(" ") and (first or skipped > 1):
                return
            continue
        fields = _fields(lines[at], split)
        first = first or fields
        has_index = len(first) == len(labels) + 1 and (first[0].isdecimal() or "state {}" not in labels)
        differing = sum(
            _is_number(a) != _is_number(b) for a, b in zip(first, fields, strict=False) if a and b
        )
        if (
            len(first) - has_index != len(labels)
            or not 1 < len(fields) <= len(first)
            or (differing > 1 and role_of(fields[0]) != "policy")
        ):
            return
        if re.search("[:=]", lines[at]) or not _may_be_under(fields[has_index:], labels, fields[0]):
            return
        yield from [""] * skipped
        yield _sentence(fields, labels, has_index, count)
        count, skipped = count + 1, 0


def _is_number(field: str) -> bool:
    return re.match(r"[-+(]?\.?\d", field) is not None


def _may_be_under(fields: Sequence[str], labels: Sequence[str], first: str) -> bool:
    """A heading such as "state value" may stand above a table of another shape."""
    for field, label in zip(fields, labels, strict=False):
        if label in _KEYS and (
            re.search(r"[\[{]|^-|\d\.\d*[1-9]|\d\.00", field) or re.fullmatch(STATE, field, re.I)
        ):
            return False
        if label == "action: {}" and re.match(r"-?\d+\.\d*[1-9]", field):
            return False
        if label == "sweep {}" and not re.fullmatch(r"\d+(?:[.,]0*)?", field):
            return False
    if any(len(re.findall(r"\d\.\d", field)) > 1 and "[" not in field for field in fields):
        return False
    return (
        "state {}" in labels or 2 * sum(map(_is_number, fields)) >= len(fields) or role_of(first) == "policy"
    )


def _sentence(fields: list[str], labels: list[str], has_index: bool, count: int) -> str:
    cells = list(zip(labels, fields[has_index:], strict=False))
    keys = [
        label.format(cell.removesuffix(".0")) for wanted in _KEYS for label, cell in cells if label == wanted
    ]
    if not keys and has_index:
        keys = [f"state {fields[0]}" if fields[0].isdecimal() and "sweep {}" not in labels else fields[0]]
    elif not keys and all(label not in (UNLABELLED, DROPPED, "sweep {}") for label in labels):
        keys = [f"state {count}"]
    steps = [label.format(re.split("[.,]", cell)[0]) for label, cell in cells if label == "sweep {}"]
    rest = [
        (label or ("" if _is_number(cell) else UNLABELLED)).format(
            re.sub(r"^(-?\d+),(\d+)$", r"\1.\2", cell) or "none"
        )
        for label, cell in cells
        if label not in _KEYS and label != "sweep {}"
    ]
    return re.sub(r"state (\d+, ?\d+)", r"(\1)", " ".join([*steps, *keys, *rest]).strip())
