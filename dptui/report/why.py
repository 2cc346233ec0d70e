"""A diagnosis as lines of text, and as JSON."""

from collections.abc import Iterator
from typing import Any

import numpy as np
from rich.text import Text

from dptui.diagnose.audit import Audit
from dptui.diagnose.divergence import Divergence, Pair, Run
from dptui.diagnose.parse import Reading, Table
from dptui.diagnose.why import PASSING, Diagnosis, Explanation
from dptui.engine.step import Step
from dptui.engine.worked import backup_of
from dptui.errors import listing, printable
from dptui.numerals import short
from dptui.problems.problem import Problem
from dptui.report.backup import one_line
from dptui.report.outcome import counted, places
from dptui.report.verdicts import VERDICTS
from dptui.report.why_clues import sentence
from dptui.scenario.changes import as_assignment
from dptui.scenario.scenario import Scenario
from dptui.shell import command_line

FULL_DECIMALS = 10  # more than this, and a number is printed in full


def why_json(diagnosis: Diagnosis) -> dict[str, Any]:
    scenario, problem = diagnosis.scenario, diagnosis.scenario.problem
    return {
        "verdict": diagnosis.verdict,
        "suspects": [problem.label(state) for state in diagnosis.suspects],
        "explanations": [_explanation_json(one, scenario) for one in diagnosis.explanations],
        "read": _what_was_read(diagnosis),
        "summary": summary(diagnosis),
        "clues": [sentence(clue, problem) for clue in diagnosis.clues],
        "thin_evidence": diagnosis.is_thin,
        "not_searched": list(diagnosis.not_searched),
        "runs": [
            {"line": _first_line(run), "verdict": run.verdict, "summary": summary(run)}
            for run in diagnosis.runs
        ],
    }


def _explanation_json(one: Explanation, scenario: Scenario) -> dict[str, Any]:
    problem, divergence = scenario.problem, one.divergence
    return {
        "summary": explanation_summary(one, scenario),
        "likely": one.likely,
        "causes": [cause.id for cause in one.causes],
        "set": one.set,
        "after_sweeps": one.after_sweeps,
        "after_improvements": one.after_improvements,
        "layout": one.layout,
        "verdict": one.verdict,
        "fix": _fix(one),
        "notes": [sentence(note, problem) for note in one.notes],
        "replay": replay_command(scenario, one),
        "parts_at": divergence
        and {"sweep": divergence.a.sweep, "state": problem.label(divergence.states[0])},
        "told_apart_by": one.told_apart_by and sentence(one.told_apart_by, problem),
    }


def summary(diagnosis: Diagnosis) -> str:
    """The diagnosis in a sentence or two."""
    problem = diagnosis.scenario.problem
    for first in () if _is_constant(diagnosis) else diagnosis.explanations[:1]:
        said = explanation_summary(first, diagnosis.scenario)
        return " ".join([*(sentence(c, problem) for c in diagnosis.clues if c.kind == "earlier-table"), said])
    if diagnosis.clues:
        return " ".join(sentence(clue, problem) for clue in diagnosis.clues[:2])
    return (
        f"Suspects: {places(problem, diagnosis.suspects)}." if diagnosis.suspects else "No cause was found."
    )


def _is_constant(diagnosis: Diagnosis) -> bool:
    """So many bugs print such a table that no cause is singled out."""
    return any(clue.kind in ("all-zero", "constant") for clue in diagnosis.clues)


def explanation_summary(explanation: Explanation, scenario: Scenario) -> str:
    """Only a likely explanation speaks of the user's code."""
    if not explanation.causes:
        is_under_way = explanation.verdict == "unfinished" and explanation.after_sweeps != 1
        so_far = ", right so far" if is_under_way else ""
        return f"This is {_point(explanation, scenario)}{so_far}."
    does = [cause.does for cause in explanation.causes]
    if _only_stops_early(explanation):
        return (
            f"The run stops too soon: this is {_point(explanation, scenario)}. "
            f"It fits a program that {', and that '.join(does)}, which is no mistake."
        )
    if explanation.likely:
        return f"Your code {'; it also '.join(does)}."
    return f"The output fits a program that {', and that '.join(does)}."


