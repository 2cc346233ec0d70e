"""One plain sentence for each fault that `debug` can find."""

from typing import Any

from dptui.debug.findings import Cause, Convention, Fault, Findings, Kind, Parameter
from dptui.debug.runner import Run
from dptui.errors import listing
from dptui.numerals import short
from dptui.problems.problem import Problem

MAX_NAMED = 4

SENTENCES: dict[Kind, str] = {
    "successor": "From {state}, your {action} leads to {your_states}. It should lead to {right_states}.",
    "reward": "At {state}, your {action} has an expected reward of {yours}. It should be {right}.",
    "probability": "From {state}, your {action} reaches {other} with chance {yours}. It should be {right}.",
    "probability-sum": "At {state}, the chances of your {action} add up to {yours}. They should add up to 1.",
    "discount": "The next state's value is discounted by {yours}. It should be discounted by γ = {right}.",
    "discounted-reward": "The reward is discounted too. Only the next state's value should be.",
    "scaled": "Every q is multiplied by {yours}. Nothing should scale it.",
    "unweighted-reward": "The chances multiply the next values but not the rewards. They should multiply both.",
    "own-value": "The backup reads the value of {state} itself. It should read the next state's.",
    "missing-action": "At {state}, your backup never considers {action}.",
    "extra-action": "At {state}, one of your q belongs to no action that is on offer there.",
    "floor": "The best q so far starts at {yours}, which beats every real q. The best is {right}.",
    "not-best": "Every q is right, but the value is {taken}. It should be the best q.",
    "not-average": "The value is {taken}. It should be the average of the q, weighted by the policy.",
    "next-action": "The backup reads one action's Q at {other}. It should read the best, or the policy's mean.",
    "carry-over": "The value of {state} includes what was added up for {other}. Each sum should start at 0.",
    "accumulates": "The backup is added to the state's old value. It should replace it.",
    "rounded": "The value is computed as {right}, but stored as {yours}. The table should hold floats.",
    "terminal-value": "Episodes end at {other}, so its value should be {right}. Your backup reads {yours}.",
    "terminal-updated": "Episodes end at {state}, but your sweep backs it up like any other state.",
    "ends-early": "Your backup treats {other} as the end of the episode, but episodes go on from there.",
    "never-updated": "Your sweeps never update {state}, so it keeps the value {yours}.",
    "value": "The value written for {state} is not the backup of the values that were read.",
    "stops-early": "The loop ends too soon, after {sweeps}, while a value still changes by {right}.",
    "wrong-answer": "No sweeps could be followed, but the program prints {yours} for {state}. It should be {right}.",
    "loose-threshold": "The loop ends once the change is below {yours}, which leaves values wrong by up to {right}.",
    "few-sweeps": "The loop ends after {sweeps}, which leaves values wrong by up to {right}.",
    "wrong-horizon": "The loop makes {yours} sweeps, but there are {right} steps to go.",
    "negative-index": "At {state}, your {action} reads {other} at an index below 0, which Python counts from the end.",
    "in-place": "The sweep reads values that it has just written. With a horizon, each stage needs its own table.",
    "two-models": "The policy step compares other q than the backups compute. Both should use the same model.",
    "two-directions": "One of the backup and the policy step takes the greatest q, and the other the least.",
    "twin-actions": "Your {twins} actions do the same in every state.",
    "test-ignored": "The values settle by sweep {right}, but the loop's test never passes, so it makes all {yours}.",
    "never-ran": "The loop never runs, because its test is false from the start.",
    "never-stops": "The values have settled, but the loop goes on: its test never passes.",
    "not-kept": "Each sweep starts from the same values, because the new ones are never kept.",
    "not-greedy": "At {state}, your policy takes {your_action}. The greedy choice is {best_actions}.",
    "policy-stops-early": "Policy iteration ends too soon: at {state}, {best_actions} beats {your_action}.",
    "policy-never-stops": "The policy is optimal, but the loop goes on: its test for a stable policy never passes.",
    "other-policy": "At {state}, your program evaluates another policy than the scenario's.",
    "stale-print": "An earlier table is printed: it shows {yours} for {state}, but the program went on to {right}.",
    "wrong-print": "The printed table shows {yours} for {state}, but the program computed {right}.",
    "wrong-policy-print": "The printed policy shows {your_action} at {state}. The greedy choice is {best_actions}.",
}
_CAUSES: dict[Cause | None, str] = {
    "transposed": "Your chances are those of coming from each state, as when a matrix is used transposed.",
    "no-reward": "Your policy step compares the next states' values, and leaves out the rewards.",
    "worst": "Your policy step takes the worst q.",
}
CAUTIONS = {
    "only-rises": "Take care: the stopping test{where} misses values that fall. It is enough here because they rise.",
    "only-falls": "Take care: the stopping test{where} misses values that rise. It is enough here because they fall.",
    "one-state": "Take care: the stopping test{where} misses the change of some states. It is enough here by luck.",
}
_CONVENTIONS = {
    "in-place": "You sweep in place, and the scenario with two arrays. Early sweeps differ, but not the answer.",
    "two-arrays": "You sweep with two arrays, and the scenario in place. Early sweeps differ, but not the answer.",
    "stored": "Your table is stored {turned}.",
    "printed": "Your print-out is laid out {turned}, unlike the scenario's.",
    "costs": "Your values have the opposite sign: costs for rewards, or the reverse.",
    "actions": "Some states have more or fewer actions than the scenario's, but none that is ever the best.",
}
_VARIANTS: dict[tuple[str, float | str], str] = {
    ("reward_on", "enter"): "You pay a cell's reward on entering it, and the scenario on leaving it.",
    ("reward_on", "leave"): "You pay a cell's reward on leaving it, and the scenario on entering it.",
    ("ends", "on-entry"): "Your episodes end on entering a marked cell, which then has the value 0.",
    (
        "ends",
        "on-exit",
    ): "You hold the reward of a terminal cell as its value, so it is discounted once more.",
    ("ends", "never"): "Your episodes go on after a fall, where the scenario's end.",
    ("horizon", "none"): "You sweep until the values settle, where the scenario has a fixed number of steps.",
    ("edge", "unavailable"): "You leave out moves off the grid, where the scenario lets them stay put.",
}
_TURNED = {
    "flipped": "with the bottom row first",
    "transposed": "with rows and columns swapped",
    "x-y": "by (x, y) from the bottom left",
    "mirrored": "with each row from right to left",
    "reversed": "from the last state to the first",
    "rotated": "turned a quarter left",
}
_ORDINALS: dict[int | None, str] = dict(
    enumerate(("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth"), 1)
)
_TAKEN = {
    "min": "the least q",
    "max": "the greatest q",
    "mean": "the mean of the q",
    "sum": "the sum of the q",
    "one": "one action's q",
}
_LIMITS = {
    "timeout": "The program does not end.",
    "memory": "The program runs out of memory.",
    "output": "The program prints without end.",
}


