"""The one table of actions. Keys, help, the command palette and the docs all come from it."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from importlib import import_module
from typing import Literal

from dptui.engine.settings import Algorithm
from dptui.numerals import MOST_DIGITS
from dptui.tui.scene import VIEWS
from dptui.tui.session import SPEEDS, Session
from dptui.tutor.stepper import END, Move, Stepper

Group = Literal["Step", "Look", "Explore", "App"]
Do = Callable[[Session], object]


@dataclass(frozen=True)
class Action:
    keys: tuple[str, ...]
    help: str  # empty for one that the palette need not offer
    do: Do
    group: Group
    line: tuple[str, str] | None = None  # in the list of keys, where several actions share one


def _move(how: Callable[[Stepper], Move], backward: bool = False) -> Do:
    return lambda session: session.move(how, backward)


def _one_state(how: Callable[[Stepper], Move], backward: bool = False) -> Do:
    def follow(session: Session) -> None:
        frame = session.frame
        if frame.following or (frame.step.kind == "sweep" and len(session.work.stepper.order)):
            session.select(int(frame.done[-1] if frame.following else session.work.stepper.order[-1]))

    return lambda session: session.move(how, backward, partial(follow, session))


def _forward(session: Session) -> None:
    if not session.runner.busy and all(stepper.at_end for stepper in session.work.steppers):
        session.say("The run has ended. b steps back, r restarts, and s changes a setting.")
    session.move(Stepper.forward)


def _switch(algorithm: Algorithm) -> Do:
    return lambda session: session.do(session.work.switch(algorithm))


def _speed(change: int, session: Session) -> None:
    session.speed = max(0, min(len(SPEEDS) - 1, session.speed + change))
    if not session.playing:
        session.say(f"Speed: {SPEEDS[session.speed]:g} steps a second. p plays.")


def _select(down: int, right: int, pages: int, session: Session) -> None:
    problem, look = session.scenario.problem, session.look
    if len(problem.shape) == 1 and problem.pages is None:
        step = right - 10 * down if problem.picture == "curve" else down + 10 * right
        session.select(max(0, min(problem.size - 1, look.selected + step)))
        return
    page, row, column = problem.place(look.selected)
    count, rows, columns = problem.layout.shape
    row = max(0, min(rows - 1, row + down * problem.downward * look.stride))
    column = max(0, min(columns - 1, column + right * look.stride))
    session.select(int(problem.layout[(page + pages) % count, row, column]))


def _view(change: int, session: Session) -> None:
    views = [view for view in VIEWS if view != "book" or session.scenario.original.spec.expect]
    now = views.index(session.look.view) if session.look.view in views else 0
    session.look.view = views[(now + change) % len(views)]


def _zoom(change: int, session: Session) -> None:
    look = session.look
    if look.zoom is not None:
        look.zoom, look.centre = max(0, look.zoom + change), True


def _digits(change: int, session: Session) -> None:
    session.look.decimals = max(0, min(MOST_DIGITS, session.digits.decimals + change))


def _ties(session: Session) -> None:
    session.look.all_ties = not session.look.all_ties
    session.say(
        "Showing every tied action." if session.look.all_ties else "Showing only the policy's actions."
    )


def _inspector(session: Session) -> None:
    session.look.inspector = not session.look.inspector


def _undo(session: Session) -> None:
    if session.work.can_undo or session.runner.busy:
        session.do(session.work.undo())
    else:
        session.say("Nothing to undo.")


def _mode(module: str, function: str) -> Do:
    """Imported on first use, to keep start-up short."""
    return lambda session: getattr(import_module(f"dptui.tui.modes.{module}"), function)(session)


def _arrows(letters: str, prefix: str, size: int, line: tuple[str, str]) -> list[Action]:
    ways = (("left", 0, -1), ("down", 1, 0), ("up", -1, 0), ("right", 0, 1))
    return [
        Action((prefix + way, letter), "", partial(_select, down * size, right * size, 0), "Look", line)
        for letter, (way, down, right) in zip(letters, ways, strict=True)
    ]


def _together(group: Group, words: str, *actions: tuple[tuple[str, ...], str, Do]) -> list[Action]:
    line = " ".join(keys[0] for keys, _, _ in actions), words
    return [Action(keys, help, do, group, line) for keys, help, do in actions]


ACTIONS = (
    *_together(
        "Step",
        "one sweep forward, back",
        (("space",), "one sweep forward", _forward),
        (("b",), "one sweep back", _move(Stepper.back, True)),
    ),
    *_together(
        "Step",
        "one state's backup, back",
        ((".",), "back up one state", _one_state(Stepper.forward_one_state)),
        ((",",), "undo one state's backup", _one_state(Stepper.back_one_state, True)),
    ),
    *_together(
        "Step",
        "next, previous improvement",
        (("i",), "next improvement", _move(Stepper.next_improvement)),
        (("I",), "previous improvement", _move(Stepper.previous_improvement)),
    ),
    Action(("E",), "finish this evaluation", _move(Stepper.finish_evaluation), "Step"),
    Action(("e",), "run to the end", _move(lambda stepper: stepper.seek(END)), "Step"),
    Action(("r",), "restart", _move(lambda stepper: stepper.go(0)), "Step"),
    Action(("g",), "go to a sweep", _mode("jumps", "go_to_sweep"), "Step"),
    Action(
        ("p",),
        "play or pause",
        lambda session: session.pause() if session.playing else session.play(),
        "Step",
    ),
    *_together(
        "Step",
        "play faster, slower",
        (("+", "="), "play faster", partial(_speed, 1)),
        (("-",), "play slower", partial(_speed, -1)),
    ),
    *_together(
        "Step",
        "switch algorithm",
        (("1",), "policy evaluation", _switch("evaluation")),
        (("2",), "value iteration", _switch("value-iteration")),
        (("3",), "policy iteration", _switch("policy-iteration")),
    ),
    *_arrows("hjkl", "", 1, ("arrows", "select (also hjkl, click)")),
    *_arrows("HJKL", "shift+", 10, ("HJKL", "select ten cells away")),
    *_together(
        "Look",
        "next, previous page (Taxi)",
        (("]",), "", partial(_select, 0, 0, 1)),
        (("[",), "", partial(_select, 0, 0, -1)),
    ),
    *_together(
        "Look",
        "next, previous view",
        (("v",), "next view", partial(_view, 1)),
        (("V",), "previous view", partial(_view, -1)),
    ),
    Action(("a",), "show all tied actions", _ties, "Look"),
    *_together(
        "Look",
        "zoom in, out",
        (("z",), "zoom in", partial(_zoom, -1)),
        (("Z",), "zoom out", partial(_zoom, 1)),
    ),
    *_together(
        "Look",
        "more, fewer decimals",
        (("d",), "more decimals", partial(_digits, 1)),
        (("D",), "fewer decimals", partial(_digits, -1)),
    ),
    Action(("enter",), "write out the whole backup", _mode("reading", "show_backup"), "Look"),
    Action(("tab",), "hide or show the inspector", _inspector, "Look"),
    Action(("B",), "jump to a figure of the book", _mode("jumps", "go_to_figure"), "Explore"),
    Action(("f",), "follow the policy", _mode("follow", "begin"), "Explore"),
    Action(("t",), "test me", _mode("quiz", "begin"), "Explore"),
    Action(("s",), "settings", _mode("settings", "begin"), "Explore"),
    Action(("m",), "edit the map and policy", _mode("painter", "begin"), "Explore"),
    Action(("u", "ctrl+z"), "undo an edit", _undo, "Explore"),
    Action(("c",), "compare two runs", _mode("compare", "begin"), "Explore"),
    Action(("w",), "why do my numbers differ?", _mode("why", "begin"), "Explore"),
    Action(("o",), "open a scenario or lesson", _mode("files", "open_another"), "App"),
    Action(("ctrl+s",), "save the scenario", _mode("files", "save_as"), "App"),
    Action(("x",), "export this step", _mode("files", "export"), "App"),
    Action(("T",), "light or dark theme", lambda session: session.host.switch_theme(), "App"),
    Action(("?", "f1"), "help", _mode("reading", "show_help"), "App"),
    Action(("q", "ctrl+c"), "quit", _mode("files", "leave"), "App"),
)
BY_KEY = {key: action for action in ACTIONS for key in action.keys}


def listed() -> dict[Group, list[tuple[str, str]]]:
    """Keys and what they do, by group."""
    groups: dict[Group, list[tuple[str, str]]] = {}
    for group, line in dict.fromkeys(
        (each.group, each.line or (each.keys[0], each.help)) for each in ACTIONS
    ):
        groups.setdefault(group, []).append(line)
    groups["App"].insert(-2, ("ctrl+p", "the command palette"))  # Textual's own key
    return groups
