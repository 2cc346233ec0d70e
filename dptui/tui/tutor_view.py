"""The tutor's screen: lays out the panes, and sends each key to a mode or an action."""

from collections.abc import Iterator
from functools import partial

from textual.geometry import Region

from dptui.scenario.scenario import Scenario
from dptui.tui.actions import ACTIONS, BY_KEY
from dptui.tui.host import Command, Host
from dptui.tui.modes.base import Mode
from dptui.tui.page import Line, Page
from dptui.tui.panes.bars import draw_hints, draw_status, draw_title
from dptui.tui.panes.charts import draw_residuals, draw_value_history
from dptui.tui.panes.inspector import inspector_lines
from dptui.tui.panes.picture import draw_picture
from dptui.tui.scene import Scene, scene_of
from dptui.tui.session import SPEEDS, Session
from dptui.tui.watcher import Watcher
from dptui.tutor.narration import narrate
from dptui.tutor.outcome import ALGORITHM_NAMES

HINTS = (
    ("space", "sweep"),
    ("b", "back"),
    (".", "one state"),
    ("i", "improve"),
    ("e", "end"),
    ("p", "play"),
    ("w", "why"),
    ("v", "view"),
    ("s", "settings"),
    ("t", "test me"),
    ("f", "follow"),
    ("c", "compare"),
    ("B", "figures"),
    ("q", "quit"),
    ("?", "help"),
)
SIDE_BY_SIDE = 64  # columns needed for a picture and a panel
WHILE_RUNNING = ("Look", "App")  # these keys leave a long run going


