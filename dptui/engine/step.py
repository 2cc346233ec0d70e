"""What a run looks like after each step, and how it ended."""

from typing import Literal

from msgspec import Struct

from dptui.engine.arrays import Floats, Mask

Status = Literal["converged", "paused", "stopped", "limit", "diverges", "cycles"]
Cause = Literal[
    "theta",  # converged
    "asked",  # paused
    "span",  # stopped: the span test passed and the max test did not
    "aliased",  # stopped: the change was measured between an array and itself
    "free-loop-missed",  # stopped: at gamma 1, a loop that pays nothing beats this policy
    "free-loop-holds",  # stopped: at gamma 1, a loop that pays nothing keeps values it never earns
    "max-sweeps",  # limit
    "best-loop",  # diverges, under the best policy
    "policy-loop",  # diverges, under the policy being evaluated
    "overflow",  # diverges
    "values-repeat",  # cycles
    "policies-repeat",  # cycles
]


class Ending(Struct, frozen=True):
    status: Status
    cause: Cause
    bound: float | None = None  # no value is further than this from the exact answer
    loop: tuple[int, ...] = ()  # the states to blame
    gain: float = 0.0  # has the sign of what the loop pays per step


class Step(Struct, frozen=True, eq=False):
    """Everything needed to carry a run on, so that any step can serve as a checkpoint."""

    kind: Literal["start", "sweep", "solve", "improvement"]
    number: int  # steps of every kind so far
    sweep: int
    values: Floats
    residual: float  # the last sweep's largest change; inf before the first
    policy: Mask | None = None  # None in value iteration
    improvements: int = 0
    policy_sweeps: int = 0  # sweeps since the last improvement
    met_theta: bool = False
    evaluated: bool = False  # this policy's evaluation is over
    stable: bool = False  # this improvement changed nothing
    work: int = 0  # the q values computed so far
    ending: Ending | None = None
