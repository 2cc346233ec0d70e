"""What `debug` found, as lines of text. Its first part is ready before the search for a repair starts."""

import textwrap
from collections.abc import Iterator, Sequence

from rich.text import Text

from dptui.debug.findings import Findings, Line, Option, Parameter, RunSummary, Term, Write
from dptui.debug.flow import Outcome, Progress
from dptui.debug.own_model import END
from dptui.debug.patch import Change, Patch
from dptui.debug.source import Place
from dptui.diagnose.causes.cause import Verdict
from dptui.engine.settings import EVALUATION, METHODS, POLICY_ITERATION
from dptui.errors import listing, printable
from dptui.numerals import short
from dptui.problems.problem import Problem
from dptui.report.debug_faults import (
    CAUTIONS,
    convention_sentence,
    fault_sentence,
    state_name,
    variant_sentence,
)
from dptui.report.verdicts import VERDICTS
from dptui.scenario.scenario import Scenario

MAX_TERMS = 4
MAX_RUNS = 5

# Here `unfinished` means that every backup was checked, and `unknown` may be a right program.
_VERDICTS: dict[Verdict, tuple[str, str]] = {
    **VERDICTS,
    "unfinished": ("yellow", "right so far, but stopped before the end"),
    "unknown": ("magenta", "dptui cannot tell"),
}
_UPDATES = {"two-arrays": "with two arrays", "in-place": "in place", "solve": "by a linear solve"}
_PARTS = {
    "model": "whether your moves, chances and rewards are the ones that you meant",
    "backup": "the backups",
    "stop": "the stopping test",
    "policy": "a policy (none was found)",
    "loop": "the loop",
    "print": "printed values (none could be read)",
    "crash": "the end of the run",
}
_OWN_PARTS = {
    "policy": "the policy",
    "print": "the printed values",
}  # a recovered model has no names to read them by
_REASONS = {
    "no-table": "No table of values was found: nothing is computed again and again from its own entries.",
    "no-alignment": "The table's entries do not fit the states of this scenario.",
    "no-model": "No bundled scenario fits, and the program's own model could not be read from its run.",
    "cut-off": "Every backup so far is right, but the run reached a limit before its end. Try --time-limit.",
    "only-answer": "The program ends with the right values, but no sweeps were seen, so its work was not checked.",
    "approximate": "Your model is close to the scenario's but not equal, as when Poisson tails are cut short.",
    "unread-print": "What the program computes is right, but what it prints{where} could not be matched with that.",
}
_OBSTACLES = {
    "missing-module": (
        "The program imports {missing}, which {python} does not have. Install it there, or use an environment that "
        "has it: activate that one, or give it to --python."
    ),
    "missing-file": "The program needs a file that is not there. {message}.",
    "refused": "The program tries to {refused}, which is not allowed here. Take that part out for this check.",
    "input": "The program needs answers typed at input(), and gets only empty ones here. Put them in the code.",
    "exit": "The program exits with an error before it computes anything. Put any arguments for it after --.",
    "killed": "The program's process ended without a result, so nothing could be checked.",
    "stopped": "The check was stopped before the program's first run ended. If it is slow, raise --time-limit.",
}
_REFUSED = {"file": "change a file", "process": "start a process", "connection": "open a network connection"}


def progress_note(progress: Progress) -> str:
    return "Running the program" if progress.doing == "running" else f"Tried {progress.trials:,} edits"


def verdict_lines(outcome: Outcome) -> Iterator[Text]:
    findings = outcome.findings
    if findings.scenario and findings.source == "bundled":
        is_about = "is nearly" if findings.is_similar else "is about"
        yield _text(f"Your program {is_about} {findings.scenario.origin.name}: {findings.scenario.title}.")
    elif findings.source == "recovered":
        yield _text(
            "No bundled scenario fits, so your program is checked against its own model, read from its run."
        )
        if findings.scenario and not (findings.fault and findings.fault.part == "model"):
            yield _text(_own_model(findings.scenario))
    yield from (_text(_watched(run, len(findings.runs) > 1)) for run in findings.runs[:MAX_RUNS])
    if len(findings.runs) > MAX_RUNS:
        yield _text(f"Watched {len(findings.runs) - MAX_RUNS:,} more runs.")
    colour, meaning = _VERDICTS[outcome.verdict]
    if outcome.verdict == "correct" and findings.source == "recovered":
        meaning = "right for its own model"
    yield Text.assemble("Verdict: ", (outcome.verdict, f"bold {colour}"), f" ({meaning})")
    if findings.scenario and (write := findings.first_wrong):
        yield Text()
        yield from _first_wrong(outcome, write, findings.scenario.problem)
    if said := [*filter(None, [summary(outcome)]), *notes(outcome)]:
        yield Text()
        yield from map(_text, said)