class TutorView:
    def __init__(self, host: Host, scenario: Scenario, decimals: int | None = None) -> None:
        self.session = Session(host, scenario, decimals)
        self._watcher = Watcher(self.session)

    def press(self, key: str) -> None:
        session, action = self.session, BY_KEY.get(key)
        session.message = None
        mode = session.modes[-1] if session.modes else None
        if key == "escape" and session.runner.is_long:
            session.runner.stop()
        elif mode and mode.press(key):
            pass
        elif (
            session.runner.is_long and not session.playing and not (action and action.group in WHILE_RUNNING)
        ):
            session.runner.stop()
        elif mode and key == "escape":
            session.close(mode)
        elif action and (not mode or mode.allows(action.group, action.keys[0])):
            action.do(session)

    def paste(self, text: str) -> None:
        self.session.message = None
        if not (self.session.modes and self.session.modes[-1].paste(text)):
            from dptui.tui.modes.why import explain

            explain(self.session, text)

    def commands(self) -> Iterator[Command]:
        mode = self.session.modes[-1] if self.session.modes else None
        for action in ACTIONS:
            if action.help and (not mode or mode.allows(action.group, action.keys[0])):
                yield action.help.capitalize(), f"key: {action.keys[0]}", partial(action.do, self.session)

    def leave(self) -> None:
        self._watcher.stop()
        self.session.pause()
        self.session.runner.stop()
        for mode in self.session.modes[::-1]:
            self.session.close(mode)

    def draw(self, page: Page) -> None:
        session, (width, height) = self.session, page.region.size
        top = session.modes[-1] if session.modes else None
        panel = next((mode for mode in reversed(session.modes) if mode.extent), None)
        title = "(edited) " * session.work.unsaved + session.scenario.title
        algorithm = list(ALGORITHM_NAMES).index(session.scenario.spec.solver.algorithm)
        draw_title(page, Region(0, 0, width, 1), title, algorithm, self.press)
        hints = (
            [("esc", "stop")]
            if session.runner.is_long and not session.playing
            else top.hints()
            if top
            else HINTS
        )
        draw_hints(page, Region(0, height - 1, width, 1), hints, self.press)

        scene = scene_of(session.frame, session.look)
        for mode in session.modes:
            mode.decorate(scene)
        roomy = not panel or panel.extent == "side"
        speech = self._speech(page, scene, top, narrating=roomy)
        body = Region(0, 1, width, max(0, height - 2))
        charts = self._chart_height(height) if roomy else 0
        quiet_rows = (3 if width < 120 else 2) * (height >= 20) or 1 if roomy else 0
        if session.frame.step.number == 0 and len(speech) > quiet_rows and charts:
            quiet_rows, charts = quiet_rows + charts, 0  # there is nothing to chart yet
        rows = min(
            max(quiet_rows, min(len(speech), 6) * bool(top or session.message or self._watcher.error)),
            body.height // 2,
        )
        if len(speech) > rows > 0:
            speech[rows - 1] = [*speech[rows - 1], page.text("…", "dim")]
        page.put(Region(1, body.bottom - rows, width - 1, rows), speech)
        body = body.shrink((0, 0, rows, 0))
        if panel and panel.extent == "full":
            panel.draw(page, body.shrink((0, 1, 0, 1)))
            return
        draw_status(
            page, Region(0, 1, width, 1), session.frame, self._activity(), scene.caption * scene.is_foreign
        )
        if charts:
            self._draw_charts(page, Region(1, body.bottom - charts, width - 2, charts), scene)
        self._draw_middle(page, body.shrink((1 + (height >= 30), 0, charts + (charts > 3), 0)), scene, panel)

    def _chart_height(self, height: int) -> int:
        if height < 20 or (height < 30 and self._needs_the_room()):
            return 0
        problem = self.session.scenario.problem
        if problem.picture == "grid" and 2 * problem.layout.shape[1] == height - 10:
            return 2  # one more line, and the whole grid fits
        return 3 if height < 32 else 5 if height < 44 else 7

    def _needs_the_room(self) -> bool:
        return self.session.look.view == "q values" and self.session.scenario.problem.picture == "grid"

    def _draw_middle(self, page: Page, region: Region, scene: Scene, panel: Mode | None) -> None:
        session, width = self.session, region.width
        if width < SIDE_BY_SIDE:
            side = width - 1 if panel or not session.look.inspector else 0
        elif panel and panel.extent == "tall":
            side = min(76, max(width * 2 // 5, min(width // 2, width - 41)))
        elif panel or (session.look.inspector and not (self._needs_the_room() and width < 120)):
            wide = scene.problem.picture == "curve" or scene.problem.layout.shape[2] >= 8
            side = min(56, max(27 if wide and not panel else 32, width // 3))
        else:
            side = 0
        draw_picture(page, Region(0, region.y, width - side - bool(side), region.height), scene, self._click)
        beside = Region(width - side, region.y, side - (width >= 100 or bool(panel)), region.height)
        if panel and side:
            panel.draw(page, beside)
        elif side:
            page.put(
                beside,
                inspector_lines(page, scene.frame, session.look.selected, session.digits, *beside.size),
            )

    def _draw_charts(self, page: Page, region: Region, scene: Scene) -> None:
        side = min(55, region.width // 3) if region.width >= SIDE_BY_SIDE else 0
        draw_residuals(page, region.shrink((0, side + 2 * bool(side), 0, 0)), scene.frame)
        if side and scene.frame.step.number:
            beside = Region(region.right - side, region.y, side, region.height)
            draw_value_history(page, beside, scene.frame, self.session.look.selected, self.session.digits)

    def _speech(self, page: Page, scene: Scene, top: Mode | None, narrating: bool) -> list[Line]:
        """The lines above the keys: news first, or else the mode's words, or else the narration."""
        session, width = self.session, page.region.width - 2
        own = top.speech(page, width) if top else None
        text, bad = session.message or (self._watcher.error, True)
        if text:
            return page.wrap(text, width, "bad" if bad else "accent")[:5] + (own or []) * bool(
                top and not top.extent
            )
        if own is not None or not narrating:
            return own or []
        ending = scene.frame.step.ending
        return page.wrap(
            narrate(scene.frame, session.digits), width, "bad" * bool(ending and ending.status != "converged")
        )

    def _activity(self) -> str:
        if self.session.playing:
            return f"playing {SPEEDS[self.session.speed]:g}/s"
        return "running, a key stops it" if self.session.runner.is_long else ""

    def _click(self, state: int) -> None:
        modes = self.session.modes
        if not (modes and modes[-1].click(state)):
            self.session.select(state)
