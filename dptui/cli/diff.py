"""dptui diff"""

import sys

import click

from dptui.cli.common import ascii_option, changes_from, format_option, progress, scenario_options, show
from dptui.diagnose.diff import diff
from dptui.engine.step import Step
from dptui.report.data import json_line
from dptui.report.diff import diff_json, diff_lines
from dptui.scenario.loading import load


@click.command("diff", short_help="Find where two runs first part, and which setting does it.")
@click.argument("a")
@click.argument("b", required=False)
@scenario_options
@format_option("text", "json")
@ascii_option
def command(
    a: str,
    b: str | None,
    assignments: tuple[str, ...],
    algorithm: str | None,
    output_format: str,
    ascii_only: bool,
) -> int:
    """Compare the runs of A and B. The exit status is 1 if they differ.

    --set changes B alone, and B may be left out to mean A. -a chooses the algorithm of both runs, unless it
    is the only difference: "dptui diff A -a pi" compares A's own algorithm with policy iteration.
    """
    if b is None and not assignments and not algorithm:
        raise click.UsageError(
            "There is nothing to compare. Name a second scenario, or change one with --set."
        )
    both = changes_from((), algorithm)
    first = load(a, both if b or assignments else {})
    second = load(b or a, both | changes_from(assignments, None))
    with progress() as report:

        def watch(step: Step) -> None:
            if step.number % 16 == 0:
                report(f"trying settings, sweep {step.sweep:,}", None)

        difference = diff(first, second, watch)
    if output_format == "json":
        sys.stdout.buffer.write(json_line(diff_json(difference)))
    else:
        show(diff_lines(difference), ascii_only)
    return 0 if difference.same_result and not difference.first else 1
