"""Reading and writing users' files."""

import os
import re
from pathlib import Path
from typing import Any, BinaryIO

from dptui.errors import InputError

_DETECTION: dict[str, Any] = {
    # What spreadsheets, Notepad and PowerShell write.
    "cp_isolation": ["utf_16", "utf_32", "gb18030", "cp1252"],
    "steps": 1,
    "chunk_size": 1 << 14,
    # Tables of numbers and arrows look like noise to the library's tests for prose, so those are off.
    "threshold": 100,
    "language_threshold": 1,
    "preemptive_behaviour": False,
}
# Many short files are valid both as GBK and as Windows-1252, and no detector tells which from a word or two.
# Western text has no ¨, ¾ or éF, and two bytes above ASCII in a row only as small letters in a word: Größe.
_NOT_WESTERN = re.compile(
    rb"[^\x00-\x80\x85\x91-\x97\xa0\xa1\xa3\xab\xb0-\xb2\xb5\xb7\xbf-\xff]"
    rb"|(?!(?<=[a-z])[\xdf-\xff]{2})[\x80-\xff]{2}|[\xe0-\xff][A-Z]"
)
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


def decode(data: bytes) -> str:
    """The text, with \\n for every line end. UTF-8 is not left to the detector, which misreads some of it."""
    try:
        text = data.decode("utf-8-sig")
    except UnicodeDecodeError:
        from charset_normalizer import from_bytes

        unlikely = "cp1252" if _NOT_WESTERN.search(data) else "gb18030"
        matches = from_bytes(data, **_DETECTION)
        text = str(min(matches, key=lambda match: (not match.bom, match.encoding == unlikely), default="\0"))
    if "\0" in text:
        raise InputError("is not a text file. Save it as plain text, in UTF-8.")
    return text.replace("\r\n", "\n").replace("\r", "\n")


def refuse_control_characters(text: str) -> None:
    if found := CONTROL.search(text):
        line = text.count("\n", 0, found.start())
        place = f"line {line + 1} " if "\n" in text else ""
        raise InputError(f"{place}holds the control character U+{ord(found[0]):04X}. Delete it.")


def write_atomically(path: Path, data: bytes) -> None:
    """Writes a temporary file and renames it, so that a failure leaves the old file as it was."""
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
