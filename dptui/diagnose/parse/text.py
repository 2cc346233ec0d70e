"""Turns any output into plain text, without the wrappers that libraries print around numbers."""

import io
import re
from collections.abc import Callable, Collection, Mapping
from decimal import Decimal
from itertools import groupby
from typing import Any

import numpy as np

from dptui.diagnose.parse.prose import LETTERS, STATE, role_of
from dptui.errors import InputError
from dptui.files import decode
from dptui.numerals import plain

MAX_PASTE_BYTES = 2_000_000
MOST_NUMBERS = 250_000  # in an array
DEEPEST = 8

_PAIR = r"\(\d{1,7}, ?\d{1,7}\)"
_PLACE = rf"(?:{_PAIR}|\w{{1,9}}(?![.\w]))"
_NOISE = re.compile(
    r"\x1b\[[0-9;?]{0,40}[A-Za-z]|[\ufeff\ufe0e\ufe0f\u200b]"
    r"|\\(?:begin|end)\{\w{1,20}\*?\}(?:\{[^{}\n]{0,200}\})?|\\(?:hline|toprule|midrule|bottomrule|centering)"
    r"|\\(?:textbf|mathbf|text|mathrm)\b|\$"
)
_SPACING = re.compile(
    r"\b(?:dtype|device|grad_fn|requires_grad)[=:] ?[\w.<>':]{1,40}|\bshape=\([\d, ]{1,40}\)"
    r"|\b(?:np\.|numpy\.|tf\.)?(?:array|tensor|matrix|Array|Tensor|defaultdict|OrderedDict|list)(?=\()"
    r"|<(?:class|function) (?:[^<>\n]|<\w{1,9}>){1,80}>"
    r"|\b(?:In|Out) ?\[\d{1,6}\]:|^>>> [\w.]{1,40}(?:\(.{0,160})?$|^>>> "
    r"|\[,\d{1,6}\]|\[\d{1,6},\]|^ {0,8}\[\d{1,6}\](?= {1,20}[-\d\"N])"  # R's labels
    r"|\[\d{1,9} rows x \d{1,9} columns\]|\b\d{4}[-/]\d\d[-/]\d\d(?!\d)|(?<!\d)\d\d:\d\d:\d\d(?:[.,]\d{1,6})?"
    r"|\b\d{1,4} ?[x×] ?\d{1,4}\b|(?<!\*)\*\*(?!\*)|^.{0,200}Warning: .{0,300}(?:\n  \w.{0,200}=.{0,200})?$"
    r"|(?<=\w)\[1:-?\d{1,7}\]|\bb(?=')|\b\d{1,4}(?:\.\d{1,4}){2}\b"  # a slice, bytes, a version
    r"|^.{0,200}\[\d\d:\d\d[<,].{0,80}\]"  # a progress bar
    r"|^[\d \t|]{3,200}(?:<-{1,2}|←)? ?\(?[Ww]ind\b.{0,40}$"  # each column's wind, under the map
    r"|^.{0,200}?\d, (?:False|True)\).*$"  # Gymnasium's table of transitions
    r"|^ {0,8}(?:[a-zA-Z]{1,9} {1,3})?\d{1,7} ?(?:-|\.\.) {0,3}\d{1,7} ?[:|]"  # 10-19: before ten values
    rf"|(?<![\w.-]){_PLACE}(?:( ?)(?:->|→)\1{_PLACE}){{3,}}",  # a path
    re.MULTILINE,
)
_RULE = re.compile(r"^[-=+|_:~*#─-╿ \t]+$", re.MULTILINE)
_NAME = r"(?<![\w.])(?P<name>(?i:[vujqp]|pi|π|mu|policy|value|utility)(?:_?\w{1,6})??\*?)"
_INDEX = rf"[(\[](?P<index>(?:[^()\[\]\n=]|=(?=\S)|{_PAIR}|\]\[){{1,60}})[)\]]"
_WITH_ACTION = rf"(?:{_PAIR}|\d{{1,7}}|'[\w ]{{1,30}}'), (?:'[^'\n]{{1,20}}'|(?<=\), )\d|[A-Za-z]{{1,9}})"
_WRAPPER = r"\b(?:np\.|numpy\.)?(?:float\d{2,3}|u?int\d{1,2}|str_|tensor|Decimal)"
_AXIS = r"[ =:'\"]{0,4}(\d{1,7})"


