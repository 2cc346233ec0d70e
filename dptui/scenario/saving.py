"""Writes a changed scenario as a file that reopens identically, with its comments kept."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import tomlkit
from tomlkit.exceptions import TOMLKitError

from dptui.errors import InputError
from dptui.files import write_atomically
from dptui.problems.table import file_in
from dptui.scenario.changes import differences, flattened, resolve
from dptui.scenario.loading import SHELF, from_text
from dptui.scenario.scenario import Origin, Scenario
from dptui.scenario.tidy import keyword


def save(scenario: Scenario, path: Path, overwrite: bool) -> Scenario:
    """Returns the scenario as the new file gives it."""
    if path.resolve().parent == SHELF:
        raise InputError(
            f"{path}: is among the bundled scenarios, which stay as they are. Choose another folder."
        )
    if not overwrite and os.path.lexists(path):
        raise InputError(f"{path}: already exists, and was left alone. Choose another name.")
    scenario = _with_file_seen_from(path.parent, scenario.checked())
    unfit = InputError(f"{path}: this scenario's layout cannot hold the changes, so nothing was written.")
    try:
        text = _text_of(scenario)
    except TOMLKitError:
        raise unfit from None
    saved = from_text(text, Origin(str(path), path, text)).checked()
    if differences(scenario.spec, saved.spec):
        raise unfit
    write_atomically(path, text.encode())
    return saved


def _with_file_seen_from(folder: Path, scenario: Scenario) -> Scenario:
    table, origin = scenario.spec.table, scenario.origin.path
    if not (table and table.file and origin) or origin.parent.resolve() == folder.resolve():
        return scenario
    file = file_in(origin.parent, table.file).resolve()
    same_drive = file.drive == folder.resolve().drive
    seen = Path(os.path.relpath(file, folder.resolve())) if same_drive else file
    return scenario.changed({"table.file": seen.as_posix()})


def _text_of(scenario: Scenario) -> str:
    original, changes = scenario.original, dict(scenario.changes)
    for key in ("title", "about", "source"):
        if getattr(scenario.spec, key) != getattr(original.spec, key):
            changes[key] = getattr(scenario.spec, key)
    if not changes:
        return original.origin.text
    document = tomlkit.parse(original.origin.text)
    _pin_expectations(document, scenario)
    for key, value in changes.items():
        _assign(document, resolve(key)[0], value)
    return document.as_string()


def _pin_expectations(document: Any, scenario: Scenario) -> None:
    """The printed numbers hold for the old settings, so each [[expect]] is told to go back to them."""
    undo = {
        key: value for key, value in differences(scenario.spec, scenario.original.spec).items() if value != {}
    }
    undo.pop("table.file", None)
    if not undo:
        return
    for entry, expect in zip(
        document.get(_spelling(document, "expect"), ()), scenario.spec.expect, strict=False
    ):
        pinned = tomlkit.inline_table()
        for key, value in (undo | flattened(expect.set)).items():
            pinned[key] = _item("none" if value is None else value, multiline=False)
        entry[_spelling(entry, "set")] = pinned


def _assign(document: Any, path: tuple[str, ...], value: Any) -> None:
    table = document
    for depth, name in enumerate(path):
        is_users_own = depth > 0 and path[depth - 1] in ("cells", "options")
        key = name if is_users_own else _spelling(table, name)
        if depth < len(path) - 1:
            if key not in table and value is None:
                return
            if not isinstance(table.get(key), Mapping):
                table[key] = tomlkit.inline_table() if depth else tomlkit.table()
            table = table[key]
        elif value is None:
            table.pop(key, None)
        else:
            table[key] = _item(value, multiline=True)


def _spelling(table: Mapping[str, Any], name: str) -> str:
    """The key as this file writes it."""
    return next((key for key in table if keyword(key) == keyword(name)), name)


def _item(value: Any, multiline: bool) -> Any:
    if isinstance(value, Mapping):
        table = tomlkit.inline_table()
        table.update({key: _item(inner, False) for key, inner in value.items()})
        return table
    if isinstance(value, list | tuple):
        return [_item(inner, False) for inner in value]
    if isinstance(value, str) and "\n" in value and multiline:
        escaped = value.replace("\\", "\\\\").replace('"', '\\"')
        return tomlkit.value(f'"""\n{escaped}"""')
    return int(value) if isinstance(value, float) and value.is_integer() and abs(value) < 1e15 else value
