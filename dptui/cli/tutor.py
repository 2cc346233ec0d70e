"""dptui [SCENARIO]"""

import sys
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

import click

from dptui.cli.common import ascii_option, changes_from, digits_option, scenario_options
from dptui.glyphs import can_draw
from dptui.scenario.changes import flattened
from dptui.scenario.loading import load

if TYPE_CHECKING:
    from dptui.tui.host import Host, View

theme_option = click.option(
    "--theme", type=click.Choice(["dark", "light"], case_sensitive=False), default="dark"
)


def has_terminal() -> bool:
    """Textual draws on standard error, and spins for ever without a terminal to read from."""
    return all(stream is not None and stream.isatty() for stream in (sys.stdin, sys.stdout, sys.stderr))


def launch(opening: Callable[["Host"], "View"], theme: Any, ascii_only: bool) -> int:
    from dptui.tui.app import Tutor

    app = Tutor(opening, theme, ascii_only or not can_draw(sys.stderr.encoding))
    app.run()
    return app.return_code or 0


@click.command("dptui")
@click.argument("scenario", required=False)
@scenario_options
@digits_option
@theme_option
@ascii_option
@click.pass_context
def command(
    context: click.Context,
    scenario: str | None,
    assignments: tuple[str, ...],
    algorithm: str | None,
    digits: int | None,
    theme: str,
    ascii_only: bool,
) -> int:
    """Open the tutor on SCENARIO, or a picker. With no terminal, print what "solve" or "list" would."""
    changes = changes_from(assignments, algorithm)
    if not has_terminal():
        from dptui.cli import list as shelf
        from dptui.cli import solve

        shared = {"assignments": assignments, "algorithm": algorithm, "ascii_only": ascii_only}
        if scenario is None:
            return int(context.invoke(shelf.command, **shared))
        return int(context.invoke(solve.command, scenario=scenario, digits=digits, **shared))
    if scenario is None:
        from dptui.tui.picker import Picker

        flattened(changes)
        return launch(lambda host: Picker(host, digits, changes=changes), theme, ascii_only)
    loaded = load(scenario, changes)
    from dptui.tui.tutor_view import TutorView

    return launch(lambda host: TutorView(host, loaded, digits), theme, ascii_only)