def _with_named_state(found: re.Match[str]) -> str:
    """V[1][2], v*(3) and Q(s1, up) as a label and a key."""
    name, index = found["name"] or "", found["index"].replace("][", ", ")
    if re.fullmatch(r"[\d(), ]*,[\d(), ]*", index):
        index = f"({', '.join(re.findall(r'[0-9]+', index))})"
    elif re.fullmatch(r"s|a ?\| ?s|s, ?a|win", index):
        return "value" if index == "win" else f"{name}:"
    return f"{name}: state {index} " if name else f"state {index}"


# Other ways to write what the tokens know, in order.
_REWRITES: list[tuple[re.Pattern[str], str | Callable[[re.Match[str]], str]]] = [
    (re.compile(pattern), replacement)
    for pattern, replacement in (
        (rf"{_WRAPPER}\(([^()\[\]\n]{{1,60}})\)", r"\1"),  # np.float64(0.5)
        (r"Fraction\((-?\d{1,99}), (\d{1,9})\)", r"\1/\2"),
        (r"<[A-Z]\w{1,20}\.(\w{1,20}): [^<>\n]{1,20}>|\b[A-Z]\w{1,20}\.([A-Z]\w{0,20})\b", r"\1\2"),  # enums
        (rf"(?i)\(?\b(?:row|r|i|x){_AXIS}[ ,'\"]{{0,4}}(?:column|col|c|j|y){_AXIS}\b\)?", r"(\1, \2)"),
        (rf"{_NAME}{_INDEX}(?= {{0,9}}(?:[:=≈]|is |-> |-?\d))", _with_named_state),
        (rf"(?P<name>)\((?P<index>{_WITH_ACTION})\)(?=:)", _with_named_state),  # a key of a dict of q values
        (r"(?<![\w.])(\d{1,9}(?:\.\d{1,20})?) ?%", lambda found: f"{Decimal(found[1]).scaleb(-2):f}"),
        (r"#?\b[Nn]/[Aa]\b|#(?:DIV/0|VALUE|NUM|REF)!", " none "),
        (r"(?<![\w.-])(\d{1,30}(?:\.\d{0,30})?)-(?![^\s,;|\]])", r"-\1"),  # 1.0-, as in accounts
    )
]
_MOVES = {"(-1, 0)": "↑", "(0, 1)": "→", "(1, 0)": "↓", "(0, -1)": "←", "(0, 0)": "o"}
_LATEX = {r"\uparrow": "↑", r"\downarrow": "↓", r"\leftarrow": "←", r"\rightarrow": "→", r"\circ": "o"}
_COMMA_DECIMAL = re.compile(r"(?<![\d,.(\[])(\d{1,30}),(\d{1,30})(?![\d.]|,-?\d|[)\]]? ?[:=])")
_BRACKETED = re.compile(r"(?<![\w)\]])\((\d{1,30}(\.\d{0,30})?)\)")
_UNBRACKETED = re.compile(r"(?<![\w.(])\d{1,30}(?:\.\d{0,30})?(?![\d.)]| ?[:=])")
_WORD = re.compile(r"[^\W\d_]+")
_Q_OF_ACTION = re.compile(r"(?<![\w.])[Qq]\*?[(\[]'?([^\W\d]{1,20}|[↑→↓←])'?[)\]](?= {0,9}[:=])")
_TRUTHS = re.compile(r"\b(?:true|false)\b(?:[\W\d]{1,80}(?:true|false)\b)*", re.IGNORECASE)
_FLAG = re.compile(  # a label of True or False that says something other than which action is taken
    r"same|equal|match|agree|identical|close|[\w)] ?== ?\w|(?:stable|converged|optimal|changed|done|ok"
    r"|(?:terminal|wall|hole|goal)s?(?: \w+)?)\W*$",
    re.IGNORECASE,
)