def _own_model(scenario: Scenario) -> str:
    """Enough for its author to see whether it is the one that they meant."""
    problem, model = scenario.problem, scenario.plan.model
    most = int(model.available.sum(axis=0).max())
    best = "least" if model.minimize else "greatest"
    choice = f"the {best} q of up to {most} actions" if most > 1 else "one action or policy in each"
    states = [state for state in range(problem.size) if problem.label(state) != END]
    ends = [state_name(problem, state) for state in states if not model.acting[state]]
    ending = f" Its sweeps never update {listing(ends, MAX_TERMS)}." if ends else ""
    return (
        f"It has {_counted(len(states), 'state')} and γ = {short(model.gamma)}, and takes {choice}.{ending}"
    )


def repair_lines(outcome: Outcome) -> Iterator[Text]:
    if outcome.findings.fault is None:
        return
    yield Text()
    if outcome.is_hint:
        yield Text("Run it again without --hint for the line and a fix.", "dim")
    elif outcome.repair:
        for version in outcome.repair.mended[1:]:
            yield _text(
                f"Once that is mended, another bug shows. {fault_sentence(version.findings, version.run)}"
            )
            yield Text()
        yield from _patch_lines(outcome.repair.version.patch)
        these = "that change" if len(outcome.repair.lines) == 1 else "those changes"
        again = ", also from other starting values" if outcome.repair.version.findings.restart else ""
        yield Text(f"With {these} your program passes every check{again}.", "green")
        if outcome.findings.source == "recovered" and outcome.findings.fault.part in ("model", "backup"):
            yield Text("Another change might pass too. Check that this one gives the model that you meant.")
    else:
        yield Text(_no_fix(outcome))
        for rank, place in enumerate(outcome.places):
            yield Text.assemble("Look first at " if rank == 0 else "Then at ", (place_name(place), "bold"))
            yield _code(f"    {outcome.program.line_at(place).strip()}", "")


def _no_fix(outcome: Outcome) -> str:
    if not outcome.is_mendable:
        return (
            "No fix is offered: several changes would make the model sound, and only you know which is meant."
        )
    tried = f"({outcome.trials:,} edits tried)"
    if outcome.stopped == "time":
        return f"No fix was proved in the time allowed {tried}. A higher --time-limit tries more."
    return f"No fix was proved {'before the search was stopped ' if outcome.stopped else ''}{tried}."


def one_line(outcome: Outcome) -> Text:
    places = outcome.places if outcome.findings.fault else []
    where = f" {'Fixed at' if outcome.repair else 'Look at'} {place_name(places[0])}." if places else ""
    said = printable(": " + (summary(outcome) or _VERDICTS[outcome.verdict][1].capitalize() + ".") + where)
    return Text.assemble((outcome.verdict, f"bold {_VERDICTS[outcome.verdict][0]}"), said.replace("\n", " "))


def summary(outcome: Outcome) -> str:
    """What is wrong, or why nobody can tell. Empty if all is well."""
    findings, crash = outcome.findings, outcome.run.crash
    if outcome.obstacle:
        return _OBSTACLES[outcome.obstacle].format(
            python=outcome.program.python,
            missing=crash and crash.missing,
            message=crash and crash.message.partition("] ")[2].replace(f"{outcome.program.folder}/", ""),
            refused=crash and _REFUSED.get(crash.refused),
        )
    if findings.fault:
        return fault_sentence(findings, outcome.run)
    if findings.reason:
        return _REASONS[findings.reason].format(where=_on(outcome, next(iter(findings.unread), None)))
    if findings.parameters:
        return f"Everything checked is right for {_settings(findings.parameters)}."
    return " ".join(convention_sentence(each) for each in findings.conventions)


def _settings(parameters: Sequence[Parameter]) -> str:
    return listing(f"{each.key} = {_setting(each.yours)}" for each in parameters)


def _setting(value: float | str) -> str:
    return (
        str(value).lower() if isinstance(value, bool) else value if isinstance(value, str) else short(value)
    )


def place_name(place: Place) -> str:
    cell = f", cell {place.cell}" if place.cell else ""
    return printable(f"{place.file}{cell}, line {place.line}")


def _text(sentence: str) -> Text:
    return Text(printable(sentence))


def _code(line: str, style: str) -> Text:
    return Text(printable(line), style, no_wrap=True)