def _only_stops_early(explanation: Explanation) -> bool:
    """Its causes are then all conventions, which must not be blamed."""
    return explanation.verdict == "unfinished" and explanation.point.kind in ("sweep", "round")


def _point(explanation: Explanation, scenario: Scenario) -> str:
    """A finished table is the same whichever algorithm found it, so none is named."""
    point, horizon = explanation.point, explanation.set.get("horizon", scenario.spec.horizon)
    method = point.method.title.lower()
    if point.kind == "values":
        to_go = f" with {counted(horizon, 'step')} to go" if isinstance(horizon, int) else ""
        return (
            f"the table of optimal values{to_go}"
            if point.method.optimizes
            else f"the policy's table of values{to_go}"
        )
    return {
        "policy": "an optimal policy" if point.method.optimizes else "the greedy policy for the right values",
        "count": f"a count that {method} gives",
        "round": f"π{point.number} of {method}",
        "sweep": f"{'only ' if point.number == 1 else ''}sweep {point.number} of {method}",
    }[point.kind]


def _fix(explanation: Explanation) -> str:
    fixes = [cause.fix for cause in explanation.causes if cause.verdict in ("different-problem", "mistake")]
    if fixes:
        return " ".join(fixes)
    if explanation.verdict == "unfinished":
        if explanation.point.kind == "round":
            return "Keep evaluating and improving until no state changes its action."
        return (
            "If this is meant as the result, sweep until max(abs(new - old)) over all states is below theta."
        )
    to_match = listing(cause.fix for cause in explanation.causes if cause.fix)
    if to_match:
        return f"Nothing to fix. To get the same numbers, {to_match}."
    return "Nothing to fix: only the print-out differs." if explanation.causes else ""


def replay_command(scenario: Scenario, explanation: Explanation) -> str:
    changes = {**scenario.changes, **explanation.set}
    words = ["dptui", "solve", scenario.origin.name]
    if algorithm := changes.pop("solver.algorithm", None):
        words += ["-a", algorithm]
    for key, value in changes.items():
        words += ["--set", as_assignment(key, value)]
    for flag, count in (
        ("--sweeps", explanation.after_sweeps),
        ("--improvements", explanation.after_improvements),
    ):
        words += [] if count is None else [flag, str(count)]
    return command_line(words)


def why_line(diagnosis: Diagnosis) -> Text:
    """The whole diagnosis in one line."""
    said = summary(diagnosis)
    if diagnosis.is_thin:
        said += " (Little was checked.)"
    if diagnosis.cancelled:
        said += " (Search cancelled.)"
    return Text.assemble(_verdict(diagnosis), ": ", printable(said))


def why_lines(diagnosis: Diagnosis) -> list[Text]:
    problem, meaning = diagnosis.scenario.problem, VERDICTS[diagnosis.verdict][1]
    if diagnosis.is_thin and diagnosis.verdict == "correct":
        meaning = "in the little that was checked"
    clues = [_line("", sentence(clue, problem)) for clue in diagnosis.clues]
    paragraphs = [
        [
            _line("Read", _what_was_read(diagnosis)),
            Text.assemble(("Verdict: ", "bold"), _verdict(diagnosis), f" ({meaning})"),
        ],
        [
            Text.assemble((f"Run from line {_first_line(run)}: ", "bold"), why_line(run))
            for run in diagnosis.runs
        ],
        *(_explained(diagnosis, clues) if diagnosis.explanations else [clues, list(_suspects(diagnosis))]),
        list(_closing(diagnosis)),
    ]
    return [line for paragraph in paragraphs if paragraph for line in (Text(), *paragraph)][1:]


