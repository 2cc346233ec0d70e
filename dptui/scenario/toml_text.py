"""Reads TOML, and names the usual typing slips when it is not valid."""

import re
import tomllib
from typing import Any

from dptui.errors import InputError, quoted
from dptui.files import refuse_control_characters

MAX_DEPTH = 32
_DEEP_KEY = re.compile(rf"^[ \t\[]*(?:[\w\"'-]+[ \t]*\.[ \t]*){{{MAX_DEPTH}}}[^=\n\]]*[=\]]", re.MULTILINE)

SLIPS = (
    (r"[“”‘’]", 'It has curly quotes. Use straight ones: ".'),
    (
        r"[＝，［］｛｝．：；＂－＃０-９【】。\u3000\u00a0]",
        "It has full-width punctuation or an unusual space. Retype it in ASCII.",
    ),
    (r"[=\[,]\s*[−–]", "It has a typographic minus. Use a hyphen: -."),
    (r"=\s*-?\d+,\d+\s*(#|$)", "Use a decimal point, not a comma."),
    (r"[=\[,]\s*-?(\.\d|\d+\.(?!\d))", "A number needs a digit on both sides of its point, as in 0.9."),
    (r"[=\[,]\s*\d+\s*/\s*\d+", 'Put a fraction in quotes, as in "1/3".'),
    (r"=\s*(True|False|TRUE|FALSE)\b", "Write true and false in lower case."),
    (r'"[^"]*\\', "In double quotes a backslash starts an escape. Use / in paths, or single quotes."),
    (r"^\s*[\w.]+\s*:", "Write key = value, with an equals sign."),
    (
        r"^\s*([^\w\s\"'\[#]|[^\x00-\x7f]+)\s*=",
        'Put a key that is not ASCII letters in quotes, as in "*" = {}.',
    ),
    (r"[=\[]\s*(?!true|false)[^\W\d]", 'Put text in quotes, as in "value-iteration".'),
)


def parse_toml(text: str) -> dict[str, Any]:
    refuse_control_characters(text)
    try:
        if "=" in text and _DEEP_KEY.search(text):
            raise RecursionError
        return tomllib.loads(text)
    except RecursionError:
        raise InputError("is nested too deeply. No key here needs more than a few levels.") from None
    except ValueError as error:
        raise InputError(_explained(str(error), text)) from None


def _explained(message: str, text: str) -> str:
    reason, _, place = message.partition(" (at ")
    found = re.match(r"line (\d+)", place)
    if not found:
        return f"is not valid TOML: {reason[:200]}. Check that every quote and bracket is closed."
    line = text.split("\n")[int(found[1]) - 1].strip()[:500]
    fix = next((fix for pattern, fix in SLIPS if re.search(pattern, line)), "Correct that line.")
    if "overwrite" in reason or "twice" in reason:
        fix = "This key or table is given twice. Keep one."
    return f"line {found[1]}, {quoted(line)}, is not valid TOML: {reason[:200]}. {fix}"


def parse_value(text: str) -> Any:
    """A TOML value; bare words are text."""
    try:
        parsed = parse_toml(f"value = {text}")
    except InputError:
        return text.strip()
    return parsed["value"] if len(parsed) == 1 else text
