"""dptui solve"""

import sys

import click

from dptui.api import stopping_at
from dptui.cli.common import ascii_option, changes_from, digits_option, progress, scenario_options, show
from dptui.engine.choices import choices
from dptui.engine.run import steps_until
from dptui.engine.step import Step
from dptui.report.data import CSV_HEADER, json_line, status_of, step_csv, step_json
from dptui.scenario.loading import load
from dptui.scenario.scenario import Scenario
from dptui.tutor.outcome import progress_of


@click.command("solve", short_help="Print the result, an earlier step, or every step.")
@click.argument("scenario")
@scenario_options
@click.option("--sweeps", type=click.IntRange(0), metavar="K", help="Stop at V after K sweeps.")
@click.option("--improvements", type=click.IntRange(0), metavar="K", help="Stop at policy K, evaluated.")
@click.option("--trace", is_flag=True, help="Print every step; as JSON Lines unless --format says otherwise.")
@click.option("--format", "output_format", type=click.Choice(["text", "json", "csv"], case_sensitive=False))
@digits_option
@ascii_option
def command(
    scenario: str,
    assignments: tuple[str, ...],
    algorithm: str | None,
    sweeps: int | None = None,
    improvements: int | None = None,
    trace: bool = False,
    output_format: str | None = None,
    digits: int | None = None,
    ascii_only: bool = False,
) -> int:
    """Run SCENARIO, a file or a bundled name. The exit status is 1 unless it converges or is paused."""
    loaded = stopping_at(load(scenario, changes_from(assignments, algorithm)), sweeps, improvements)
    write = _Writer(loaded, output_format or ("json" if trace else "text"), digits, ascii_only)
    with progress() as report:
        for step in steps_until(loaded.plan, sweeps, improvements):
            if trace and not step.ending:
                write(step)
            if step.number % 16 == 0 and not (trace and sys.stdout.isatty()):
                report(*progress_of(loaded, step))
    write(step)
    return 0 if status_of(step) in ("converged", "paused") else 1


class _Writer:
    def __init__(self, scenario: Scenario, output_format: str, digits: int | None, ascii_only: bool) -> None:
        self._scenario, self._format, self._digits, self._ascii_only = (
            scenario,
            output_format,
            digits,
            ascii_only,
        )
        self._labels = [] if output_format == "text" else scenario.problem.labels()
        self._first = True

    def __call__(self, step: Step) -> None:
        scenario, chosen = self._scenario, choices(self._scenario.plan, step)
        if self._format == "json":
            sys.stdout.buffer.write(json_line(step_json(scenario, step, chosen, self._labels)))
        elif self._format == "csv":
            sys.stdout.buffer.write(CSV_HEADER * self._first + step_csv(scenario, step, chosen, self._labels))
        else:
            from dptui.report.text import step_lines

            print(end="" if self._first else "\n")
            show(step_lines(scenario, step, chosen, self._digits), self._ascii_only)
        self._first = False
