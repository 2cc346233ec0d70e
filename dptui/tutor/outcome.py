"""Says how a run ended, and what else its reader should know."""

import math
from collections.abc import Iterator, Sequence

import numpy as np

from dptui.engine.choices import Choices
from dptui.engine.reach import never_ending
from dptui.engine.step import Step
from dptui.errors import listing
from dptui.numerals import short
from dptui.problems.mistakes import MISTAKES
from dptui.problems.problem import Problem
from dptui.scenario.scenario import Scenario


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'s' * (count != 1)}"


def places(problem: Problem, states: Sequence[int], most: int = 4) -> str:
    named = [problem.mention(int(state)) for state in states[:most]]
    return f"{', '.join(named)} and {len(states) - most:,} more" if len(states) > most else listing(named)


def at_most(bound: float) -> str:
    """Two digits, rounded up so that the promise holds."""
    unit = 10.0 ** (math.floor(math.log10(bound)) - 1) if 1e-300 < bound < math.inf else 0
    return short(math.ceil(bound / unit) * unit if unit else bound, 2)


def effort(step: Step) -> str:
    rounds = f"{counted(step.improvements, 'round')} and " if step.improvements else ""
    return rounds + counted(step.sweep, "sweep")


def ending_sentence(scenario: Scenario, step: Step) -> str:
    ending = step.ending
    assert ending is not None
    loop, spent = places(scenario.problem, ending.loop), effort(step)
    bound = "" if ending.bound is None else at_most(ending.bound)
    way = "gains" if ending.gain > 0 else "loses"
    diverges = f"Paused after {spent}. It diverges" if ending.status == "paused" else "Diverges"
    match ending.cause:
        case "theta" if ending.bound == 0:
            return f"Converged after {spent}, to the exact values."
        case "theta":
            return f"Converged after {spent}" + (
                f"; every value is within {bound} of exact." if bound else "."
            )
        case "asked":
            return f"Paused after {spent}."
        case "span":
            far = f"up to {bound}" if bound else "far"
            return (
                f"Stopped by the span test after {spent}. The values still move, and may be {far} from exact."
            )
        case "aliased":
            return f"Stopped after {spent}, unconverged: comparing an array with itself gave a change of 0."
        case "free-loop-missed":
            return f"Stopped, and not optimal: from {loop}, looping for ever at no cost beats this policy."
        case "free-loop-holds":
            return f"Stopped, on wrong values: the loop at {loop} pays nothing, yet keeps the value it was given."
        case "max-sweeps":
            return f"Not converged: reached the limit of {counted(step.sweep, 'sweep')} (solver.max_sweeps)."
        case "policy-loop":
            return f"{diverges}: at γ = 1 this policy loops at {loop} for ever, and {way} reward as it goes."
        case "best-loop" if ending.gain > 0:
            return f"{diverges}: at γ = 1 the loop at {loop} gains reward for ever. Lower γ, or end it."
        case "best-loop":
            return f"{diverges}: at γ = 1 there is no way out of {loop}, and staying loses reward for ever."
        case "overflow":
            return f"Diverges: the values overflow at sweep {step.sweep:,}. These are the last finite ones."
        case "values-repeat":
            return f"Cycles: the values at {loop} swing back and forth and never settle."
        case "policies-repeat" if not step.met_theta:
            return f"Cycles after {spent}: each truncated evaluation repeats an earlier one, short of theta."
        case "policies-repeat":
            return f"Cycles after {spent}: improvement keeps swapping between policies. Try tie_break = keep."


def mistake_warnings(scenario: Scenario) -> list[str]:
    return [
        f"Mistake on: {name}. This solver {MISTAKES[name].does}." for name in scenario.spec.solver.mistakes
    ]


def remarks(scenario: Scenario, step: Step, chosen: Choices) -> Iterator[str]:
    """On a finished run's policy and ties."""
    problem, solver = scenario.problem, scenario.spec.solver
    if step.ending is None or step.ending.status != "converged":
        return
    if problem.model.gamma == 1 and solver.algorithm != "evaluation":
        stuck = np.flatnonzero(never_ending(problem.model, chosen.policy) & (step.values > 0))
        if len(stuck):
            yield (
                f"This policy never ends from {places(problem, stuck.tolist())}, so it does not earn these "
                "values: the tie rule chose a loop. tie_break = keep avoids that."
            )
    if solver.evaluation == "exact" and solver.algorithm != "value-iteration" and step.sweep:
        yield "Sweeps were used where the linear system was too large or had no single solution."
    if chosen.corrected:
        yield f"Refined values showed a slightly better action in {counted(chosen.corrected, 'state')}."
    if tied := int((chosen.best.sum(axis=0) > 1).sum()):
        verb = "has" if tied == 1 else "have"
        yield f"{counted(tied, 'state')} {verb} tied actions, equal to within {at_most(chosen.within)}."


def progress_of(scenario: Scenario, step: Step) -> tuple[str, float | None]:
    """Words and a share for a progress bar. With a discount, the residual falls evenly on a log scale."""
    plan, share = scenario.plan, None
    if plan.settings.algorithm != "policy-iteration" and 0 < plan.theta < step.residual < plan.model.scale:
        share = math.log(plan.model.scale / step.residual) / math.log(plan.model.scale / plan.theta)
    return f"sweep {step.sweep:,}, residual {step.residual:.1e}", share
