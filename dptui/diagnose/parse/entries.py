"""Decides what the entries of a table are: values, actions, probabilities of actions, or q values."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from dptui.diagnose.parse.layouts import Places, moves_of, open_states
from dptui.diagnose.parse.placing import UNREAD, Part
from dptui.diagnose.parse.precision import numbers_and_units
from dptui.diagnose.parse.printout import Policy, QTable, Table
from dptui.diagnose.parse.prose import caption_of, topic_of
from dptui.problems.problem import Problem

FEW_ENTRIES = 10
SUM_SLACK = 0.021  # probabilities printed to two decimals add up to 1 within this
_WHOLE = re.compile(r"[-+]?\d{1,9}(?:\.0*)?")


class Cell(NamedTuple):
    number: str = ""
    actions: tuple[str, ...] = ()
    is_unknown: bool = False


Readings = list[list[Part]]  # one, or two where the block is ambiguous: the likelier first


def code_of(text: str) -> str:
    return str(int(text.partition(".")[0])) if _WHOLE.fullmatch(text) else ""


def joined(pieces: Sequence[Readings]) -> Readings:
    """The readings of several tables, one after another."""
    pieces = [piece for piece in pieces if piece]
    choices = (0, -1)[: max(map(len, pieces), default=0)]
    return [[part for piece in pieces for part in piece[choice]] for choice in choices]


class Entries:
    def __init__(self, problem: Problem, heading: str) -> None:
        self._problem, self._caption, self.topic = problem, caption_of(heading), topic_of(heading)
        self.moves, self.actions = moves_of(problem), len(moves_of(problem))

    def start_at(self, line: int) -> None:
        """For the next table under this heading."""
        self._caption = replace(self._caption, line=line)

    def per_state(self, cells: Sequence[Cell], places: Places, form: str, topic: str | None) -> Readings:
        texts, actions = [cell.number for cell in cells], [cell.actions for cell in cells]
        table = Table(
            *numbers_and_units(texts), self._caption, integers=not re.search("[.e]", "".join(texts))
        )
        values = [Part(table, places, form)] if any(texts) else []
        filled = sum(bool(cell.number or cell.actions) for cell in cells)
        if (
            sum(cell.is_unknown for cell in cells) > filled < open_states(self._problem)
        ):  # a policy in words that dptui doesn't know
            return [[UNREAD]]
        if topic != "policy" and 2 * filled < min(open_states(self._problem), len(cells)):
            return [[UNREAD]] if topic and filled else []  # a picture of the map, or of a path
        if any(actions) or not values:
            return [[*values, self._policy(actions, places, form)]]
        # A few values are often small whole numbers by chance, so with no heading they must look like codes.
        are_codes = set(texts) <= {"", *map(str, range(self.actions)), *self._problem.actions}
        is_doubtful = topic is None and len(texts) < FEW_ENTRIES and not are_codes
        if topic in ("values", "q") or is_doubtful or not self.are_actions(texts, topic):
            return [values]
        policy = [self._policy([(code_of(text),) if code_of(text) else () for text in texts], places, form)]
        if topic == "policy" and table.integers:
            return [policy]
        is_bare = len(set(texts)) < 4 and (not table.integers or not table.size)
        return [values, policy] if topic is None and is_bare else [policy, values]

    def are_actions(self, texts: Sequence[str], topic: str | None) -> bool:
        """Whether these may be the numbers of actions, with one more to mark terminal states."""
        distinct = {text for text in texts if text and text.casefold() != "nan"}
        if not distinct or not all(map(_WHOLE.fullmatch, distinct)):
            return False
        numbers = {int(code_of(text)) for text in distinct}
        named = {int(name) for name in self._problem.actions if name.lstrip("-").isdecimal()}
        strays = numbers - named - set(range(-1, self.actions + 1))
        if topic == "policy":
            return len(strays) <= 1 or (bool(named) and not self._problem.arrows)
        return not strays and (max(numbers) > 0 or numbers == {0})

    def per_action(
        self, columns: Sequence[Sequence[str]], codes: tuple[str, ...], places: Places, form: str
    ) -> Readings:
        """`codes` are the actions of the columns, if they are named."""
        numbers, units = numbers_and_units([text for column in columns for text in column])
        numbers, units = numbers.reshape(len(columns), -1), units.reshape(len(columns), -1)
        codes = codes or tuple(f"#{column}" for column in range(len(columns)))
        shares = np.nan_to_num(numbers, posinf=0)
        totals = shares.sum(axis=0)
        are_chances = (
            (shares >= 0).all() and totals.any() and ((abs(totals - 1) < SUM_SLACK) | (totals == 0)).all()
        )
        are_marks = ((shares == 0) | (shares == 1)).all() and self.topic == "policy"
        if self.topic != "q" and (are_marks or are_chances):
            marks = shares > 0.5 * shares.max(axis=0)
            return [[Part(Policy(codes, self._caption, marks=marks, listed=marks[0]), places, form)]]
        return [[Part(QTable(codes, self._caption, numbers=numbers, unit=units), places, form)]]

    def _policy(self, actions: Sequence[tuple[str, ...]], places: Places, form: str) -> Part:
        codes = tuple(dict.fromkeys(code for marked in actions for code in marked)) or ("",)
        marks = np.array([[code in marked for marked in actions] for code in codes], bool)
        return Part(Policy(codes, self._caption, marks=marks, listed=marks[0]), places, form)
