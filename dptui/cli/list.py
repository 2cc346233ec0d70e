"""dptui list"""

import click
from rich.text import Text

from dptui.cli.common import ascii_option, changes_from, scenario_options, show
from dptui.scenario.changes import flattened
from dptui.scenario.loading import bundled_names, shelf


@click.command("list", short_help="Show the bundled scenarios, by book.")
@scenario_options
@ascii_option
def command(assignments: tuple[str, ...], algorithm: str | None, ascii_only: bool) -> int:
    """Show the bundled scenarios, by book. Open one with: dptui NAME"""
    flattened(changes_from(assignments, algorithm))
    width, lines = max(map(len, bundled_names())) + 2, []
    for book, scenarios in shelf().items():
        lines.append(Text(book, "bold"))
        lines += (
            Text.assemble("  ", (each.origin.name.ljust(width), "cyan"), each.title) for each in scenarios
        )
        lines.append(Text())
    show([*lines, Text("Open one with: dptui NAME")], ascii_only)
    return 0
