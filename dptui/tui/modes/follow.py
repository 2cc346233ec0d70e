"""Follows the policy from the selected state, and shows its rewards adding up to the value."""

import math
from collections.abc import Sequence
from time import monotonic

from textual.geometry import Region

from dptui.engine.terms import END
from dptui.numerals import short
from dptui.tui.modes.base import Mode
from dptui.tui.page import Line, Page, fit
from dptui.tui.panes.bars import Hint
from dptui.tui.scene import Scene
from dptui.tui.session import Session
from dptui.tutor.frame import Frame
from dptui.tutor.outcome import counted
from dptui.tutor.rollout import Episode, Rollouts

PACE = 0.5  # seconds that each sampled path stays on screen
SAMPLING = 0.015  # seconds spent on more samples each time
ENOUGH = 20_000


def begin(session: Session) -> None:
    session.open(Follow(session))


class Follow(Mode):
    def __init__(self, session: Session) -> None:
        super().__init__(session)
        self._walk: tuple[Frame, int, Rollouts, Episode] | None = None
        session.host.later(PACE, self._tick)

    def _current(self) -> tuple[Rollouts, Episode]:
        frame, state = self.session.frame, self.session.look.selected
        if self._walk is None or self._walk[:2] != (frame, state):
            scenario = frame.scenario
            rollouts = Rollouts(scenario.problem.model, frame.chosen.policy, state, scenario.spec.solver.seed)
            self._walk = frame, state, rollouts, rollouts.sample()
        return self._walk[2:]

    def _tick(self) -> None:
        if self not in self.session.modes:
            return
        rollouts, episode = self._current()
        if self._walk and not episode.certain and rollouts.count < ENOUGH:
            deadline = monotonic() + SAMPLING
            while monotonic() < deadline:
                episode = rollouts.sample()
            self._walk = *self._walk[:3], episode
            self.session.host.redraw()
        self.session.host.later(PACE, self._tick)

    def press(self, key: str) -> bool:
        if key == "f":
            self.session.close(self)
        return key == "f"

    def hints(self) -> Sequence[Hint]:
        return [("arrows", "start elsewhere"), ("space", "sweep"), ("e", "end"), ("esc", "close")]

    def decorate(self, scene: Scene) -> None:
        legs = self._current()[1].legs
        scene.trail, scene.reads = frozenset(leg.next for leg in legs) - {END}, frozenset()

    def draw(self, page: Page, region: Region) -> None:
        (rollouts, episode), session = self._current(), self.session
        problem, digits, gamma = (
            session.scenario.problem,
            session.digits,
            session.scenario.problem.model.gamma,
        )
        start = problem.mention(session.look.selected)
        if problem.walls[session.look.selected]:
            page.put(region, page.wrap(f"{start} is a wall. Select a state.", region.width))
            return
        totals = [[page.text(f"return = {digits(episode.total)}", "good")]]
        if not episode.certain:
            error = f" ± {short(rollouts.standard_error, 1)}" if rollouts.count > 1 else ""
            totals.append([page.text(f"mean of {rollouts.count:,} = {digits(rollouts.mean)}{error}", "good")])
        totals.append([page.text(f"V on screen = {digits(session.frame.values[session.look.selected])}")])

        lines = [[page.text(f"{'The' if episode.certain else 'One'} path from {start}", "title")]]
        lines.append([page.text(f"{'t':>3} {'move':<14}{'r':>5} {'γ^t·r':>7}", "dim")])
        room = max(1, region.height - len(lines) - len(totals) - 1)
        shown = list(enumerate(episode.legs))
        shown = shown if len(shown) <= room else shown[: (room - 1) // 2] + shown[len(shown) - room // 2 :]
        last = -1
        for time, leg in shown:
            lines += [[page.text(f"    {counted(time - last - 1, 'more step')}", "dim")]] * (time > last + 1)
            move = fit(f"{problem.glyphs[leg.action]} to {problem.mention(leg.next)}", 14)
            lines.append(
                [
                    page.text(
                        f"{time:>3} {move:<14}{short(leg.reward, 3):>5} {digits(gamma**time * leg.reward):>7}"
                    )
                ]
            )
            last = time
        lines.append([page.text(self._tail(episode), "dim")])
        page.put(region, lines + totals)

    def _tail(self, episode: Episode) -> str:
        gamma, digits = self.session.scenario.problem.model.gamma, self.session.digits
        if episode.ending == "loops":
            rest = episode.total - sum(gamma**time * leg.reward for time, leg in enumerate(episode.legs))
            return f"repeats from t={episode.loop_start}: adds {digits(rest)}"
        if episode.ending == "ends":
            return (
                f"ends at a value of {short(episode.final_value)}"
                if episode.final_value
                else "the episode ends"
            )
        return "the rest is discounted away" if episode.ending == "fades" else "cut off: it had not ended"

    def speech(self, page: Page, width: int) -> list[Line]:
        (rollouts, episode), step = self._current(), self.session.frame.step
        value = self.session.frame.values[self.session.look.selected]
        said = "A state's value is the discounted sum of the rewards along the policy's path."
        if not episode.certain:
            said = "The path is left to chance, so the value is the mean of many paths' discounted rewards."
        if rollouts.cut:
            said += f" {counted(rollouts.cut, 'path')} did not end, so the mean leaves something out."
        elif (
            episode.ending == "loops" and not math.isclose(episode.total, value, abs_tol=1e-6) and step.ending
        ):
            said += " This policy loops for ever, so it does not earn the value on screen."
        elif not (step.ending or (step.evaluated and step.met_theta)):
            said += " The sweeps have not settled yet, so V can still differ from it: e finishes the run."
        return page.wrap(said, width)
