"""What the checks found in one recorded run of a learner's program. Data only: the report words it."""

from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple

from dptui.diagnose.causes.cause import Verdict
from dptui.engine.arrays import Floats, Ints
from dptui.scenario.scenario import Scenario

Part = Literal["model", "backup", "stop", "policy", "loop", "print", "crash"]

# Beside each kind: what `Fault.yours` and `Fault.right` hold.
Kind = Literal[
    "successor",  # `action` leads to other states: two tuples of states
    "negative-index",  # reads `other` at an index below 0, which counts from the end; as for successor, or None
    "reward",  # the expected reward of `action`
    "probability",  # the chance that `action` leads to `other`
    "probability-sum",  # the sum of the chances of `action`, and 1
    "discount",  # the discount applied (1 if none), and gamma
    "discounted-reward",  # the reward is multiplied by gamma too: the rewards
    "scaled",  # every q is multiplied by one factor: the factor, and 1
    "unweighted-reward",  # chances multiply the next values but not the rewards: the rewards
    "own-value",  # reads the value of the state itself, not of the next state
    "missing-action",  # `action` is never considered: the numbers of actions
    "extra-action",  # one of their q belongs to no action: the numbers of actions
    "floor",  # the running best starts at a constant that beats every q: that constant, and the best q
    "not-best",  # every q is right but the best is not taken: "min", "max", "mean", "sum" or "other"
    "not-average",  # an evaluation that is no average of the q: "sum", "max", "one" or "other"
    "next-action",  # a Q backup reads one action of `other`, not the best (or the policy's)
    "carry-over",  # includes what was added up for the state before, `other`
    "accumulates",  # adds to the state's old value instead of replacing it
    "in-place",  # under a horizon, reads values of the stage that it is writing: the values
    "two-models",  # the policy step compares other q than the backups do (the author's own problem)
    "two-directions",  # the backups take the greatest q and the policy step the least, or the reverse
    "twin-actions",  # two actions do the same everywhere (the author's own problem): their positions, from 1
    "rounded",  # right until it was stored as a whole or rounded number: the values
    "terminal-value",  # reads a value for `other`, where episodes end: that value, and the right one
    "terminal-updated",  # backs up `state`, where episodes end: the values
    "ends-early",  # treats `other` as the end of the episode
    "never-updated",  # `state` keeps its first value: the values
    "value",  # none of the above: the values
    "wrong-answer",  # no sweeps were seen, but the value printed for `state` is wrong: the values
    "stops-early",  # the test passed too soon: the change that it measured (or None), and the real change
    "loose-threshold",  # the threshold, and the largest error left in the values
    "few-sweeps",  # a fixed number of sweeps, and the largest error left in the values
    "wrong-horizon",  # the number of sweeps, and the scenario's horizon
    "test-ignored",  # the values settle, and only the limit on sweeps ends the loop: that limit, and when they did
    "never-ran",  # the loop's test is false at once
    "never-stops",  # the values have settled and the loop goes on: the change that it measured, and the real one
    "not-kept",  # each sweep starts from the same values, because the new ones are dropped
    "not-greedy",  # the policy at `state` is not greedy: their action (None if unknown), and the best actions
    "policy-stops-early",  # policy iteration ends although `state` can improve: as for not-greedy
    "policy-never-stops",  # the policy is optimal and the loop goes on
    "other-policy",  # evaluates another policy than the scenario's: their action at `state` (None if mixed)
    "stale-print",  # prints an earlier table: the value printed for `state`, and the value computed
    "wrong-print",  # prints other numbers than it computed: as for stale-print
    "wrong-policy-print",  # the printed action at `state`, and the best actions
    "crash",  # see the run's own crash
]

# What lies behind a fault, where that shows.
Cause = Literal[
    "transposed",  # the chances are those of coming from each state
    "shared-rows",  # the rows of the table are one list
    "piles-up",  # each action's sum goes on from the one before
    "one-snapshot",  # the tables that are kept from early sweeps all show the last
    "no-future",  # no backup depends on any value of the table
    "policy-sum",  # the chances that do not add up to 1 are those of an improved policy
    "no-reward",  # the policy step ranks actions by the next state's value alone
    "worst",  # the policy step takes the worst q
]

Reason = Literal[
    "no-table",  # nothing that looks like a table of values; see `Findings.candidates`
    "no-alignment",  # the table's keys do not fit the scenario's states
    "no-model",  # no scenario fits, and the program's own model could not be recovered
    "cut-off",  # right so far, but a limit ended the run
    "only-answer",  # a variable ends up holding the right values, but no sweeps were seen
    "approximate",  # close to the scenario's model but not equal, as when Poisson tails are cut short
    "unread-print",  # what is computed is right, but a printed result could not be matched with it
]


class Line(NamedTuple):
    file: str
    line: int


class Suspect(NamedTuple):
    file: str
    line: int
    score: float  # from 0 to 1
    columns: tuple[int, ...] = ()  # `col_offset` of the expressions most to blame, likeliest first


