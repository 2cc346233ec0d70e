"""Solving to one error bound, each side by its fastest method. Building the model is not timed."""

from collections.abc import Callable
from functools import partial
from math import inf
from typing import Any

import dptui
from benchmarks.peers import Peers, Solve
from benchmarks.problems import SIDES, grid, others
from benchmarks.sweeps import against_quantecon
from benchmarks.timing import duration, report, report_speedup, timed
from dptui.engine.arrays import Floats
from dptui.scenario.scenario import Scenario

BOUND = 1e-6  # on every value's distance from the optimal one
# Its policy iteration, and its default of 100 sweeps for each evaluation, are several times slower.
MDPSOLVER_METHODS = {
    "mdpsolver vi": {"algorithm": "vi", "parallel": False},
    "mdpsolver vi, parallel": {"algorithm": "vi"},
    "mdpsolver mpi 5": {"parIterLim": 5, "parallel": False},
    "mdpsolver mpi 5, parallel": {"parIterLim": 5},
    "mdpsolver mpi 5, in place": {"parIterLim": 5, "update": "gs"},
}

Methods = dict[str, Callable[[], Solve]]  # each prepares one solve


def our_methods(scenario: Scenario, exact: bool = False) -> Methods:
    def prepare(**solver: Any) -> Solve:
        gamma = scenario.spec.gamma
        loaded = dptui.load(scenario, {"solver": {"theta": BOUND * (1 - gamma) / gamma * 0.99} | solver})
        _ = loaded.plan.synchronous  # the matrices, which the peers have also built by now

        def solve() -> Floats:
            end = dptui.solve(loaded)
            assert end.status == "converged" and end.error_bound is not None and end.error_bound <= BOUND
            return end.values

        return solve

    evaluations = [5, 20, 80, *["exact"] * exact]
    first_action = scenario.problem.actions[0]
    return {"vi": partial(prepare, algorithm="vi")} | {
        f"pi {evaluation}": partial(prepare, algorithm="pi", evaluation=evaluation, policy=first_action)
        for evaluation in evaluations
    }


def race(name: str, scenario: Scenario, peers: Peers, ours: Methods, theirs: Methods, target: float) -> None:
    """Every method runs once. Those within reach of their side's best then take turns."""
    optimal = dptui.solve(dptui.load(scenario, {"solver.theta": 1e-12})).values
    times = dict.fromkeys([*ours, *theirs], inf)
    running, spent, rounds = ours | theirs, 0.0, 0
    while rounds < 3 or (spent < 3 and rounds < 200):
        for method, prepare in running.items():
            time, values = timed(prepare())
            error = (
                abs(values - optimal)[~scenario.problem.walls].max()
                if method in ours
                else peers.distance(optimal, values)
            )
            assert error <= BOUND, f"{name}: {method} is {error:.1e} from the optimal values"
            times[method], spent = min(times[method], time), spent + time
        rounds += 1
        running = {
            method: prepare
            for side in (ours, theirs)
            for method, prepare in side.items()
            if times[method] <= min(map(times.__getitem__, side)) * (1.3 if spent > 3 else 3)
            or (spent < 3 and method.endswith("vi"))
        }
    our_best, their_best = (min(side, key=times.__getitem__) for side in (ours, theirs))
    report_speedup(f"{name} ({our_best})", times[our_best], their_best, times[their_best], target)
    ratio = times["QuantEcon vi"] / times["vi"]
    report(
        "  both by value iteration",
        f"{ratio:5.1f}×  {duration(times['vi'])} against {duration(times['QuantEcon vi'])}",
    )


def _ready(solves: dict[str, Solve]) -> Methods:
    return {method: partial(lambda solve: solve, solve) for method, solve in solves.items()}


def main() -> None:
    for size in ("10⁴", "10⁵"):
        for slip in (False, True):
            scenario = grid(SIDES[size], slip)
            peers = Peers(scenario)
            theirs = _ready(peers.quantecon_methods(BOUND)) | {
                method: partial(peers.mdpsolver, BOUND, **options)
                for method, options in MDPSOLVER_METHODS.items()
            }
            race(f"{size} states{', slip' * slip}", scenario, peers, our_methods(scenario), theirs, 2)


def other_problems() -> None:
    for name, scenario in others().items():
        peers, exact = Peers(scenario), scenario.problem.size < 10_000
        against_quantecon(f"{name}: a sweep", scenario, peers, 1)
        theirs = peers.quantecon_methods(BOUND) | (peers.quantecon_policy_iteration() if exact else {})
        race(f"{name}: solved", scenario, peers, our_methods(scenario, exact), _ready(theirs), 1)