def _verdict(diagnosis: Diagnosis) -> tuple[str, str]:
    return diagnosis.verdict, f"bold {VERDICTS[diagnosis.verdict][0]}"


def _line(label: str, text: str, style: str = "") -> Text:
    return Text.assemble((f"{label}: " if label else "", "bold"), (printable(text), style))


def _first_line(run: Diagnosis) -> int | None:
    return min((item.line for item in run.reading.items), default=None)


def _what_was_read(diagnosis: Diagnosis) -> str:
    problem, reading = diagnosis.scenario.problem, diagnosis.reading
    if diagnosis.runs:
        reading = Reading(
            tuple(item for run in diagnosis.runs for item in run.reading.items), counts=reading.counts
        )
    parts = [_tables_read(reading.tables, problem)] if reading.tables else []
    if reading.q_tables:
        parts.append("a Q table" if len(reading.q_tables) == 1 else f"{len(reading.q_tables)} Q tables")
    if reading.policies and not any(policy.is_whole for policy in reading.policies):
        listed = np.any([policy.listed for policy in reading.policies], axis=0)
        parts.append(f"the actions of only {counted(int(listed.sum()), 'state')}")
    elif reading.policies:
        parts.append("a policy" if len(reading.policies) == 1 else f"{len(reading.policies)} policies")
    if not parts:
        return (
            f"only {'a count' if len(reading.counts) == 1 else 'counts'}, so no value or action was checked."
        )
    if reading.layout != "as-is":
        parts.append(f"layout {reading.layout}")
    runs = f"{len(diagnosis.runs)} runs, with " if diagnosis.runs else ""
    return f"{runs}{'; '.join(parts)}." + (" Nothing else was checked." if diagnosis.is_thin else "")


def _tables_read(tables: tuple[Table, ...], problem: Problem) -> str:
    whole = [table for table in tables if table.is_whole]
    if not whole:
        return f"only {np.any([table.present for table in tables], axis=0).sum()} of {problem.size} values"
    last, shape = whole[-1], " × ".join(map(str, problem.shape))
    if not (last.present | ~problem.model.acting).all():
        shape = f"{last.present.sum()} of {shape}"
    said = f"{shape} values" if len(whole) == 1 else f"{len(whole)} tables of {shape} values"
    if not last.present.any():
        return said
    decimals = round(-float(np.log10(last.unit[last.present].min())))
    if decimals <= 0 or not (last.numbers[last.present] % 1).any():
        return f"{said}, as whole numbers"
    return f"{said}, in full" if decimals > FULL_DECIMALS else f"{said}, to {counted(decimals, 'decimal')}"


def _explained(diagnosis: Diagnosis, clues: list[Text]) -> Iterator[list[Text]]:
    scenario, (first, *rivals) = diagnosis.scenario, diagnosis.explanations
    if _is_constant(diagnosis):
        known = [cause for one in diagnosis.explanations for cause in one.causes if not cause.is_convention]
        yield clues
        yield [
            _line("", "Many bugs print this table. Among them is a program that"),
            *(_line("", f"  - {one.does}") for one in known),
        ]
        return
    said = [_line("", explanation_summary(first, scenario))]
    if len(first.causes) > 1 and not _only_stops_early(first):
        said = [_line("", "Your code" if first.likely else "The output fits a program that")]
        said += [_line("", f"  - {cause.does}") for cause in first.causes]
    if first.causes and first.point.kind in ("sweep", "round", "policy") and not _only_stops_early(first):
        said.append(_line("", f"With that, your output is {_point(first, scenario)}."))
    if (
        diagnosis.policy is not None
        and first.verdict == "correct"
        and first.point.kind in ("values", "policy")
    ):
        said.append(
            _line("", "Every action shown is right. Where several tie, another program may show another.")
        )
    yield [*clues, *said, *(_line("", sentence(note, scenario.problem)) for note in first.notes)]
    if first.pair and first.divergence and not _only_stops_early(first):
        yield list(_first_difference(first.pair, first.divergence, "yours" if first.likely else "this "))
    advice = (
        [_line("Fix" if first.likely or first.verdict in PASSING else "If so", _fix(first))]
        if _fix(first)
        else []
    )
    if scenario.origin.source is None:
        advice.append(_line("Replay", replay_command(scenario, first), "cyan"))
    yield advice
    for rival in rivals:
        also = f"a program that {', and that '.join(cause.does for cause in rival.causes)}"
        lines = [
            _line("Also fits", f"{also if rival.causes else _point(rival, scenario)} ({rival.verdict}).")
        ]
        if rival.told_apart_by:
            lines.append(_line("", f"  {sentence(rival.told_apart_by, scenario.problem)}", "dim"))
        yield lines


