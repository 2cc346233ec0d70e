"""One plain sentence for each fault that `debug` can find."""

from typing import Any

from dptui.debug.findings import Convention, Fault, Findings, Kind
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
    "next-action": "The backup reads the Q of one action at {other}. It should read that state's value.",
    "carry-over": "The value of {state} includes what was added up for {other}. Each sum should start at 0.",
    "accumulates": "The backup is added to the state's old value. It should replace it.",
    "rounded": "The value is computed as {right}, but stored as {yours}. The table should hold floats.",
    "terminal-value": "Episodes end at {other}, so its value should be {right}. Your backup reads {yours}.",
    "terminal-updated": "Episodes end at {state}, but your sweep backs it up like any other state.",
    "ends-early": "Your backup treats {other} as the end of the episode, but episodes go on from there.",
    "never-updated": "Your sweeps never update {state}, so it keeps the value {yours}.",
    "value": "The value written for {state} is not the backup of the values that were read.",
    "stops-early": "The loop ends too soon: its test passes while a value still changes by {right}.",
    "loose-threshold": "The loop ends once the change is below {yours}, which leaves values wrong by up to {right}.",
    "few-sweeps": "The loop ends after {yours} sweeps, which leaves values wrong by up to {right}.",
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
_WITH_MEASURE: dict[Kind, str] = {
    "stops-early": "The loop ends too soon: it measures a change of {yours}, while a value still changes by {right}.",
    "never-stops": "The values have settled, but the loop goes on: it measures a change of {yours}, not {right}.",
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
    problem = findings.scenario.problem if findings.scenario else None
    slots = _slots(fault, problem)
    is_measured = fault.kind in _WITH_MEASURE and fault.yours is not None and slots["yours"] != slots["right"]
    template = _WITH_MEASURE[fault.kind] if is_measured else SENTENCES[fault.kind]
    if fault.kind == "discount" and fault.yours == 1:
        template = "The next state's value is not discounted. It should be multiplied by γ = {right}."
    elif fault.kind == "successor" and fault.everywhere and fault.resembles is not None:
        template = 'Your {position} action goes "{resembles}" in every state. It should go "{plain_action}".'
        slots["position"] = _ORDINALS.get(fault.position, "own")
    elif fault.kind == "probability-sum" and findings.verdict == "unknown":
        template = template.replace(
            "They should add up to 1.", "That is right only if the rest ends the episode."
        )
    elif fault.kind == "missing-action" and fault.everywhere:
        template = "Your backup never considers {action}."
    elif fault.kind == "other-policy" and fault.everywhere and fault.yours is not None:
        template = 'Your program gives the values of taking "{your_action}" everywhere, with no other action weighed.'
    elif fault.layout:
        what = "values are" if fault.kind == "wrong-print" else "policy is"
        template = f"The {what} right, but printed {_turned(fault.layout)}."
    return template.format(**slots)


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
        "taken": _TAKEN.get(str(fault.yours), "something else"),
    }
    if fault.kind == "missing-action" and fault.action is None:
        slots["action"] = "some of the actions"
    if fault.kind == "twin-actions":
        slots["twins"] = listing(_ORDINALS[position] for position in fault.yours)
    if fault.kind == "successor":
        for slot, states in (("your_states", fault.yours), ("right_states", fault.right)):
            slots[slot] = listing(map(state, states), MAX_NAMED) or "the end of the episode"
    if fault.kind in ("not-greedy", "policy-stops-early", "wrong-policy-print", "other-policy"):
        slots["your_action"] = action(fault.yours, fault.yours or "another action")
        slots["best_actions"] = listing((action(each, "") for each in fault.right or ()), MAX_NAMED, "or")
    return slots


def state_name(problem: Problem, state: int) -> str:
    """A bare number would read as a value."""
    name = problem.mention(state)
    return f"state {name}" if name.isdigit() else name


def _number(value: Any) -> str:
    return short(float(value), 4) if hasattr(value, "__float__") else str(value)
