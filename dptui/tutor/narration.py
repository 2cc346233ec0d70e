"""What just happened and what comes next, from the run's own facts."""

import numpy as np

from dptui.diagnose.check import Comparison
from dptui.numerals import Digits, short
from dptui.tutor.frame import Frame
from dptui.tutor.outcome import counted, ending_sentence, mistake_warnings, remarks
from dptui.tutor.working import value_name

OPENINGS = {
    "evaluation": "Each sweep backs up every state under one fixed policy.",
    "value-iteration": "Each sweep gives every state the q of its best action.",
    "policy-iteration": "First π0 is evaluated, sweep by sweep; then it is improved.",
}
TIE_RULES = {
    "keep": "ties keep the current action",
    "first": "ties go to the first action",
    "last": "ties go to the last action",
    "stay": "ties prefer staying",
    "split": "ties are split evenly",
    "random": "ties are drawn by lot",
    "script": "ties keep the current action",
}


def phase(frame: Frame) -> str:
    """A few words for the status line."""
    step = frame.step
    if frame.following:
        return f"state {len(frame.done):,} of {frame.scenario.problem.model.acting.sum():,}"
    if step.ending:
        return step.ending.status
    if frame.scenario.spec.solver.algorithm != "policy-iteration":
        return ""
    if step.kind == "improvement":
        return f"improved to π{step.improvements}"
    return f"π{step.improvements} evaluated" if step.evaluated else f"evaluating π{step.improvements}"


def narrate(frame: Frame, digits: Digits) -> str:
    step, scenario = frame.step, frame.scenario
    said = mistake_warnings(scenario) if step.kind == "start" else []
    if frame.following:
        said = [_one_state(frame, digits)]
    elif step.ending:
        said += [ending_sentence(scenario, step), *remarks(scenario, step, frame.chosen)]
    elif step.kind == "start":
        about = " ".join(scenario.spec.about.split())
        said.append(about or f"{OPENINGS[scenario.spec.solver.algorithm]} Press space for the first sweep.")
    elif step.kind == "improvement":
        said.append(_improvement(frame))
    else:
        said.append(_evaluated(frame) if step.evaluated else _sweep(frame))
    if isinstance(frame.comparison, Comparison) and frame.comparison.expect.note:
        said.append(" ".join(frame.comparison.expect.note.split()))
    return " ".join(said)


def _one_state(frame: Frame, digits: Digits) -> str:
    state, plan = int(frame.done[-1]), frame.scenario.plan
    change = f"{digits(frame.earlier[state])} → {digits(frame.values[state])}"
    reads = "The next states read this new value at once."
    if not plan.is_in_place(frame.step.policy_sweeps):
        reads = "The rest of this sweep still reads the old value."
    return f"Backed up {frame.scenario.problem.mention(state)}: {change}. {reads}"


def _sweep(frame: Frame) -> str:
    step, plan, problem = frame.step, frame.scenario.plan, frame.scenario.problem
    state, count = frame.most_changed, int(np.count_nonzero(frame.changed))
    said = "No value changed."
    if count:
        most = f"{value_name(problem, state)}, by {short(abs(frame.change[state]), 3)}"
        said = (
            f"{counted(count, 'value')} changed; most of all {most}."
            if count > 1
            else f"One value changed: {most}."
        )
    if step.policy_sweeps == 1 and step.improvements and not plan.settings.warm_start:
        said = f"The evaluation restarted from the initial values. {said}"
    if plan.truncation:
        return f"{said} {counted(plan.truncation - step.policy_sweeps, 'more sweep')}, then an improvement."
    return f"{said} Sweeps go on until the change is below θ = {short(plan.theta, 3)}."


def _evaluated(frame: Frame) -> str:
    step = frame.step
    if step.kind == "solve":
        said = f"π{step.improvements}'s values come from one linear solve."
    elif step.met_theta:
        said = f"π{step.improvements}'s values have settled, after {counted(step.policy_sweeps, 'sweep')}."
    else:
        said = f"The evaluation is cut short after {counted(step.policy_sweeps, 'sweep')}."
    return f"{said}{_unprinted(frame)} Next, each state picks its best action for these values."


def _improvement(frame: Frame) -> str:
    step, plan = frame.step, frame.scenario.plan
    assert frame.before is not None and frame.before.policy is not None
    if step.stable:
        return "No action changed, but the values have not met θ, so evaluation goes on."
    best = frame.chosen.best
    changed, tied = int(frame.changed.sum()), int((best.sum(axis=0) > 1).sum())
    gains = int((frame.before.policy & ~best).any(axis=0).sum())
    said = f"{counted(changed, 'action')} changed" + (
        f", {gains:,} for the better." if gains < changed else "."
    )
    if tied:
        scripted = step.improvements <= len(plan.script)
        rule = "ties follow the book's script" if scripted else TIE_RULES[plan.settings.tie_break]
        said += f" In {counted(tied, 'state')} the best actions tie, and {rule}."
    return f"{said}{_unprinted(frame)} Next, π{step.improvements} is evaluated."


def _unprinted(frame: Frame) -> str:
    printed = {expect.after_improvements for expect in frame.cited} - {None}
    number = frame.step.improvements
    return f" The book does not print π{number}." if printed and number and number not in printed else ""
