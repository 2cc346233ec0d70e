"""Policies and values written as text, laid out like the problem."""

import re
from collections.abc import Sequence

import numpy as np

from dptui.engine.arrays import Floats, Mask
from dptui.engine.settings import PolicyText
from dptui.engine.ties import at_random, first, preferring
from dptui.errors import InputError, at, quoted, suggestion
from dptui.numerals import parse_number, plain
from dptui.problems.problem import Problem

BLANKS = ("-", "#")
SPELLINGS = {"↑": "^uU", "↓": "vVdD", "←": "<lL", "→": ">rR", "o": "OsS○", "x": "X"}


def words_of(text: str) -> list[str]:
    return re.sub(r"[,;\[\]]", " ", plain(text)).split()


def per_state(words: Sequence[str], problem: Problem) -> list[str]:
    """One word for each state. Walls, or all the states with no action, may be left out."""
    for listed in (np.ones(problem.size, bool), ~problem.walls, problem.model.acting):
        if len(words) == listed.sum():
            spread = np.full(problem.size, "-", object)
            spread[listed] = words
            return list(spread)
    laid_out = " × ".join(map(str, problem.shape))
    raise InputError(
        f"has {len(words)} entries for {laid_out} states. Give one for each, and - where none applies."
    )


def require_layout(text: str, problem: Problem) -> None:
    """A table with an entry for each cell can still have them in the wrong rows."""
    if len(problem.shape) != 2:
        return
    rows, columns = problem.shape
    lengths = [len(words) for line in text.splitlines() if (words := words_of(line))]
    if max(lengths, default=0) == 1:  # no spaces between the cells
        lengths = [len(word) for word in words_of(text)]
    if sum(lengths) != problem.size or len(lengths) == 1:
        return
    if len(lengths) == rows or lengths == [rows] * columns:
        for number, length in enumerate(lengths, 1):
            if length != columns:
                raise InputError(
                    f"row {number} has {length} entries, and the problem has {rows} rows of {columns}. "
                    "Lay the table out like the map."
                )


def read_values(table: str | Sequence[float], problem: Problem) -> Floats:
    """NaN where the table has a blank."""
    if isinstance(table, str):
        require_layout(table, problem)
    words = per_state(
        words_of(table) if isinstance(table, str) else [repr(number) for number in table], problem
    )
    values = np.full(problem.size, np.nan)
    for state, word in enumerate(words):
        if word not in BLANKS:
            with at(f"state {problem.label(state)}"):
                values[state] = parse_number(word)
    return values


def read_actions(table: PolicyText, problem: Problem) -> Mask:
    """The actions that a policy table marks, whether or not they are on offer."""
    words = [str(word) for word in table] if isinstance(table, tuple) else str(table).split()
    known = _spellings(problem)
    if isinstance(table, str):
        require_layout(table, problem)
    if not isinstance(table, tuple) and not known.keys() >= set(words):
        words = words_of(str(table))
    if problem.arrows and len(words) < problem.size == len("".join(words)):
        words = list("".join(words))
    words = per_state(words, problem)
    distinct = {word: number for number, word in enumerate(dict.fromkeys(words))}
    marked = np.zeros((len(problem.actions), len(distinct)), bool)
    unknown = np.zeros(len(distinct), bool)
    for word, number in distinct.items():
        parts = (
            [word] if word in known else word.split("|") if "|" in word or not problem.arrows else list(word)
        )
        parts = [word.casefold()] if problem.arrows and word.casefold() in known else parts
        for part in parts:
            if part in known:
                marked[known[part], number] = True
            elif word not in BLANKS:
                unknown[number] = True
    numbers = np.array([distinct[word] for word in words])
    # A state with no action may show anything, such as the map's own symbol.
    if (wrong := unknown[numbers] & problem.model.acting).any():
        state = int(wrong.argmax())
        fix = suggestion(words[state], problem.glyphs)
        raise InputError(f"state {problem.label(state)}: {quoted(words[state])} is not an action. {fix}")
    return marked[:, numbers] & problem.model.acting


def _spellings(problem: Problem) -> dict[str, int]:
    known: dict[str, int] = {}
    for action, glyph in enumerate(problem.arrows or ()):
        known |= dict.fromkeys(SPELLINGS.get(glyph, ""), action)
    for names in (problem.arrows or (), problem.actions):
        known |= {name: action for action, name in enumerate(names)}
    return known


def action_named(name: str, problem: Problem) -> int | None:
    known = _spellings(problem)
    return known.get(name, known.get(name.casefold()) if problem.arrows else None)


def read_policy(text: PolicyText, problem: Problem, seed: int, strict: bool = True) -> Mask:
    """`solver.policy`. A state that lacks the one action named takes its first."""
    available = problem.model.available
    if not isinstance(text, tuple):
        name = str(text).strip()
        if name not in problem.actions and name.casefold() in ("uniform", "random"):
            return available.copy() if name.casefold() == "uniform" else at_random(available, seed + 1)
        action = action_named(name, problem)
        if action is not None:
            return first(preferring((np.arange(len(available)) == action)[:, None], available))
        if len(words_of(name)) < 2 and not (problem.arrows and len(name) == problem.size):
            raise InputError(
                f"{quoted(name)} is not a policy. {suggestion(name, ['uniform', 'random', *problem.actions])}"
            )
    marked = read_actions(text, problem)
    choosing = available.sum(axis=0) > 1
    wrong = choosing & ((marked & ~available).any(axis=0) | ~marked.any(axis=0))
    if strict and wrong.any():
        state = int(wrong.argmax())
        raise InputError(
            f"state {problem.label(state)}: {quoted(problem.glyphs_in(marked, state))} is not on offer there. "
            f"Choose from {quoted(problem.glyphs_in(available, state))}."
        )
    return preferring(marked, available)


def policy_text(policy: Mask, problem: Problem) -> PolicyText:
    """A policy table that `read_policy` reads back."""
    words = [problem.glyphs_in(policy, state) for state in range(problem.size)]
    if not problem.arrows and any(words_of(name) != [name] for name in problem.actions):
        return tuple(words)
    width = problem.shape[1] if len(problem.shape) == 2 else 25
    return "".join(" ".join(words[start : start + width]) + "\n" for start in range(0, len(words), width))
