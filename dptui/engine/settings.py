"""The `[solver]` table. Each description is the setting's help, on screen and in the docs."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

Algorithm = Literal["evaluation", "value-iteration", "policy-iteration"]
TieRule = Literal["keep", "first", "last", "stay", "split", "random", "script"]

ALGORITHM_NAMES: dict[str, str] = {
    "evaluation": "Policy evaluation",
    "value-iteration": "Value iteration",
    "policy-iteration": "Policy iteration",
}
ALGORITHM_ALIASES = {
    "eval": "evaluation",
    "policy-evaluation": "evaluation",
    "vi": "value-iteration",
    "pi": "policy-iteration",
}
DEFAULT_THETA = 1e-8
DEFAULT_TIE_TOLERANCE = 1e-9
MAX_SWEEPS = 10**9

PolicyText = str | int | tuple[str | int, ...]


class Solver(Struct, frozen=True, forbid_unknown_fields=True):
    algorithm: Annotated[
        Algorithm, Meta(description="What to run; also eval, vi or pi.", extra={"aliases": ALGORITHM_ALIASES})
    ] = "value-iteration"
    update: Annotated[
        Literal["synchronous", "in-place"],
        Meta(description="Read the last sweep's values (two arrays), or the newest ones (one array)."),
    ] = "synchronous"
    order: Annotated[
        Literal["rows", "columns", "reverse"], Meta(description="The order of states in an in-place sweep.")
    ] = "rows"
    theta: (
        Annotated[
            float,
            Meta(
                ge=0,
                description="Stop when a sweep's change is below this. Unset: 1e-8, less for tiny rewards.",
            ),
        ]
        | None
    ) = None
    stop: Annotated[
        Literal["max", "sum", "span"],
        Meta(description="How a sweep's change is measured: largest, total, or largest minus smallest."),
    ] = "max"
    max_sweeps: Annotated[
        int, Meta(ge=1, le=MAX_SWEEPS, description="Give up after this many sweeps, with status limit.")
    ] = 1_000_000
    initial_values: Annotated[
        float | str | tuple[float, ...],
        Meta(description="V at sweep 0: a number, a table, or random (from 0 to 1)."),
    ] = 0.0
    policy: Annotated[
        PolicyText,
        Meta(description="The policy to evaluate or start from: uniform, random, an action or a table."),
    ] = "uniform"
    evaluation: Annotated[
        Literal["converge", "exact"] | Annotated[int, Meta(ge=1)],
        Meta(description="Sweep until theta, solve the linear system, or (policy iteration) take N sweeps."),
    ] = "converge"
    warm_start: Annotated[
        bool, Meta(description="Start each evaluation from the last one's values, not from initial_values.")
    ] = True
    tie_break: Annotated[TieRule, Meta(description="Which of several equally good actions is chosen.")] = (
        "keep"
    )
    tie_script: Annotated[
        tuple[PolicyText, ...],
        Meta(description="For tie_break = script: the policy that each improvement prefers."),
    ] = ()
    tie_tolerance: (
        Annotated[
            float,
            Meta(
                ge=0, description="Actions this close to the best are tied; 0 is a raw argmax. Unset: 1e-9."
            ),
        ]
        | None
    ) = None
    seed: Annotated[int, Meta(ge=0, description="The seed of everything random.")] = 0
    mistakes: Annotated[
        tuple[str, ...], Meta(description="Common bugs to switch on, to watch what they do.")
    ] = ()
    round_digits: (
        Annotated[int, Meta(ge=0, le=15, description="Decimals kept by rounded-values. Unset: float32.")]
        | None
    ) = None
    outcome_order: Annotated[
        tuple[str, ...], Meta(description="The order of outcomes for the mistakes that keep only the last.")
    ] = ()