def text_of(output: object) -> str:
    if isinstance(output, bytes | bytearray | str) and len(output) > MAX_PASTE_BYTES:
        raise InputError(f"is larger than the limit of {MAX_PASTE_BYTES // 10**6} MB. Paste the last table.")
    if isinstance(output, str):
        return output
    if not isinstance(output, bytes | bytearray):
        return _written(output, 0)
    if output.startswith(b"\x93NUMPY"):
        return _written(_loaded(bytes(output)), 0)
    return decode(bytes(output))


def _loaded(data: bytes) -> Any:
    try:
        return np.lib.format.read_array(io.BytesIO(data), allow_pickle=False)
    except Exception:  # NumPy reports a damaged header with every kind of exception
        raise InputError("is not a .npy file of plain numbers. Save it with np.save(file, V).") from None


def _written(output: Any, depth: int) -> str:
    """As Python would print it, but never shortened."""
    if depth > DEEPEST:
        raise InputError("is nested too deeply. Give an array, a list of arrays, a dict or text.")
    if isinstance(output, Mapping):
        entries = (f"{_key(key)}: {_written(value, depth + 1)}" for key, value in output.items())
        return "{" + ", ".join(entries) + "}\n"
    if not isinstance(output, np.generic) and hasattr(output, "__array__"):
        output = np.asarray(output.detach().cpu() if hasattr(output, "detach") else output)
        if max(output.size, *output.shape, 0) > MOST_NUMBERS or output.size == 0:
            raise InputError(f"has {output.size:,} numbers. Give from 1 to {MOST_NUMBERS:,}.")
        if output.dtype in (np.float32, np.float16):
            output = output.astype(str).astype(float)  # only the digits that it really holds
        output = output.tolist()
    if isinstance(output, list | tuple):
        return "[" + ", ".join(_written(item, depth + 1) for item in output) + "]"
    if isinstance(output, bool | np.bool_):
        return str(int(output))
    if output is None or isinstance(output, str | int | float | np.generic):
        return str(output)
    raise InputError(f"a {type(output).__name__} cannot be read. Give an array, a list, a dict or text.")


def _key(key: Any) -> str:
    return f"({', '.join(map(_key, key))})" if isinstance(key, tuple) else str(key)


def cleaned(text: str, shape: tuple[int, ...]) -> str:
    """Keeps the lines where they were, so that messages can name them. A ruled line becomes ¶."""
    text = plain(_NOISE.sub("", text.replace("\r\n", "\n").replace("\r", "\n")))
    for command, arrow in _LATEX.items():
        text = text.replace(command, arrow)
    text = _SPACING.sub(lambda found: " " + "\n" * found[0].count("\n"), _with_spaced_cells(text, shape))
    return _with_truths_as_digits(re.sub("[│┃║┆]", "|", _RULE.sub(_ruled, text)))


def _ruled(line: re.Match[str]) -> str:
    """A row of walls, such as "# # #", is no rule."""
    is_row = re.search(r"[#*_-][ \t|]+[#*_-]", line[0]) and not re.search(r"-{5}|-\|-|:-|-:", line[0])
    return line[0] if is_row or not line[0].strip() else "¶"


def rewritten(text: str, names: Collection[str], is_action: Callable[[str], object]) -> str:
    states = {name.casefold() for name in names}
    text = _Q_OF_ACTION.sub(
        lambda found: (
            f"q {found[1]} " if is_action(found[1]) and found[1].casefold() not in states else found[0]
        ),
        text,
    )
    for pattern, replacement in _REWRITES:
        text = pattern.sub(replacement, text)
    steps = re.findall(r"([:=>] )?\((?:-1, 0|0, -1)\)", text)
    if any(steps) or len(steps) > 2:  # more than a list of the actions has
        step = r"(?:(?<=[:=>,] )|(?<=\[))\(-?[01], -?[01]\)(?! ?[:=])"
        text = re.sub(step, lambda found: _MOVES.get(found[0], found[0]), text)
    if not re.search(r"\(-[\d.]+\)|\(0\)", text):  # then brackets are no sign
        lines = text.split("\n")
        signed = [_with_minus_signs(line, states) for line in lines]
        if signed != lines and _brackets_are_signs(lines, signed, states):
            return "\n".join(signed)
    return text


