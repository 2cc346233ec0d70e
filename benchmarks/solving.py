"""Solving to one error bound, each side by its fastest method. Building the model is not timed."""

from collections.abc import Callable
from functools import partial
from math import inf
from typing import Any

import dptui
from benchmarks.peers import Peers, Solve
from benchmarks.problems import SIDES, grid, others
from benchmarks.sweeps import against_quantecon
from benchmarks.timing import report_speedup, timed
from dptui.engine.arrays import Floats
from dptui.scenario.scenario import Scenario

BOUND = 1e-6  # on every value's distance from the optimal one
REFERENCE = {"algorithm": "pi", "evaluation": 10, "theta": 1e-11, "tie_tolerance": 1e-12}
FROM_ABOVE = " from above"  # starting at the most that a state could be worth

# Its policy iteration, and its default of 100 sweeps for each evaluation, are several times slower.
MDPSOLVER_METHODS = {
    "mdpsolver vi": {"algorithm": "vi", "parallel": False},
    "mdpsolver vi, parallel": {"algorithm": "vi"},
    "mdpsolver mpi 5": {"parIterLim": 5, "parallel": False},
    "mdpsolver mpi 5, parallel": {"parIterLim": 5},
    "mdpsolver mpi 5, in place": {"parIterLim": 5, "update": "gs"},
}

Methods = dict[str, Callable[[], Solve]]  # each prepares one solve


def ours(scenario: Scenario, **solver: Any) -> Solve:
    gamma = scenario.spec.gamma
    solver |= {"theta": 0.99 * BOUND * (1 - gamma) / gamma, "policy": scenario.problem.actions[0]}
    loaded = dptui.load(scenario, {"solver": solver})
    _ = loaded.plan.synchronous  # the matrices, which the peers have also built by now

    def solve() -> Floats:
        end = dptui.solve(loaded)
        assert end.status == "converged" and end.error_bound is not None and end.error_bound <= BOUND
        return end.values

    return solve


def our_methods(scenario: Scenario, *evaluations: int | str) -> Methods:
    return {"vi": partial(ours, scenario, algorithm="vi")} | {
        f"pi {each}": partial(ours, scenario, algorithm="pi", evaluation=each) for each in evaluations
    }


def quantecon_methods(peers: Peers, **options: Any) -> Methods:
    method = partial(partial, peers.quantecon_solver, BOUND, **options)
    return {"QuantEcon vi": method("vi")} | {f"QuantEcon mpi {k}": method("mpi", k=k) for k in (5, 20, 80)}


def race(scenario: Scenario, peers: Peers, *sides: Methods) -> list[dict[str, float]]:
    """Each side's best times. Every method runs once; then those that could still be reported take turns."""
    optimal = dptui.solve(dptui.load(scenario, {"solver": REFERENCE})).values
    results = [dict.fromkeys(side, inf) for side in sides]
    spent, rounds = 0.0, 0
    while rounds < 3 or (spent < 4 and rounds < 200):
        for side, times in zip(sides, results, strict=True):
            for method, prepare in side.items():
                rivals = times if FROM_ABOVE in method else _own_start(times)
                if rounds == 0 or times[method] <= 1.5 * min(rivals.values()):
                    time, values = timed(prepare())
                    error = peers.distance(
                        optimal, values[~scenario.problem.walls] if side is sides[0] else values
                    )
                    assert error <= BOUND, f"{method} is {error:.1e} from the optimal values"
                    times[method], spent = min(times[method], time), spent + time
        rounds += 1
    return results


def _own_start(times: dict[str, float]) -> dict[str, float]:
    return {method: time for method, time in times.items() if FROM_ABOVE not in method}


def report_best(name: str, our_times: dict[str, float], their_times: dict[str, float], target: float) -> None:
    our_best, their_best = (min(times, key=times.__getitem__) for times in (our_times, their_times))
    report_speedup(f"{name} ({our_best})", our_times[our_best], their_best, their_times[their_best], target)


def contenders(times: dict[str, float]) -> set[str]:
    """Those within three times the best from the same start, but only mdpsolver's best two."""
    found = set()
    for start in (_own_start(times), {name: time for name, time in times.items() if FROM_ABOVE in name}):
        found |= {name for name, time in start.items() if time <= 3 * min(start.values())}
    mdpsolver = sorted((name for name in times if name.startswith("mdpsolver")), key=times.__getitem__)
    return {name for name in found if name not in mdpsolver} | set(mdpsolver[:2])


def grid_methods(scenario: Scenario, peers: Peers) -> list[Methods]:
    top = scenario.problem.model.rewards.max().item() / (1 - scenario.spec.gamma)
    above = [top] * peers.quantecon.num_states
    our_side = our_methods(scenario, 5, 20, 80)
    our_side["vi" + FROM_ABOVE] = partial(ours, scenario, algorithm="vi", initial_values=top)
    theirs = quantecon_methods(peers)
    theirs |= {name + FROM_ABOVE: each for name, each in quantecon_methods(peers, v_init=above).items()}
    for name, options in MDPSOLVER_METHODS.items():
        theirs[name] = partial(peers.mdpsolver, BOUND, **options)
        theirs[name + FROM_ABOVE] = partial(peers.mdpsolver, BOUND, initValueVector=above, **options)
    return [our_side, theirs]


def main() -> None:
    for slip in (False, True):
        dropped: set[str] = set()
        for size in ("10⁴", "10⁵"):
            scenario = grid(SIDES[size], slip)
            peers = Peers(scenario)
            sides = [
                {name: side[name] for name in side if name not in dropped}
                for side in grid_methods(scenario, peers)
            ]
            our_times, their_times = results = race(scenario, peers, *sides)
            report_best(f"{size} states{', slip' * slip}", our_times, their_times, 2)
            report_best("  default starts only", _own_start(our_times), _own_start(their_times), 2)
            # On the larger grid, the slow methods would take minutes.
            dropped = {name for times in results for name in times.keys() - contenders(times)}


def other_problems() -> None:
    for name, scenario in others().items():
        peers = Peers(scenario)
        against_quantecon(f"{name}: a sweep", scenario, peers, 1)
        our_side, theirs = our_methods(scenario, 5, 20, 80), quantecon_methods(peers)
        if scenario.problem.size < 10_000:
            our_side |= our_methods(scenario, "exact")
            theirs["QuantEcon pi"] = partial(peers.quantecon_solver, BOUND, "pi", max_iter=100)
        report_best(f"{name}: solved", *race(scenario, peers, our_side, theirs), 1)
