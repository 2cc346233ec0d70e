"""The one error that users see, and the pieces of its messages."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager


class InputError(ValueError):
    """Bad input. The message gives the place, what is wrong, and the fix."""

    def __str__(self) -> str:
        return printable(super().__str__())


@contextmanager
def at(place: str) -> Iterator[None]:
    """Put a file, key or line in front of any `InputError` raised inside."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{place}: {error}") from None


def printable(text: str) -> str:
    """Control characters spelt out, so that a user's text cannot steer the terminal."""
    return text.translate(_SPELT)


_SPELT = {code: f"\\x{code:02x}" for code in (*range(10), *range(11, 32), *range(127, 160))}


def quoted(value: object) -> str:
    text = str(value).replace("\n", " ")
    return f'"{text[:57]}..."' if len(text) > 60 else f'"{text}"'


def listing(names: Iterable[str], most: int = 12, joint: str = "and") -> str:
    shown = list(names)
    if len(shown) > most:
        return f"{', '.join(shown[:most])} and {len(shown) - most:,} more"
    return f"{', '.join(shown[:-1])} {joint} {shown[-1]}" if len(shown) > 1 else "".join(shown)


def suggestion(word: str, known: Iterable[str]) -> str:
    """The nearest known name, or else the choices."""
    from difflib import get_close_matches

    by_folded = {name.casefold(): name for name in known}
    nearest = get_close_matches(word[:100].casefold(), list(by_folded)[:5000], 1)
    if nearest:
        return f"Did you mean {quoted(by_folded[nearest[0]])}?"
    return f"Use {listing(by_folded.values(), 20, 'or')}." if by_folded else ""


def missing_extra(extra: str, purpose: str) -> InputError:
    return InputError(
        f'{purpose} needs the "{extra}" extra. In dptui\'s folder, run: pip install ".[{extra}]"'
    )