def _brackets_are_signs(lines: list[str], signed: list[str], states: set[str]) -> bool:
    """A table shows that they are by a number without them, and that they are not by a zero within them."""
    changed = {at for at, line in enumerate(lines) if line != signed[at]}
    words = set(_WORD.findall(" ".join([*states, *(lines[at].casefold() for at in changed)])))
    is_row = [bool(line.strip()) and set(_WORD.findall(line.casefold())) <= words for line in lines]
    unclear = []
    for _, group in groupby(range(len(lines)), is_row.__getitem__):
        rows = list(group)
        table = "\n".join(lines[at] for at in rows)
        inside = [float(one[1]) for one in _BRACKETED.finditer(table)]
        if changed.isdisjoint(rows) or len(inside) < 2:
            continue
        outside = [one for one in _UNBRACKETED.findall(table) if ("." in one) or "." not in table]
        if any(map(float, outside)):
            return True
        if 0 in inside and not outside:
            return False
        unclear.append(rows[0] + 1)
    if unclear:
        raise InputError(
            f"line {unclear[0]}: every value here is in brackets, which may be minus signs, as in accounts, "
            "or only decoration. Print the values without them, as 0.81 or -0.81."
        )
    return True


def _with_minus_signs(line: str, states: set[str]) -> str:
    """(1.0) is -1.0, as in accounts, unless it follows a word or an action, or is a label or an action's number."""
    has_decimals = "." in line
    found = [one for one in _BRACKETED.finditer(line) if bool(one[2]) == has_decimals]
    leads = (line[max(one.start() - 9, 0) : one.start()] for one in found)
    is_aside = all(re.search(r"[^\s\d.,;:=|&)\[] *$|(?<![\d.])\d+ $", lead) for lead in leads)
    label = line[: found[0].start()].strip().casefold() if len(found) == 1 else ""
    is_a_value = label in states or re.fullmatch(rf"(?:(?:{STATE}|s) ?)?\d+", label)
    if (is_aside and not is_a_value) or (len(found) == 1 and not has_decimals):
        return line
    return _BRACKETED.sub(lambda one: f" -{one[1]}" if bool(one[2]) == has_decimals else one[0], line)


def _with_truths_as_digits(text: str) -> str:
    """True and False as 1 and 0, unless they report a check, as in "stable: True"."""

    def digits(found: re.Match[str]) -> str:
        before = text[max(found.start() - 200, 0) : found.start()].split("\n")
        label = next(filter(LETTERS.search, reversed(before)), "")
        is_logged = role_of(label) in ("step", "other") and found[0].isalpha()
        is_logged &= not re.search(r"\bR\W*$", label)  # right, not a reward
        if is_logged or _FLAG.search(re.sub(r"\d", "", label)):
            return found[0]
        return re.sub("(?i)false", "0", re.sub("(?i)true", "1", found[0]))

    return _TRUTHS.sub(digits, text) if len(re.findall(r"(?i)\b(?:true|false)\b", text)) > 1 else text


def _with_spaced_cells(text: str, shape: tuple[int, ...]) -> str:
    """A grid drawn with one character a cell and no spaces, as in "DHRG", with spaces put in."""
    if len(shape) != 2 or min(shape) < 2:
        return text
    row = rf"[ \t|]*[^\s\[\],|abcefghijkmnpqtwyz]{{{shape[1]}}}[ \t|]*(?:\n|\Z)"
    grid = re.compile(
        rf"^(?:{row}){{{shape[0]}}}|\b(?=[A-Z]{{9}})[A-Z]{{{shape[0] * shape[1]}}}\b", re.MULTILINE
    )
    return grid.sub(lambda found: found[0] if re.search(r"\d\.|-\d", found[0]) else " ".join(found[0]), text)


def with_decimal_points(text: str) -> str | None:
    """The text with 0,81 as 0.81, if that is how it seems to write its decimals."""
    pointed, commas = _COMMA_DECIMAL.subn(r"\1.\2", text)
    return pointed if commas > 2 * len(re.findall(r"\d\.\d", text)) else None