def _watched(run: RunSummary, is_one_of_several: bool) -> str:
    title = next((m.title.lower() for m in METHODS.values() if m.name == run.algorithm), run.algorithm)
    counts = (
        [_counted(run.evaluations, "evaluation")]
        if run.evaluations > 1 or run.algorithm == POLICY_ITERATION.name
        else []
    )
    counts += [_counted(run.sweeps, "sweep")] if run.update != "solve" else []
    kind = " on action values" if run.holds == "q" else ""
    result = (" Right." if run.is_right else " Wrong.") if is_one_of_several else ""
    return f"Watched `{run.table}`: {', '.join([f'{title}{kind} {_UPDATES[run.update]}', *counts])}.{result}"


def _counted(count: int, noun: str) -> str:
    return f"1 {noun}" if count == 1 else f"{count:,} {noun}s"


def notes(outcome: Outcome) -> Iterator[str]:
    findings = outcome.findings
    if outcome.run.crash and outcome.run.frames and not outcome.obstacle:
        if findings.fault and findings.fault.kind != "crash":
            yield f"Later the program crashes with {outcome.run.crash.type}{_on(outcome, outcome.run.frames[-1])}."
        elif where := _on(outcome, outcome.run.frames[-1]):
            yield f"That happens{where}."
    yield from dict.fromkeys(
        variant_sentence(each) or _changed(outcome, each) for each in findings.parameters
    )
    if findings.parameters and findings.fault:
        yield "The rest was checked under your settings."
    if findings.alternative:
        yield from dict.fromkeys(filter(None, map(variant_sentence, findings.alternative)))
        yield f"That is no bug if you meant {_settings(findings.alternative)}: then everything checked is right."
    if findings.is_similar and findings.scenario:
        name = findings.scenario.origin.name
        yield f"That is no bug unless you meant {name}: every backup is right for the model that you wrote."
    if findings.caution:
        yield CAUTIONS[findings.caution.kind].format(where=_on(outcome, findings.caution.line))
    if findings.reason == "no-table" and findings.candidates:
        yield f"If it is one of these, name it with --table: {listing(findings.candidates, joint='or')}."
    if unchecked := unchecked_note(outcome):
        yield unchecked


def _changed(outcome: Outcome, parameter: Parameter) -> str:
    theirs = "" if parameter.scenario is None else f", where the scenario has {_setting(parameter.scenario)}"
    return f"Your {parameter.key} is {_setting(parameter.yours)}{_on(outcome, parameter.line)}{theirs}."


def unchecked_note(outcome: Outcome) -> str:
    """A program that only evaluates a policy has none to find."""
    findings = outcome.findings
    optimizes = any(run.algorithm != EVALUATION.name for run in findings.runs)
    names = _PARTS | _OWN_PARTS if findings.source == "recovered" else _PARTS
    parts = [names[part] for part in findings.unchecked if part != "policy" or optimizes]
    parts += [f"what is printed{_on(outcome, line) or ' at the end'}" for line in findings.unread[:1]]
    return (
        f"Not checked: {'; '.join(parts)}." if parts and outcome.verdict not in ("mistake", "unknown") else ""
    )


def _on(outcome: Outcome, line: Line | tuple[str, int] | None) -> str:
    place = outcome.program.place(*line) if line and not outcome.is_hint else None
    if place is None:
        return ""
    is_plain = len(outcome.program.sources) == 1 and place.cell is None and not outcome.program.call
    return f" on line {place.line}" if is_plain else f" in {place_name(place)}"


def _first_wrong(outcome: Outcome, write: Write, problem: Problem) -> Iterator[Text]:
    written = f", written{where}" if (where := _on(outcome, write.line)) else ""
    state = state_name(problem, write.state) + _own_key(outcome.findings, write, problem)
    step = "solve" if outcome.findings.runs[write.run].update == "solve" else "sweep"
    heading = f": {step} {write.sweep}, at {state}{written}"
    yield Text.assemble(("First wrong value", "bold"), printable(heading))
    name = "V" if write.action is None else f"Q({problem.actions[write.action]})"
    sides = (
        ("yours", "red", write.yours, write.your_options),
        ("right", "green", write.right, write.right_options),
    )
    digits = next((n for n in range(4, 13) if short(write.yours, n) != short(write.right, n)), 4)
    shown: list[Option] = []
    for side, colour, value, options in sides:
        policy = write.policy if side == "right" else None
        working, used = _working(value, options, policy, problem, write.action is None)
        shown += used
        yield Text.assemble("  ", (side, colour), printable(f"  {name} = {working}{short(value, digits)}"))
    pair = _differing_pair(outcome.findings, write)
    if pair and not all(option in shown for option in pair):
        shown += pair
        for (side, colour, _, _), option in zip(sides, pair, strict=True):
            working = (
                f"  {_q_name(option, problem)} = {_sum(option, problem)} = {short(option.value, digits)}"
            )
            yield Text.assemble("  ", (side, colour), printable(working))
    if where := _values_read(shown, write, problem):
        yield Text(printable(f"  where  {where}"), "dim")


