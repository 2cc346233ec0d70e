"""The sentence for each kind of clue that `why` finds."""

from collections.abc import Callable
from typing import Any

from dptui.diagnose.why.result import Clue
from dptui.errors import listing
from dptui.numerals import short
from dptui.problems.problem import Problem
from dptui.report.outcome import counted, effort, places

_BLOW_UP = (
    "Usual causes: probabilities or action weights that add up to more than 1, a sum that is not reset for "
    "each state, a gamma above 1, or at gamma 1 an episode that never ends."
)
_SENTENCES = {
    # The print-out as a whole.
    "unread": "What starts on line {line} looks like a result, but fits none of this problem's tables.",
    "crash": "The program crashed: line {line} starts a traceback.",
    "rest-right": "Everything that could be read is right.",
    "side-policy": "These are the right values of a fixed policy.",
    "side-optimal": "These are the optimal values.",
    "earlier-table": "The last table is right. This is about an earlier one, on line {line}.",
    "values-right": "The last table of values is right.",
    "left-over": "What starts on line {line} does not fit the rest of the run.",
    "near": "Every value is within {error:.2g} of the right one, as near as a usual threshold brings it.",
    "cut-off": "Your numbers are cut off after their last digit, not rounded.",
    "sweeps": "Your tables are sweeps {counts}.",
    "count": "That takes {counts} {unit}{offset}.",
    "other-count": "Here {method} takes {end}. Paste the values too.",
    # Where the run stopped.
    "usual-stop": "It stops at sweep {sweep}, which changed no value by more than {change:.2g}: a usual threshold.",
    "coarse-theta": "A theta of {theta} stops at sweep {sweep}, while values still change by {change:.2g}. Use 1e-4.",
    "one-sweep": "A run that ends after one sweep points at the stopping test, not at theta. Look for {tests}.",
    "wrong-test": "The next sweep would still change a value by {change:.2g}. The run would stop here with {tests}.",
    "fixed-sweeps": "After {sweep} sweeps a value still changes by {change:.2g}. Sweep until the change is small.",
    "stopped-early": "The next sweep would still change a value by {change:.2g}. Check the stopping test.",
    "diverges": "Such a run never settles: its values blow up.",
    "better-action": "Another action is worth more at {states}.",
    "one-round-stale": "One more improvement makes this policy optimal, so the table may be one round stale. "
    "Evaluate the last policy before you print.",
    # A table of values.
    "not-finite": f"The values blow up: nan or inf at {{states}}. {_BLOW_UP}",
    "blown-up": f"The values blow up, to {{size:.3g}}. {_BLOW_UP}",
    "blank": "No value is printed for {states}.",
    "all-zero": "Every value is 0, so nothing was learned. Check that the sweep runs, that it writes to the "
    "table that you print, and that a reward can be reached: range(a, b) stops at b - 1.",
    "constant": "Every value is {value}, though the right ones differ from state to state. Check gamma, that "
    "a move leads to another state, and that episodes end.",
    "same-rows": "Every row is the same, as when all rows are one list: [[0] * n] * m. "
    "Write [[0] * n for _ in range(m)].",
    "scaled": "Every value is {factor:.3g} times the right one. Look for a factor or a sign on the reward.",
    "shifted": "Every value differs from the right one by {shift:+.3g}, as when one reward is missed or added.",
    "differs": "At {state}, you have {yours}, and the right value is {right}.",
    "transposed": "The table fits a backup that reads P[next, state] for P[state, next].",
    "only-terminals": "Only terminal states are off. A terminal state's value is 0: its reward is paid on entry.",
    "never-updated": "Still at the starting value: {states}. Check that the sweep's loop reaches every state.",
    "edge": "All the suspects are in {where}. Check what a move does there.",
    "wrong-move": "{state} would fit if {moves}.",
    # A policy.
    "not-greedy": "The policy is wrong in {count}. At {state}, {taken}, but {best}.",
    "never-ends": "This policy never ends the episode from {states}.",
    "constant-policy": "It is the same in every state, as if it was never filled in, or never compared q values.",
    "worst-action": "It takes the worst action everywhere. Look for argmin, or a comparison the wrong way round.",
    "no-reward": "It fits a choice that looks only at V(next). Take the argmax of r + gamma * V[next].",
    "no-future": "It fits a choice that looks only at the reward. Take the argmax of r + gamma * V[next].",
    "mislabelled": "It would be right with its symbols exchanged. Check that they are in the order of your actions.",
    # Two explanations.
    "print-sweep": "To tell, print V after sweep {sweep}. At {state} it is {this} with this cause, "
    "and {first} with the first.",
    "print-q": "To tell, print the final q of {action} at {state}. It is {this} with this cause, "
    "and {first} with the first.",
    "read-the-code": "To tell, read the code: the two print the same values at every sweep.",
}
_TESTS = {
    "span": "a test of the span of the changes (largest minus smallest)",
    "no-abs": "a change taken without abs()",
    "no-abs-reversed": "old - new taken without abs()",
    "last-state": "a delta that each state overwrites",
    "smallest": "a test that any one unchanged state passes",
    "aliased": "one array under two names (use .copy())",
    "inverted": "a comparison the wrong way round",
    "indented": "a return or break inside the loop",
}
_OFFSETS = {
    0: "",
    1: ", and your counter may start at 1",
    -1: ", and your counter may leave out the last one",
}


def sentence(clue: Clue, problem: Problem) -> str:
    def mention(state: int) -> str:
        label = problem.mention(state)
        return f"state {label}" if label.isdigit() else label

    def worth(action: tuple[str, float]) -> str:
        name = f"action {action[0]}" if action[0].lstrip("-").isdigit() else action[0]
        return f"{name} is worth {short(action[1])}"

    def move(action: str, right: int, theirs: int) -> str:
        return f"{action} led to {problem.mention(theirs)}, not {problem.mention(right)}"

    writers: dict[str, Callable[[Any], str]] = {
        "state": mention,
        "states": lambda states: places(problem, states),
        "count": lambda count: counted(count, "state"),
        "counts": lambda counts: listing(map(str, counts)),
        "offset": _OFFSETS.__getitem__,
        "end": effort,
        "tests": lambda tests: listing((_TESTS[test] for test in tests), joint="or"),
        "moves": lambda moves: "; or if ".join(move(*each) for each in moves),
        "taken": lambda taken: listing(map(worth, taken)) or "it has no action that is on offer",
        "best": worth,
        **dict.fromkeys(
            ("value", "yours", "right", "theta", "this", "first"), lambda number: short(number, 7)
        ),
    }
    slots = {name: writers[name](slot) if name in writers else slot for name, slot in clue.slots.items()}
    return _SENTENCES[clue.kind].format(**slots)