def _first_difference(pair: Pair, divergence: Divergence, theirs: str) -> Iterator[Text]:
    state, step = divergence.states[0], divergence.a
    when = f"π{step.improvements}" if divergence.what == "policy" else f"sweep {step.sweep}"
    yield _line("First difference", f"{when}, at {pair.b.problem.mention(state)}")
    for name, run, step in ((theirs, pair.a, divergence.a), ("right", pair.b, divergence.b)):
        if divergence.what == "policy":
            yield _line("", f"  {name}  takes {listing(run.problem.actions_in(run.policy_at(step), state))}")
        else:
            yield _line("", f"  {name}  {_backup(run, step, state)}")


def _backup(run: Run, step: Step, state: int) -> str:
    spec = run.scenario.spec
    if run.problem.walls[state]:
        return "a wall, which has no value"
    if step.kind != "sweep":
        how = "by solving the linear system" if step.kind == "solve" else "before the first sweep"
        return f"V = {short(step.values[state])}, {how}"
    worked = backup_of(run.scenario.plan, run.before(step), step, state)
    return one_line(worked, run.problem, spec.solver.mistakes, spec.gamma)


def _suspects(diagnosis: Diagnosis) -> Iterator[Text]:
    if diagnosis.suspects:
        yield _line("Suspects, worst first", places(diagnosis.scenario.problem, diagnosis.suspects, 6))
    if diagnosis.audit and diagnosis.suspects:
        yield from _audit(diagnosis.audit, diagnosis.suspects[0])


def _audit(audit: Audit, state: int) -> Iterator[Text]:
    problem = audit.scenario.problem
    if audit.is_history:
        said = f"The table on line {audit.after.line} is the first that is not one sweep on from the last."
    else:
        changed = f"{audit.broken.sum()} of {audit.after.present.sum()}"
        said = f"One more backup should leave every value as it is. It changes {changed}."
    yield _line("", f"{said} At {problem.mention(state)}:")
    yield _line("", f"  yours  V = {short(audit.after.numbers[state], 9)}")
    if problem.model.acting[state]:
        yield _line("", f"  right  {one_line(audit.worked(state), problem)}")
    else:
        yield _line("", f"  right  V = {short(np.nan_to_num(problem.model.held[state]))}: it has no action")


def _closing(diagnosis: Diagnosis) -> Iterator[Text]:
    if diagnosis.is_thin and diagnosis.explanations:
        yield _line(
            "", "Other programs could print so little too. Paste all of V, with four decimals or more."
        )
    if diagnosis.not_searched:
        how = (
            "The search was cancelled while trying"
            if diagnosis.cancelled
            else "There was not time to try all of"
        )
        yield _line("", f"{how} {listing(diagnosis.not_searched)}.")
    if diagnosis.verdict not in PASSING and not any(one.likely for one in diagnosis.explanations):
        command = command_line(["dptui", "debug", diagnosis.scenario.origin.name, "PROGRAM"])
        yield _line("", "Numbers alone show no more. To find the wrong line, run:")
        yield _line("", f"  {command}", "cyan")
