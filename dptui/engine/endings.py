"""Decides when a run is over, and what can truthfully be said of its result."""

from dataclasses import replace
from hashlib import blake2b
from math import inf

import numpy as np

from dptui.engine.arrays import NOISE, largest
from dptui.engine.backup import largest_change
from dptui.engine.loops import closed_classes, diverging_loop, free_loops, states_of
from dptui.engine.plan import LAST_BITS, Plan
from dptui.engine.reach import never_ending
from dptui.engine.step import Ending, Step

IDLE_ROUNDS = 200  # improvements in a row that only swap tied actions


class Watch:
    """Is shown every step of one run, in order."""

    def __init__(self, plan: Plan) -> None:
        self._plan = plan
        self._improves = plan.settings.algorithm == "policy-iteration"
        self._may_oscillate = plan.model.gamma == 1 or bool(plan.model.quirks)
        self._landmark = self._last_round = plan.start
        self._rounds_seen: set[bytes] = set()
        self._idle_rounds = 0

    def ending(self, step: Step) -> Ending | None:
        if step.kind == "sweep" and step.residual == inf:
            return Ending("diverges", "overflow")
        if step.met_theta and (step.stable or not self._improves):
            return conclusion(self._plan, step)
        if step.kind in ("start", "improvement") and (diverges := _divergence(self._plan, step)):
            return diverges
        if step.kind == "improvement" and self._policies_repeat(step):
            return Ending("cycles", "policies-repeat")
        if step.kind == "sweep" and self._may_oscillate and self._values_repeat(step):
            swinging = np.abs(self._plan.sweep(step.policy)(step.values, 1)[0] - step.values) > 0
            return Ending("cycles", "values-repeat", loop=tuple(np.flatnonzero(swinging).tolist()))
        if step.sweep >= self._plan.settings.max_sweeps and not step.evaluated:
            return Ending("limit", "max-sweeps")
        return None

    def _values_repeat(self, step: Step) -> bool:
        """Brent's method: compare each sweep with the one at the last power of two."""
        landmark = self._landmark
        if step.policy_sweeps & (step.policy_sweeps - 1) == 0:
            self._landmark = step
        if step.evaluated or step.policy_sweeps == 1 or self._plan.truncation:
            return False
        tolerance = 1e-10 * step.residual
        return (
            abs(step.residual - landmark.residual) <= tolerance
            and largest_change(step.values, landmark.values) <= tolerance
        )

    def _policies_repeat(self, step: Step) -> bool:
        assert step.policy is not None
        last, self._last_round = self._last_round, step
        if step.improvements < len(self._plan.script):
            return False
        moved = (np.abs(step.values - last.values) > NOISE * np.abs(step.values)).any()
        self._idle_rounds = 0 if moved or step.stable else self._idle_rounds + 1
        if not step.met_theta and self._plan.settings.warm_start and self._plan.model.gamma < 1:
            return False
        digest = blake2b(np.packbits(step.policy).tobytes() + step.values.tobytes()).digest()
        repeated = digest in self._rounds_seen
        self._rounds_seen.add(digest)
        return repeated or self._idle_rounds >= IDLE_ROUNDS


def conclusion(plan: Plan, step: Step) -> Ending:
    """The verdict on a step that passed the stopping test."""
    if plan.model.quirks.aliased:
        return Ending("stopped", "aliased")
    bound = error_bound(plan, step)
    settled = step.residual < plan.theta or step.residual <= LAST_BITS * largest(step.values)
    if plan.settings.stop == "span" and not settled:
        return Ending("stopped", "span", bound)
    if plan.model.gamma == 1 and not plan.model.quirks and (doubt := _free_loop_doubt(plan, step)):
        return doubt
    return Ending("converged", "theta", bound)


def error_bound(plan: Plan, step: Step) -> float | None:
    """A backup shrinks errors by γ, so the distance left is at most the next change / (1 − γ)."""
    gamma = plan.model.gamma
    if gamma == 1 or plan.settings.mistakes:
        return None
    if plan.settings.algorithm == "policy-iteration":
        next_change = plan.synchronous(step.values)[1]
    else:
        next_change = step.residual * (gamma if step.kind == "sweep" else 1)
    return (next_change + LAST_BITS * largest(step.values)) / (1 - gamma)


def _divergence(plan: Plan, step: Step) -> Ending | None:
    model = plan.model
    if model.gamma < 1:
        return None
    if step.kind == "start" and plan.settings.algorithm != "evaluation" and (loop := diverging_loop(model)):
        return Ending("diverges", "best-loop", loop=loop.states, gain=loop.gain)
    if (
        step.policy is not None
        and not plan.truncation
        and (loop := diverging_loop(model.following(step.policy)))
    ):
        return Ending("diverges", "policy-loop", loop=loop.states, gain=loop.gain)
    return None


def _free_loop_doubt(plan: Plan, step: Step) -> Ending | None:
    """Undiscounted, a loop that pays nothing gives the Bellman equation wrong solutions too."""
    model, values = plan.model, step.values
    if not (model.available & (model.rewards == 0)).any():
        return None
    slack = max(plan.ties.tolerance, 10 * step.residual, NOISE * largest(values))
    if plan.settings.algorithm == "evaluation":
        assert step.policy is not None
        taken = step.policy
    else:
        if (values < -slack).any() and (missed := free_loops(model) & (values < -slack)).any():
            return Ending("stopped", "free-loop-missed", loop=tuple(np.flatnonzero(missed).tolist()))
        taken = replace(plan.ties, tolerance=slack).best(plan.q(values))
    unearned = never_ending(model, taken, or_reaching=np.abs(values) <= slack)
    chain = model.following(taken)
    for terms in closed_classes(chain, unearned) if unearned.any() else ():
        if not chain.rewards[0, terms.state].any():
            return Ending("stopped", "free-loop-holds", loop=states_of(terms))
    return None