def variant_sentence(parameter: Parameter) -> str | None:
    """For a setting that is a rule, and not a number."""
    return _VARIANTS.get((parameter.key.rpartition(".")[2], parameter.yours))


def convention_sentence(convention: Convention) -> str:
    return _CONVENTIONS[convention.kind].format(turned=_turned(convention.layout))


def _turned(layout: str) -> str:
    return _TURNED.get(layout, "in another order")


def fault_sentence(findings: Findings, run: Run) -> str:
    fault = findings.fault
    if fault is None or fault.kind == "crash":
        if run.crash and run.ending == "crashed":
            return f"The program crashes with {run.crash.type}: {run.crash.message}".rstrip(": .") + "."
        return _LIMITS.get(run.ending, _LIMITS["timeout"])
    slots = _slots(fault, findings.scenario.problem if findings.scenario else None)
    sentences = [_special_case(fault, findings, slots) or SENTENCES[fault.kind], _CAUSES.get(fault.cause, "")]
    return " ".join(filter(None, sentences)).format(**slots)


def _special_case(fault: Fault, findings: Findings, slots: dict[str, str]) -> str | None:
    """A sentence that fits this fault better than the usual one for its kind."""
    match fault:
        case Fault(cause="shared-rows"):
            return "Every row of your table is the same list, so writing one row writes them all."
        case Fault(cause="piles-up"):
            return "At {state}, each action's sum goes on from the one before. Each should start at 0."
        case Fault(cause="one-snapshot"):
            return "The tables printed for early sweeps all show the last values. Each should be a copy."
        case Fault(cause="no-future"):
            return "The number stored for {state} does not depend on any next state's value. It should."
        case Fault(cause="policy-sum"):
            return "After an improvement, the chances of your policy at {state} add up to {yours}, not 1."
        case Fault(kind="stops-early", yours=float()) if slots["yours"] != slots["right"]:
            return "The loop ends too soon: it measures a change of {yours}, while a value still changes by {right}."
        case Fault(kind="never-stops") if not findings.runs:
            return "The loop never ends: its test never passes."
        case Fault(kind="never-stops", yours=float()) if slots["yours"] != slots["right"]:
            return (
                "The values have settled, but the loop goes on: it measures a change of {yours}, not {right}."
            )
        case Fault(kind="discount", yours=1):
            return "The next state's value is not discounted. It should be multiplied by γ = {right}."
        case Fault(kind="successor", everywhere=True, resembles=int()):
            return 'Your {position} action goes "{resembles}" in every state. It should go "{plain_action}".'
        case Fault(kind="successor", right=()):
            return (
                "From {state}, your {action} adds the value of {your_states}, although it ends the episode."
            )
        case Fault(kind="successor", action=None) if slots["strays"] and slots["missed"]:
            return "At {state}, your backup reads {strays}, where it should read {missed}."
        case Fault(kind="successor", action=None):
            return "At {state}, your backup reads {your_states}. It should read {right_states}."
        case Fault(kind="probability-sum") if findings.verdict == "unknown":
            return SENTENCES[fault.kind].replace(
                "They should add up to 1", "The rest may end the episode, or be lost"
            )
        case Fault(kind="missing-action", everywhere=True):
            return "Your backup never considers {action}."
        case Fault(kind="extra-action", everywhere=True):
            return "At {state}, your backup weighs {yours} actions. The scenario has {right}."
        case Fault(kind="other-policy", everywhere=True, yours=int()):
            return 'Your program gives the values of taking "{your_action}" everywhere, and weighs no other action.'
        case Fault(kind="not-greedy", yours=None):
            return "At {state}, your policy is not greedy. The greedy choice is {best_actions}."
        case Fault(kind="wrong-print", layout=str()):
            return "The values are right, but they are printed {turned}."
        case Fault(kind="wrong-policy-print", layout=str()):
            return "The policy is right, but it is printed {turned}."
    return None


