"""Seeded damage to scenarios, --set, CSVs and arrays. A command may refuse it, but never crash or print it raw."""

import contextlib
import io
import json
import random
import re
from functools import cache

import numpy as np
import pytest

from dptui.cli import run
from dptui.errors import InputError
from dptui.files import CONTROL
from dptui.scenario.changes import flattened, parse_assignments, resolve
from dptui.scenario.fields import leaves, schema
from dptui.scenario.loading import SHELF

NAMES = [
    "corridor",
    "world4x3",
    "forest",
    "grid5_teleports",
    "frozen_lake",
    "grid2_by_hand",
    "ties",
    "gymnasium_cliff",
]
TEXTS = [(SHELF / f"{name}.toml").read_text(encoding="utf-8") for name in NAMES]
TEXTS += ["gamma = 1\n[gambler]\ngoal = 9\n", "gamma = 0.5\n[car_rental]\nmax_cars = 3\nrequests = [1, 2]\n"]
CSV = "state,action,next,probability,reward\na,go,a,0.5,1\na,go,b,1/2,-2\nb,go,a,1,0\nb,wait,b,1,0.25\n"
KEYS = [".".join(path) for path, _ in leaves(schema())] + [
    "grid",
    "grid.slip",
    "solver",
    "cells.G",
    "cells.'.'",
]
KEYS += [f"cells.{symbol}.{key}" for symbol in ("G", "S", "'#'") for key in schema().keys["cells"].entry.keys]
WORDS = r"""
0 1 2 -1 3 0.5 -0.0 1e-320 1e100 -1e100 1e400 nan inf 99999999999999999999999 true 2024-01-01 07:00:00
[] [[]] [1] [1,2] [0,0,0] [[1],[2,3]] [{}] ['up'] ['stay'] ['',''] {} {a=1} {left=1} {gamma=0}
'' '-' 'G' 'S' '#' '1/0' '1/3' 'none' 'random' 'exact' 'pi' 'eval' 'in-place' 'split' 'script' 'span'
'wrap' 'unavailable' 'wall' 'on-exit' 'on-entry' 'leave' 'up' '→↓' '=1+1' '[red]' 'reverse' 'value'
'own-value' 'integer-values' 'terminal-ignored' 'aliased-arrays' 'last-outcome-only' 'rounded-values'
"\u001b[2J" "a\rb\nc" "\u0000"
"""
VALUES = WORDS.split()
SCRAPS = [
    *"\"'[]{}=,.;#\\\n\t -|/%eE0",
    '"""',
    "，",
    "“",
    "＝",
    "→",
    "é",
    "²",
    "😀",
    "\x1b",
    "\ufeff",
    "\u2028",
    "\x85",
]


def damaged(text, chance):
    for _ in range(chance.choice([1, 1, 2, 4])):
        lines, at = text.split("\n"), chance.randrange(len(text) + 1)
        match chance.randrange(6):
            case 0:
                text = text[:at] + text[at + chance.choice([1, 1, 3, 30]) :]
            case 1:
                text = text[:at] + chance.choice(SCRAPS) + text[at:]
            case 2:
                lines.insert(chance.randrange(len(lines)), chance.choice(lines))
                text = "\n".join(lines)
            case 3:
                lines.pop(chance.randrange(len(lines)))
                text = "\n".join(lines)
            case _:
                if words := list(re.finditer(r'"[^"\n]*"|(?<![\w"])-?\d[\d.]*', text)):
                    word = chance.choice(words)
                    text = text[: word.start()] + chance.choice(VALUES) + text[word.end() :]
    return text


def in_a_scenario(chance, folder):
    data = bytearray(damaged(chance.choice(TEXTS), chance).encode(chance.choice(["utf-8"] * 5 + ["utf-16"])))
    if data and chance.random() < 0.05:
        data[chance.randrange(len(data))] = chance.randrange(256)
    (folder / "s.toml").write_bytes(data)
    return []


def in_set(chance, folder, assign=None, counts=(1, 1, 2), share=0.15):
    text = chance.choice(TEXTS)
    (folder / "s.toml").write_text(text, encoding="utf-8")
    keys = [
        key for key in KEYS if re.search(rf"^\[?{key.partition('.')[0]}\b", text + "\n[solver]", re.MULTILINE)
    ]
    assign = assign or (lambda key: f"{key}={chance.choice(VALUES)}")
    typed = map(assign, chance.sample(keys, chance.choice(counts)))
    return [f"--set={damaged(text, chance) if chance.random() < share else text}" for text in typed]


@cache
def fitting(key):
    """The values that pass a key's own check, and so reach the builders and the engine."""
    field, found = resolve(key)[1], []
    for value in (*VALUES, *(field.item or field).choices):
        with contextlib.suppress(InputError):
            found += [f"{key}={value}"] * bool(flattened(parse_assignments([f"{key}={value}"])))
    return found


def in_combination(chance, folder):
    return in_set(chance, folder, lambda key: chance.choice(fitting(key) or [key]), counts=[2, 3, 5], share=0)


def in_a_csv(chance, folder):
    text = CSV.replace(",", chance.choice(",,;\t ")).split("\n", chance.randrange(2))[-1]
    (folder / "t.csv").write_bytes(damaged(text, chance).encode())
    (folder / "s.toml").write_text('gamma = 0.5\n[table]\nfile = "t.csv"')
    return []


def in_arrays(chance, folder):
    def array(usual):
        shape = tuple(chance.choices([0, 1, 2, 2, 2], k=chance.randrange(5)))
        odd = np.full(shape, chance.choice([0.5, 1, np.nan, np.inf, -1, True, "a", 1j, np.float16(0.5)]))
        return chance.choice([usual, odd])

    saved = io.BytesIO()
    chance.choice([np.savez, np.savez_compressed])(
        saved, P=array(np.full((2, 2, 2), 0.5)), R=array(np.eye(2))
    )
    data = bytearray(saved.getvalue())
    if chance.random() < 0.5:
        data[chance.randrange(len(data))] = chance.randrange(256)
    (folder / "t.npz").write_bytes(data)
    (folder / "s.toml").write_text('gamma = 0.5\n[table]\nfile = "t.npz"')
    return []


def attempt(damage, seed, folder):
    """The exit status, once the output has been found sound."""
    chance = random.Random(seed)
    command = chance.choice([["solve"], ["solve", "--format=json"], ["solve", "--format=csv"], ["check"]])
    arguments = [*command, str(folder / "s.toml"), *damage(chance, folder), "--set=solver.max_sweeps=200"]
    out, errors = io.TextIOWrapper(io.BytesIO(), "utf-8", write_through=True), io.StringIO()
    with contextlib.redirect_stdout(out), contextlib.redirect_stderr(errors):
        status = run(arguments)
    printed = out.buffer.getvalue().decode()
    assert not CONTROL.search(printed + errors.getvalue()), seed
    assert errors.getvalue().count("\n") == (status == 2), seed
    if "--format=json" in command and status != 2:
        assert json.loads(printed, parse_constant=pytest.fail)["status"]
    return status


@pytest.mark.parametrize("damage", [in_a_scenario, in_set, in_combination, in_a_csv, in_arrays])
def test_damage_is_solved_or_refused(tmp_path, damage):
    statuses = {attempt(damage, seed, tmp_path) for seed in range(200)}
    assert {0, 2} <= statuses <= {0, 1, 2}
