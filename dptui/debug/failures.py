"""Faults that need no table to be seen: a crash, and a loop that never begins or never ends."""

from collections.abc import Iterable

from dptui.debug.blame import Flaw, Scores, favouring, flat, merged, scaled, that_ran
from dptui.debug.findings import Fault, Line
from dptui.debug.recording import Recording
from dptui.debug.runner import Run

FEEDING_DECAY = 0.93  # of a line's score, for each assignment between it and the fault


def crash(run: Run, recording: Recording) -> Flaw | None:
    if run.ending != "crashed":
        return None
    depths = {place: depth for depth, place in enumerate(reversed(run.frames))}
    places = enumerate(site.place for site in recording.sites)
    on_stack = {site: 0.85 / (1 + depths[place]) for site, place in places if place in depths}
    # An index that is out of range was made somewhere else, most likely where no good index was.
    likely = {"arithmetic": 1, "call": 1, "number": 0.95}
    behind = favouring(flat(recording.bad_key, 1, only_data=True), recording, likely, 0.7)
    proven = flat(recording.good_keys, 1, only_data=True)
    behind = {site: score * (0.88 if site in proven else 1) for site, score in behind.items()}
    guards = {"compare": 0.87, "test": 0.84}  # a test of bounds has let it through
    on_the_way = favouring(flat(recording.bad_key, 1), recording, guards, 0.6)
    # The container may be the wrong size, or the value may have come from code that was not followed.
    further = merged(flat(recording.bad_makers, 0.8), scaled(feeding_scores(recording, run.frames[-1:]), 0.7))
    return Flaw(Fault("crash", "crash"), merged(on_stack, behind, on_the_way, further))


def feeding_scores(recording: Recording, lines: Iterable[tuple[str, int]]) -> Scores:
    """For the sites that these lines get their values from: the nearer, the higher."""
    steps = recording.feeding(Line(*line) for line in lines)
    places = enumerate(site.place for site in recording.sites)
    return {site: FEEDING_DECAY ** steps[place] for site, place in places if place in steps}


def never_ran(recording: Recording) -> Flaw | None:
    return (
        Flaw(Fault("stop", "never-ran"), _around_exit(recording, *recording.skipped[0]))
        if recording.skipped
        else None
    )


def never_ends(recording: Recording) -> Flaw | None:
    stuck = [(loop.site, loop.ran) for loop in recording.loops if loop.ending == "endless"] or recording.stuck
    return (
        Flaw(Fault("stop", "never-stops", right=0.0), _around_exit(recording, *stuck[0])) if stuck else None
    )


def _around_exit(recording: Recording, loop: int, ran: int) -> Scores:
    tests, feeding = recording.exit_sites(loop)
    further = scaled(feeding_scores(recording, (recording.sites[site].place for site in tests)), 0.75)
    renaming = flat(that_ran(recording.aliases, ran), 0.9)  # such as `new = old`, the wrong way round
    return merged(flat(ran, 0.6), further, renaming, dict.fromkeys(feeding, 0.8), dict.fromkeys(tests, 1.0))
