"""A reason for a result to differ, as a change to the scenario."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any, Literal, get_args

from dptui.engine.settings import Method
from dptui.numerals import short

Verdict = Literal["correct", "convention", "unfinished", "different-problem", "mistake", "unknown"]
PASSING: tuple[Verdict, ...] = ("correct", "convention")

# What a cause adds to the cost of an explanation. The cheapest explanation comes first.
CONVENTION_COST, MISTAKE_COST, USUAL_COST, UNUSUAL_COST, FITTED_COST = 0.6, 0.92, 1.0, 1.2, 1.5


@dataclass(frozen=True, eq=False)
class Cause:
    id: str  # stable: a mistake's name, or the setting that differs
    changes: Mapping[str, Any]
    verdict: Verdict
    does: str  # completes "Your code ..."
    fix: str  # a sentence; for a convention, how to get the scenario's own numbers
    cost: float = USUAL_COST
    is_usual: bool = True  # a known mistake or a usual value, which other bugs seldom imitate
    rounds_only: bool = False  # it can change a policy or the rounds that lead to it, and no single sweep

    @property
    def is_convention(self) -> bool:
        return self.verdict in PASSING

    def unusual(self, cost: float = UNUSUAL_COST) -> "Cause":
        return replace(self, is_usual=False, cost=cost)


def gravest(verdicts: Iterable[Verdict]) -> Verdict:
    return max(verdicts, key=get_args(Verdict).index, default="correct")


def with_id(causes: Iterable[Cause], name: str) -> list[Cause]:
    return [cause for cause in causes if cause.id == name]


def combined(causes: Iterable[Cause]) -> dict[str, Any] | None:
    """The changes of several causes at once; None where two change the same setting."""
    changes: dict[str, Any] = {}
    for cause in causes:
        for key, value in cause.changes.items():
            if key == "solver.mistakes":
                value = list(dict.fromkeys([*changes.get(key, ()), *value]))
            elif key in changes:
                return None
            changes[key] = value
    return changes


def convention(changes: Mapping[str, Any], does: str, to_match: str, rounds_only: bool = False) -> Cause:
    return Cause(
        next(iter(changes)), changes, "convention", does, to_match, CONVENTION_COST, True, rounds_only
    )


def other_problem(changes: Mapping[str, Any], does: str, fix: str) -> Cause:
    return Cause("+".join(changes), changes, "different-problem", does, fix)


def other_number(key: str, name: str, theirs: float, right: float) -> Cause:
    does = f"uses {short(theirs)} for {name}, where this problem has {short(right)}"
    if key == "gamma" and theirs == 1:
        does = f"does not discount (gamma 1), where this problem has gamma {short(right)}"
    return other_problem({key: theirs}, does, f"Use {short(right)} for {name}.")


def other_question(method: Method, is_fixed: bool) -> Cause:
    """Answering by this method, where the scenario asks for the other. Without -a the user may have meant it."""
    does = "ends with one fixed policy's values, where this scenario asks for the optimal ones"
    fix = "Take the best action in each backup, or evaluate and improve until no state changes its action."
    if method.optimizes:
        does = "ends with the optimal values, where this scenario asks for a policy's"
        fix = "Average over the policy's actions, and take no maximum."
    fix += f" If that was meant, {'use' if is_fixed else 'add'} -a {method.aliases[0]}."
    return Cause("solver.algorithm", {}, "mistake" if is_fixed else "different-problem", does, fix)