def _slots(fault: Fault, problem: Problem | None) -> dict[str, str]:
    def state(number: int | None) -> str:
        if problem is None or number is None:
            return "no state"
        return state_name(problem, number)

    def action(number: Any, otherwise: str) -> str:
        return problem.actions[number] if problem and hasattr(number, "__index__") else otherwise

    slots = {
        "state": state(fault.state),
        "other": state(fault.other),
        "action": f'action "{action(fault.action, "")}"' if fault.action is not None else "backup",
        "plain_action": action(fault.action, ""),
        "resembles": action(fault.resembles, ""),
        "yours": _number(fault.yours),
        "right": _number(fault.right),
        "position": _ORDINALS.get(fault.position, "own"),
        "turned": _turned(fault.layout or ""),
        "sweeps": "1 sweep" if fault.sweep == 1 else f"{fault.sweep or 0:,} sweeps",
        "taken": _TAKEN.get(str(fault.yours), "something else"),
    }
    if fault.kind == "missing-action" and fault.action is None:
        slots["action"] = "some of the actions"
    if fault.kind == "twin-actions":
        slots["twins"] = listing(_ORDINALS[position] for position in fault.yours)
    if fault.kind == "successor":
        for slot, states in (("your_states", fault.yours), ("right_states", fault.right)):
            slots[slot] = listing(map(state, states), MAX_NAMED) or "the end of the episode"
        slots["strays"] = listing((state(each) for each in fault.yours if each not in fault.right), MAX_NAMED)
        slots["missed"] = listing((state(each) for each in fault.right if each not in fault.yours), MAX_NAMED)
    if fault.kind in ("not-greedy", "policy-stops-early", "wrong-policy-print", "other-policy"):
        slots["your_action"] = action(fault.yours, fault.yours or "another action")
        slots["best_actions"] = listing((action(each, "") for each in fault.right or ()), MAX_NAMED, "or")
    if fault.q:
        digits = next((n for n in range(4, 13) if short(fault.q[0], n) != short(fault.q[1], n)), 4)
        for slot, q in zip(("your_action", "best_actions"), fault.q, strict=True):
            slots[slot] += f" (q = {short(q, digits)})"
    return slots


def state_name(problem: Problem, state: int) -> str:
    """A bare number would read as a value."""
    name = problem.mention(state)
    return f"state {name}" if name.isdigit() else name


def _number(value: Any) -> str:
    return short(float(value), 4) if hasattr(value, "__float__") else str(value)