def _own_key(findings: Findings, write: Write, problem: Problem) -> str:
    """The program may count from 0, or take the column first."""
    run = findings.runs[write.run]
    keys = [key for key, state in zip(run.keys, run.states, strict=True) if state == write.state]
    if len(keys) != 1 or "[" in run.table or not isinstance(keys[0], tuple):
        return ""
    parts = [each for part in keys[0] for each in (part if isinstance(part, tuple) else [part])]
    is_plain = all(isinstance(part, int | str) for part in parts)
    if not is_plain or ",".join(map(str, parts)) == problem.label(write.state):
        return ""
    return f" (your {run.table}[{', '.join(map(repr, parts))}])"


def _values_read(shown: list[Option], write: Write, problem: Problem) -> str:
    """The two sides can disagree on an entry, such as a terminal state's."""
    read: dict[str, dict[float, None]] = {}
    for option in sorted(shown, key=lambda option: option not in write.your_options):
        for term in option.terms[:MAX_TERMS]:
            read.setdefault(_entry(term, problem), {})[term.value] = None
    if len(read) > 1 and not any(any(values) for values in read.values()):
        return "every value read is 0"
    texts = {
        entry: list(dict.fromkeys(short(value, 4) for value in values)) for entry, values in read.items()
    }
    return ", ".join(
        f"{e} = {v[0]}" + (f" (it should be {v[-1]})" if v[1:] else "") for e, v in texts.items()
    )


def _working(
    value: float, options: Sequence[Option], policy: Sequence[float] | None, problem: Problem, names_q: bool
) -> tuple[str, list[Option]]:
    """How a value came from its options, up to the last equals sign; and the options that this spells out."""
    if policy and sum(map(bool, policy)) > 1:
        parts = [f"{short(p, 4)}×{_bracketed(o.value)}" for p, o in zip(policy, options, strict=False) if p]
        return f"Σ π·q = {_joined(parts)} = ", []
    taken = [option for option in options if abs(option.value - value) <= 1e-9 * (1 + abs(value))]
    if policy:
        taken = [option for p, option in zip(policy, options, strict=False) if p]
    if not taken:
        return "", []
    option = min(taken, key=lambda each: each.agrees)
    name = f"{_q_name(option, problem)} = " if names_q and option.action is not None else ""
    return (f"{name}{_sum(option, problem)} = " if option.terms else name), [option]


def _differing_pair(findings: Findings, write: Write) -> list[Option]:
    """Their q and the right one, for the action at fault."""
    action = findings.fault.action if findings.fault else None
    if action is None:
        action = next((o.action for o in write.your_options if not o.agrees), None)
    sides = (write.your_options, write.right_options)
    pair = [
        min(found, key=lambda o: o.agrees)
        for side in sides
        if (found := [o for o in side if o.action == action])
    ]
    return pair if action is not None and len(pair) == 2 and not pair[0].agrees else []


def _q_name(option: Option, problem: Problem) -> str:
    return "q" if option.action is None else f"q({problem.actions[option.action]})"


def _sum(option: Option, problem: Problem) -> str:
    terms = (("" if t.weight == 1 else f"{short(t.weight, 4)}×") + _entry(t, problem) for t in option.terms)
    return _joined([short(option.reward, 4), *terms], MAX_TERMS + 1)


def _joined(parts: list[str], most: int = MAX_TERMS + 1) -> str:
    shown = parts if len(parts) <= most else [*parts[:most], f"{len(parts) - most:,} more"]
    return " + ".join(shown).replace("+ -", "- ")


def _bracketed(number: float) -> str:
    return f"({short(number, 4)})" if number < 0 else short(number, 4)


def _entry(term: Term, problem: Problem) -> str:
    state = "?" if term.state is None else problem.label(term.state)
    return f"V({state})" if term.action is None else f"Q({state}; {problem.actions[term.action]})"


def _patch_lines(patch: Patch) -> Iterator[Text]:
    for change in patch.listing():
        yield Text(place_name(change.place) if change.old else _after(change), "bold")
        lines = textwrap.dedent("\n".join(change.old + change.new)).split("\n")
        yield from (_code(f"  - {line}", "red") for line in lines[: len(change.old)])
        yield from (_code(f"  + {line}", "green") for line in lines[len(change.old) :])


def _after(change: Change) -> str:
    """A new line's indentation matters, so the heading gives it."""
    indent = len(change.new[0]) - len(change.new[0].lstrip())
    depth = f"indented by {indent}" if indent else "not indented"
    return f"{place_name(change.place).replace(', line', ', after line')} ({depth})"
