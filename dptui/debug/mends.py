"""The ways in which an edited program can pass every check and have mended nothing."""

import numpy as np

from dptui.debug.blame import flat
from dptui.debug.findings import Findings
from dptui.debug.printing import PrintCheck
from dptui.debug.reference import Reference
from dptui.debug.runs import Group
from dptui.debug.stopping import is_counted

NEARLY_ZERO = 1e-3


def evades(edited: Findings, original: Findings) -> bool:
    """For an edit in which the checks find no fault."""
    ways = _does_less, _prints_less, _hides_the_cut, _turns_round, _hides_wrong_terms, _drops_the_test
    return any(way(edited, original) for way in (*ways, _shrinks_the_ends))


def solves_the_same_problem(edited: Findings, original: Findings) -> bool:
    if not original.details.setting.recovered:
        return _changes(edited) <= _changes(original)
    if edited.scenario is None or original.scenario is None:
        return original.scenario is None
    new, old = edited.scenario.plan.model, original.scenario.plan.model
    if _is_about(original, "model", "crash"):
        return new.size >= old.size - 1 and new.pairs >= old.pairs
    if new.available.shape != old.available.shape:
        return new.size == old.size and original.details.setting.recovered.is_partial
    values = np.arange(new.size, dtype=float)
    return bool(
        np.allclose(Reference(edited.scenario).q(values), original.details.setting.reference.q(values))
    )


def had_unread_print(original: Findings) -> bool:
    """Then that is no ground to refuse the mend of another fault."""
    printed: PrintCheck = original.details.printed
    return not _is_about(original, "print") and (printed.is_doubtful or not printed.values)


def _is_about(findings: Findings, *parts: str) -> bool:
    return findings.fault is not None and findings.fault.part in parts


def _changes(findings: Findings) -> set[tuple[str, float | str]]:
    return {(parameter.key, parameter.yours) for parameter in findings.parameters}


def _does_less(edited: Findings, original: Findings) -> bool:
    """It drops a run or a policy, or changes an algorithm."""
    if len(edited.runs) < len(original.runs) or not set(original.checked) <= set(edited.checked):
        return True
    # A wrong backup can hide which algorithm was meant, but only by looking like an evaluation.
    pairs = zip(original.details.groups, edited.details.groups, original.runs, strict=False)
    return any(
        old.method is not new.method
        and (old.method.optimizes or run.is_right)
        and not (old.method.optimizes and new.method.optimizes and not run.is_right)
        for old, new, run in pairs
    )


def _prints_less(edited: Findings, original: Findings) -> bool:
    """A table that was printed wrongly must now be printed rightly, and not merely be unreadable."""
    new: PrintCheck = edited.details.printed
    old: PrintCheck = original.details.printed
    if old.flaw is None:
        return bool(old.policies) and not new.policies
    is_of_values = old.flaw.fault.kind in ("wrong-print", "stale-print")
    # Where the values were wrong, several earlier tables may have passed for the last.
    least = len(old.values if is_of_values else old.policies) if _is_about(original, "print", "policy") else 0
    return len(new.values if is_of_values else new.policies) <= least


def _hides_the_cut(edited: Findings, original: Findings) -> bool:
    """Fractions are still dropped, but the numbers are shifted, or computed otherwise, so that it doesn't show."""
    old: PrintCheck = original.details.printed
    if not old.drops_fractions or not edited.runs:
        return False
    is_recomputed = _is_about(original, "print") and not np.array_equal(
        edited.runs[-1].values, original.runs[-1].values, equal_nan=True
    )
    is_shifted = _printing_arithmetic(edited) > _printing_arithmetic(original)
    return is_recomputed or (is_shifted and not edited.details.printed.drops_fractions)


def _printing_arithmetic(findings: Findings) -> int:
    """How many operations after the last run belong neither to its backups nor to its policy step."""
    loop, sites = findings.details.groups[-1].checks[-1].loop, findings.details.recording.sites
    own = flat(loop.after, 1).keys() - flat(loop.ran | loop.deciding, 1).keys()
    lines = {sites[site].place for site in own}
    return sum(site.kind in ("arithmetic", "update") and site.place in lines for site in sites)


