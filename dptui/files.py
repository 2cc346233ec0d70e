"""Reading and writing users' files."""

import os
import re
from pathlib import Path
from typing import BinaryIO

from dptui.errors import InputError

# What editors, spreadsheets and PowerShell write.
ENCODINGS = ["ascii", "utf_8", "utf_16", "utf_32", "gb2312", "gb18030", "cp1252"]
CONTROL = re.compile(r"[\x00-\x08\x0b\x0c\x0e-\x1f\x7f-\x9f\ud800-\udfff]")


def read_bytes(source: Path | BinaryIO, limit: int) -> bytes:
    try:
        if isinstance(source, Path):
            with source.open("rb") as file:
                return read_bytes(file, limit)
        data = source.read(limit + 1)
    except (OSError, ValueError) as error:
        if isinstance(error, InputError):
            raise
        raise InputError(f"cannot be read: {getattr(error, 'strerror', None) or error}.") from None
    if len(data) > limit:
        raise InputError(f"is larger than the limit of {limit // 10**6} MB.")
    return data


def decode(data: bytes, encodings: list[str] = ENCODINGS) -> str:
    from charset_normalizer import from_bytes

    # Tables of numbers and arrows look like noise to the library's tests for prose, so those are off.
    matches = from_bytes(
        data,
        cp_isolation=encodings,
        steps=1,
        chunk_size=1 << 14,
        threshold=100,
        language_threshold=1,
        preemptive_behaviour=False,
    )
    # Bytes hardly ever fit these two by chance, while almost any fit cp1252 and can pass for its prose.
    strict = (m for name in ("utf_8", "gb2312") for m in matches if name in m.could_be_from_charset)
    match = next(strict, matches.best())
    if match is None or "\0" in str(match):
        raise InputError("is not a text file. Save it as plain text, in UTF-8.")
    return str(match).replace("\r\n", "\n").replace("\r", "\n")


def refuse_control_characters(text: str) -> None:
    if found := CONTROL.search(text):
        line = text.count("\n", 0, found.start())
        place = f"line {line + 1} " if "\n" in text else ""
        raise InputError(f"{place}holds the control character U+{ord(found[0]):04X}. Delete it.")


def write_atomically(path: Path, data: bytes) -> None:
    """The file is either as it was or whole, whatever happens on the way."""
    path = path.resolve()
    draft = path.with_name(f".{path.name}.{os.getpid()}.tmp")
    try:
        with draft.open("xb") as file:
            file.write(data)
            file.flush()
            os.fsync(file.fileno())
        if path.exists():
            draft.chmod(path.stat().st_mode)
        draft.replace(path)
    except OSError as error:
        if draft.is_file():
            draft.unlink()
        raise InputError(f"{path}: cannot be written: {error.strerror}.") from None
