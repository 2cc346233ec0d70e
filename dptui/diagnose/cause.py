"""A reason for a result to differ, as a change to the scenario."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from enum import IntEnum
from typing import Any, Literal, get_args

from dptui.numerals import short

Verdict = Literal["correct", "unfinished", "convention", "different-problem", "mistake", "unknown"]
GRAVITY: tuple[Verdict, ...] = get_args(Verdict)


class Rank(IntEnum):
    """Among explanations with equally many causes, the lower comes first."""

    CONVENTION = 0
    MISTAKE = 1
    USUAL = 2
    FITTED = 3
    LAST_RESORT = 4


@dataclass(frozen=True, eq=False)
class Cause:
    changes: Mapping[str, Any]
    verdict: Verdict
    does: str  # completes "Your code ..."
    fix: str
    rank: Rank = Rank.USUAL
    size: int = 1  # how many changes it counts as
    bits: float = 5  # how much freedom choosing it gives, to be outweighed by the evidence
    rounds_only: bool = False  # it can change a policy or the rounds that lead to it, and no single sweep


def combined(causes: Iterable[Cause]) -> dict[str, Any] | None:
    """The changes of several causes at once; None where two contradict each other."""
    changes: dict[str, Any] = {}
    for cause in causes:
        for key, value in cause.changes.items():
            if key == "solver.mistakes":
                value = list(dict.fromkeys([*changes.get(key, ()), *value]))
            elif key in changes:
                return None
            changes[key] = value
    return changes


def other_number(key: str, name: str, theirs: float, right: float) -> Cause:
    does = f"uses {short(theirs)} for {name}, where this problem has {short(right)}"
    if key == "gamma" and theirs == 1:
        does = f"does not discount (gamma 1), where this problem has gamma {short(right)}"
    return other_problem({key: theirs}, does, f"Use {short(right)} for {name}.")


def other_start(value: float) -> Cause:
    return convention(
        {"solver.initial_values": value},
        f"starts every value at {short(value)}",
        "start from the same values",
    )


def other_theta(theta: float) -> Cause:
    return convention(
        {"solver.theta": theta}, f"stops sweeping at theta {short(theta)}", "use the same theta", True
    )


def convention(changes: Mapping[str, Any], does: str, to_match: str, rounds_only: bool = False) -> Cause:
    fix = f"Nothing to fix. To get the same numbers, {to_match}."
    return Cause(changes, "convention", does, fix, Rank.CONVENTION, bits=3, rounds_only=rounds_only)


def other_problem(changes: Mapping[str, Any], does: str, fix: str) -> Cause:
    return Cause(changes, "different-problem", does, fix)
