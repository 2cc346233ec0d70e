"""The tutor's screen: lays out the panes, and sends each key to a mode or an action."""

from collections.abc import Iterator
from functools import partial

from textual.geometry import Region

from dptui.engine.settings import ALGORITHM_NAMES
from dptui.scenario.scenario import Scenario
from dptui.tui.actions import ACTIONS, BY_KEY
from dptui.tui.host import Command, Host
from dptui.tui.layout import Layout
from dptui.tui.modes.base import Mode
from dptui.tui.page import Line, Page
from dptui.tui.panes.bars import draw_hints, draw_status, draw_title
from dptui.tui.panes.charts import draw_residuals, draw_value_history
from dptui.tui.panes.inspector import inspector_lines
from dptui.tui.panes.picture import draw_picture
from dptui.tui.scene import scene_of
from dptui.tui.session import SPEEDS, Session
from dptui.tui.watcher import Watcher
from dptui.tutor.narration import narrate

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
        elif self._is_running and not (action and action.group in WHILE_RUNNING):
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
        hints = top.hints() if top else HINTS
        draw_hints(
            page,
            Region(0, height - 1, width, 1),
            [("esc", "stop")] if self._is_running else hints,
            self.press,
        )

        scene = scene_of(session.frame, session.look)
        for mode in session.modes:
            mode.decorate(scene)
        speech = self._speech(page, top, narrating=not panel or panel.extent == "side")
        is_news = bool(top or session.message or self._watcher.error)
        layout = Layout(page.region.size, scene, panel.extent if panel else None, len(speech), is_news)
        if len(speech) > (rows := layout.speech.height) > 0:
            speech[rows - 1] = [*speech[rows - 1], page.text("…", "dim")]
        page.put(layout.speech, speech)
        if panel and panel.extent == "full":
            panel.draw(page, layout.body.shrink((0, 1, 0, 1)))
        else:
            self._draw_the_run(page, layout, panel)

    def _draw_the_run(self, page: Page, layout: Layout, panel: Mode | None) -> None:
        scene, side, digits = layout.scene, layout.side, self.session.digits
        frame, selected = scene.frame, scene.look.selected
        draw_status(
            page,
            Region(0, 1, layout.size.width, 1),
            frame,
            self._activity(),
            scene.caption * scene.is_foreign,
        )
        draw_picture(page, layout.picture, scene, self._click)
        if side.width and panel:
            panel.draw(page, side)
        elif side.width:
            page.put(side, inspector_lines(page, frame, selected, digits, *side.size))
        if layout.residuals.area:
            draw_residuals(page, layout.residuals, frame)
        if layout.value_history.area and frame.step.number:
            draw_value_history(page, layout.value_history, frame, selected, digits)

    def _speech(self, page: Page, top: Mode | None, narrating: bool) -> list[Line]:
        """The lines above the keys: news first, or else the mode's words, or else the narration."""
        session, width = self.session, page.region.width - 2
        own = top.speech(page, width) if top else None
        text, bad = session.message or (self._watcher.error, True)
        if text:
            prompt = own if own and top and not top.extent else []
            return page.wrap(text, width, "bad" if bad else "accent")[:5] + prompt
        if own is not None or not narrating:
            return own or []
        ending = session.frame.step.ending
        failed = ending is not None and ending.status != "converged"
        return page.wrap(narrate(session.frame, session.digits), width, "bad" * failed)

    @property
    def _is_running(self) -> bool:
        return self.session.runner.is_long and not self.session.playing

    def _activity(self) -> str:
        if self.session.playing:
            return f"playing {SPEEDS[self.session.speed]:g}/s"
        return "running, a key stops it" if self.session.runner.is_long else ""

    def _click(self, state: int) -> None:
        modes = self.session.modes
        if not (modes and modes[-1].click(state)):
            self.session.select(state)