@dataclass(frozen=True)
class Term:
    """weight × V(state), where the weight is the chance times the discount."""

    state: int | None  # None if their key is no state
    weight: float
    value: float  # what was read
    action: int | None = None  # set where one entry of a Q table was read
    fresh: bool = False  # written earlier in the same sweep
    lines: tuple[Line, ...] = ()  # behind the successor and the weight; the read itself is first


@dataclass(frozen=True)
class Option:
    """One number that a backup chooses from: reward + Σ terms."""

    value: float
    reward: float
    terms: tuple[Term, ...]
    action: int | None = None  # for theirs, the action it most resembles; None for an average over actions
    agrees: bool = True  # with the same action on the other side
    lines: tuple[Line, ...] = ()  # behind the reward


@dataclass(frozen=True)
class Write:
    """One backup of theirs, beside the right backup of the values that they read."""

    run: int  # index into `Findings.runs`
    sweep: int  # from 1
    state: int
    action: int | None  # set for a Q table
    line: Line | None
    yours: float
    right: float
    is_right: bool
    your_options: tuple[Option, ...] = ()  # empty if this sweep's arithmetic was not followed
    right_options: tuple[Option, ...] = ()  # one per action, or one in all for a Q table
    policy: tuple[float, ...] | None = None  # π of each right option; None where the best is taken


@dataclass(frozen=True)
class Fault:
    part: Part
    kind: Kind
    state: int | None = None
    action: int | None = None
    other: int | None = None  # a second state
    yours: Any = None
    right: Any = None
    everywhere: bool = False  # the same fault shows in most states
    resembles: int | None = None  # for a successor: the action that theirs behaves like
    position: int | None = None  # of `action` among the program's own, from 1, where that is known
    sweep: int | None = None
    layout: str | None = None  # in which a wrongly printed table would be right
    cause: Cause | None = None
    q: tuple[float, float] | None = None  # for a policy: of their action, and of the best


class Caution(NamedTuple):
    """A stopping test that is enough for this run, and would end one from other starting values too soon."""

    kind: Literal["only-rises", "only-falls", "one-state"]  # what it notices
    line: Line


class Convention(NamedTuple):
    """A valid way in which a program differs from the scenario."""

    kind: Literal["in-place", "two-arrays", "stored", "printed", "costs", "actions"]
    layout: str = ""  # for "stored" and "printed"


@dataclass(frozen=True)
class Parameter:
    """A setting in which the program differs from the scenario, apparently on purpose."""

    key: str  # as for --set
    yours: float | str
    scenario: float | str | None
    line: Line | None


@dataclass(frozen=True, eq=False)
class RunSummary:
    """One algorithm's run. The evaluations of a policy iteration are one run."""

    algorithm: str
    table: str  # the variable, such as "self.values"
    holds: Literal["v", "q"]
    update: Literal["two-arrays", "in-place", "solve"]
    sweeps: int
    evaluations: int  # 1, except in policy iteration
    loop: Line
    layout: str  # "as-is", "transposed", ...
    keys: tuple[Any, ...]  # of their table
    states: Ints  # the state of each key; -1 for padding
    values: Floats  # their last values, by state; NaN where they keep none
    is_right: bool


@dataclass(frozen=True, eq=False)
class Findings:
    verdict: Verdict
    scenario: Scenario | None  # what the run was held against, with `parameters` applied
    source: Literal["given", "bundled", "recovered", "none"]
    runs: tuple[RunSummary, ...] = ()
    run: RunSummary | None = None  # the first wrong one, or else the last
    fault: Fault | None = None  # the first, in the order of the program's work
    first_wrong: Write | None = None
    suspects: tuple[Suspect, ...] = ()  # likeliest first; every line that could matter
    parameters: tuple[Parameter, ...] = ()
    reason: Reason | None = None  # why the verdict is unknown
    alternative: tuple[Parameter, ...] = ()  # settings under which the fault would be none
    is_similar: bool = False  # the fault is one only if the bundled scenario was meant
    conventions: tuple[Convention, ...] = ()
    caution: Caution | None = None
    unread: tuple[Line, ...] = ()  # lines that print something like a result, which was not checked
    candidates: tuple[str, ...] = ()  # variables that --table could name
    unchecked: tuple[Part, ...] = ()
    latent: int = 0  # q whose terms differ from the model's, whether or not a value showed it
    progress: tuple[float, ...] = ()  # greater when a run of the same program is right for longer
    hints: tuple[float, ...] = ()  # numbers that the right term has and theirs lacks
    answer: Floats | None = (
        None  # the right last value for each of `run.keys`, in their sign; NaN if unchecked
    )
    checked: tuple[Part, ...] = ()  # "policy" and "print", where the program has them
    details: Any = None  # what the checks worked from, for judging edits and for stepping
    restart: dict[str, Any] = field(default_factory=dict)  # recorder options for other starting values

    @property
    def is_ambiguous(self) -> bool:
        """Whether only the author can say what the fault should be changed to."""
        return self.fault is not None and self.fault.kind in ("two-models", "two-directions", "twin-actions")