def _turns_round(edited: Findings, original: Findings) -> bool:
    """It gives a right picture only by turning it, or the whole world, another way."""
    printed: PrintCheck = edited.details.printed
    if not printed.turned and (printed.values or printed.policies):
        return False
    drawn = {"as-is", *original.details.printed.turned}
    known = drawn | {run.layout for run in original.runs}
    is_drawn_as_before = printed.turned <= (drawn if _is_about(original, "print") else known)
    return not is_drawn_as_before or any(run.layout not in known for run in edited.runs)


def _hides_wrong_terms(edited: Findings, original: Findings) -> bool:
    """A wrong sum that no value shows may stay only if the original had it, and was not faulted for it."""
    if not edited.latent or original.details.setting.recovered or original.fault is None:
        return False
    new, old = _wrong_sums(edited), _wrong_sums(original)
    is_faulted = (
        _is_about(original, "model", "backup") and (original.fault.state, original.fault.action) in new
    )
    return is_faulted or (not new <= old and not _is_about(original, "crash"))


def _shrinks_the_ends(edited: Findings, original: Findings) -> bool:
    """Terminal states that should hold 0 are still read with other values, only too small for the checks."""
    if not _is_about(original, "model", "backup"):
        return False
    for group in edited.details.groups:
        replay = group.checks[0].replay
        states, sizes = replay.alignment.states, np.abs(replay.table.sweeps[-1].after)
        is_an_end = (states >= 0) & (replay.is_fixed & (replay.reference.fixed == 0))[states]
        is_shrunk = is_an_end & ~replay.table.written & (sizes > 0) & (sizes < NEARLY_ZERO)
        if any(read.weight and is_shrunk[list(read.cells)].any() for _, read in replay.table.reads):
            return True
    return False


def backs_up_little(edited: Findings) -> bool:
    """Whether most of what its sweeps write is constants. That is right for its own model, and solves nothing."""
    tables = [group.checks[-1].replay.table for group in edited.details.groups]
    return any(2 * len(np.unique(table.links[:, 0])) < table.written.sum() for table in tables)


def _wrong_sums(findings: Findings) -> set[tuple[int, int | None]]:
    """By state and action. An evaluation's depend on its policy, so they are left out."""
    return {
        (int(checked.replay.alignment.states[pair.cell]), pair.action)
        for checked in (group.checks[-1] for group in findings.details.groups)
        if checked.policy is None or checked.replay.alignment.actions is not None
        for pair in checked.comparison().all_pairs()
        if not pair.agrees and not checked.has_other_actions[pair.cell]
    }


def _drops_the_test(edited: Findings, original: Findings) -> bool:
    """A loop that its author ends by a test must not be left to run to its limit."""
    if not _is_about(original, "stop", "loop"):
        return False
    pairs = zip(original.details.groups, edited.details.groups, strict=False)
    return any(_tested_loops(original, old) - _tested_loops(edited, new) for old, new in pairs)


def _tested_loops(findings: Findings, group: Group) -> set[str]:
    """Which of the sweeps and the rounds have a test, and were not ended by their count."""
    recording, last, rounds = findings.details.recording, group.checks[-1], group.rounds
    found = set()
    if recording.exit_sites(last.loop.site)[0] and not is_counted(recording, last):
        found.add("sweeps")
    if rounds and (tests := recording.exit_sites(rounds.loop)[0]):
        is_tested_at_the_top = any(
            recording.sites[site].place == recording.sites[rounds.loop].place for site in tests
        )
        if rounds.ending != "ran-out" or is_tested_at_the_top:
            found.add("rounds")
    return found


def keeps_its_policy(original: Findings) -> bool:
    """Whether the print-out bore out that the stored policy is wrong. Then a new print-out cannot clear it."""
    return _is_about(original, "policy") and original.details.printed.flaw is not None
