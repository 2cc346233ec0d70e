"""Prints the runs of many right programs, and of spoiled ones, and counts how many `why` judges rightly.

The programs are plain NumPy and share only the transition table with dptui.

python -m benchmarks.why_runs [--cases 300] [--seed 0] [--verbose]
"""

import argparse
import random
from collections.abc import Iterator
from dataclasses import dataclass, replace

import numpy as np

import dptui
from dptui.diagnose.why import is_right
from dptui.scenario.loading import load
from dptui.scenario.scenario import Scenario

DISCOUNTED = (
    "grid4_goal",
    "grid5_mild",
    "grid5_forbidden",
    "grid5_teleports",
    "frozen_lake",
    "world4x3_exits",
)
UNDISCOUNTED = ("grid4_two_exits", "world4x3", "cliff", "windy", "gambler")
MOST_SWEEPS = 3000  # of one evaluation
MOST_ROUNDS = 3000
MOST_TABLES = 400
SPOILS = ("gamma", "reward", "stop", "table", "policy", "first run")


@dataclass(frozen=True)
class Style:
    """How a program is written. Every choice is a right one."""

    algorithm: str
    order: str
    start: str
    theta: float
    stop: str
    first_policy: str
    ties: str
    truncation: int | None
    restarts: bool  # each evaluation begins at the start again
    shows: str  # which tables on the way
    every: int
    labels: bool
    titled: bool
    policies: str
    digits: int

    @staticmethod
    def drawn(rng: random.Random, scenario: Scenario) -> "Style":
        never_ends = scenario.spec.gamma == 1 and scenario.kind == "grid"
        is_slow = scenario.origin.name in ("cliff", "windy")  # a random walk there takes thousands of steps
        algorithm = rng.choice(["vi", "pi"] if is_slow else ["vi", "vi", "pi", "pi", "eval"])
        truncation = rng.choice([2, 3, 5, 10, 30] + ([] if is_slow else [None] * 6))
        shows = rng.choice(["last", "last", "each", "every", "early"])
        if algorithm == "pi":
            shows = rng.choice(["last", "rounds", "rounds", "rounds", "each", "every"])
        return Style(
            algorithm,
            rng.choice(["two arrays", "two arrays", "rows", "rows", "reverse", "columns", "shuffled"]),
            rng.choice(["zeros", "zeros", "zeros", "ones", "random"]),
            rng.choice([1e-3, 1e-4, 1e-4, 1e-6, 1e-8]),
            rng.choice(["max", "max", "max", "sum", "ample"]),
            "uniform" if never_ends and not truncation else rng.choice(["uniform", "first", "random"]),
            rng.choice(["first", "first", "last", "split", "random"]),
            truncation,
            not truncation and rng.random() < 0.5,
            shows,
            rng.choice([2, 5, 10, 25]),
            rng.random() < 0.8,
            rng.random() < 0.7,
            rng.choice(["none", "last", "last", "each"]),
            rng.choice([1, 2, 2, 3, 4, 4, 8]),
        )


@dataclass(frozen=True)
class Shown:
    heading: str
    values: np.ndarray
    policy: np.ndarray | None = None  # [action, state]


class Program:
    def __init__(self, scenario: Scenario, style: Style, seed: int) -> None:
        model = scenario.problem.model
        terms, self.shape = model.terms(), scenario.problem.shape
        self.p = np.zeros((*model.available.shape, model.size + 1))
        np.add.at(self.p, (terms.action, terms.state, terms.next), terms.probability)
        self.p, self.r = self.p[..., :-1], np.where(model.available, model.rewards, 0)
        self.available, self.acting, self.held = model.available, model.acting, np.nan_to_num(model.held)
        self.gamma, self.style, self.rng = model.gamma, style, np.random.default_rng(seed)
        self.lots = self.rng.random(self.r.shape)
        starts = {"zeros": np.zeros(1), "ones": np.ones(1), "random": self.rng.random(model.size)}
        self.start = np.where(self.acting, starts[style.start], self.held)

    def sweep(self, values: np.ndarray, policy: np.ndarray | None) -> np.ndarray:
        states = np.arange(len(values))
        orders = {
            "reverse": states[::-1],
            "columns": states.reshape(self.shape).T.ravel(),
            "shuffled": self.rng.permutation(states),
        }
        new = values.copy()
        for some in [states] if self.style.order == "two arrays" else orders.get(self.style.order, states):
            q = self.r[:, some] + self.gamma * self.p[:, some] @ new
            best = np.where(self.available[:, some], q, -np.inf).max(axis=0)
            backed = best if policy is None else (policy[:, some] * q).sum(axis=0)
            new[some] = np.where(self.acting[some], backed, new[some])
        return new

    def is_still(self, new: np.ndarray, old: np.ndarray) -> bool:
        change = np.abs(new - old)
        return bool((change.sum() if self.style.stop == "sum" else change.max()) < self.style.theta)

    def sweeps(self, values: np.ndarray, policy: np.ndarray | None) -> Iterator[np.ndarray]:
        """An ample number of sweeps is the next round number after the values have settled."""
        for count in range(1, MOST_SWEEPS):
            old, values = values, self.sweep(values, policy)
            yield values
            if self.is_still(values, old) and (self.style.stop != "ample" or count % 50 == 0):
                return

    def greedy(self, values: np.ndarray) -> np.ndarray:
        q = np.where(self.available, self.r + self.gamma * self.p @ values, -1e99)
        best = self.available & (q >= q.max(axis=0) - 1e-12)
        return self.chosen(best, self.style.ties)

    def chosen(self, actions: np.ndarray, rule: str) -> np.ndarray:
        if rule not in ("split", "uniform"):
            place = np.arange(len(actions))[:, None]
            scores = np.where(actions, {"first": -place, "last": place, "random": self.lots}[rule], -np.inf)
            actions = actions & (scores == scores.max(axis=0))
        return np.asarray(actions / np.maximum(actions.sum(axis=0), 1))

    def is_shown(self, count: int) -> bool:
        style = self.style
        wanted = {"each": True, "every": count % style.every == 0, "early": count in (1, 2, 3, 10, 32)}
        return wanted.get(style.shows, False)

    def run(self) -> list[Shown]:
        style, shown, values = self.style, [], self.start
        if style.algorithm == "pi":
            return self.rounds()
        policy = self.chosen(self.available, "uniform") if style.algorithm == "eval" else None
        for count, values in enumerate(self.sweeps(self.start, policy), 1):
            if self.is_shown(count):
                shown.append(Shown(f"Sweep {count}", values, self.greedy(values)))
        return [*shown, Shown("Final values", values, self.greedy(values))]

    def rounds(self) -> list[Shown]:
        style, shown, values = self.style, [], self.start
        policy = self.chosen(self.available, style.first_policy)
        for number in range(1, MOST_ROUNDS):
            before = values
            for count, values in enumerate(self.sweeps(self.start if style.restarts else before, policy), 1):
                if self.is_shown(count):
                    shown.append(Shown(f"Sweep {count}", values))
                if count == style.truncation:
                    break
            improved = self.greedy(values)
            if style.shows == "rounds":
                shown.append(Shown(f"Iteration {number}", values, improved))
            if self.is_still(values, before) and (not style.truncation or np.array_equal(improved, policy)):
                break
            policy = improved
        return [*shown, Shown("Final values", values, improved)]


def printed(scenario: Scenario, style: Style, shown: list[Shown]) -> str:
    problem = scenario.problem

    def grid(cells: list[str]) -> list[str]:
        return [" ".join(row) for row in np.reshape(cells, (-1, problem.shape[-1]))]

    titles = {"vi": "Value iteration", "pi": "Policy iteration", "eval": "Policy evaluation"}
    lines = [titles[style.algorithm]] if style.titled else []
    for one in shown:
        is_last = one is shown[-1]
        lines += ["", one.heading] if style.labels else [""]
        lines += grid([f"{value:.{style.digits}f}" for value in one.values])
        if one.policy is not None and style.policies in ("each", "last" if is_last else "each"):
            marks = one.policy > 0
            cells = [problem.glyphs_in(marks, state).split("|")[0] for state in range(problem.size)]
            lines += ["Policy:", *grid(cells if problem.arrows else [c.replace("-", "0") for c in cells])]
    return "\n".join(lines)


def spoiled(program: Program, shown: list[Shown], how: str, rng: random.Random) -> list[Shown] | None:
    """The same run with one fault that its digits show. None where it cannot have this one."""
    right, style = shown[-1].values, program.style
    visible = 0.1 * np.abs(right).max() + 10.0**-style.digits
    state = rng.choice(np.flatnonzero(program.available.sum(axis=0) > 1).tolist())
    if how == "table":
        at = rng.randrange(len(shown))
        values = shown[at].values + 2 * visible * (np.arange(len(right)) == state)
        return [*shown[:at], replace(shown[at], values=values), *shown[at + 1 :]]
    if how == "policy":
        q = np.where(program.available, program.r + program.gamma * program.p @ right, np.inf)[:, state]
        policy = program.greedy(right)
        policy[:, state] = np.arange(len(q)) == q.argmin()
        is_shown = style.policies != "none" and np.ptp(q[np.isfinite(q)]) > 0.02
        return [*shown[:-1], replace(shown[-1], policy=policy)] if is_shown else None
    if how == "stop":
        program.style = replace(style, theta=np.abs(right).max() / 10, stop="max")
    elif how == "reward":
        program.r = program.r * 1.5
    else:
        program.gamma *= 0.9
    wrong = program.run()
    if np.abs(wrong[-1].values - right).max() < visible:
        return None
    return [*wrong, *shown] if how == "first run" else wrong


def case(seed: int, how: str | None = None) -> tuple[Scenario, Style, str] | None:
    """A right program's print-out or, with `how`, a spoiled one."""
    rng = random.Random(seed)
    scenario = load(rng.choice([*DISCOUNTED, *UNDISCOUNTED]))
    style = Style.drawn(rng, scenario)
    changes = {"solver.algorithm": style.algorithm, "solver.policy": "uniform"}
    scenario = scenario.changed(changes | ({"gambler.goal": 20} if scenario.kind == "gambler" else {}))
    program = Program(scenario, style, seed)
    shown: list[Shown] | None = program.run()
    exact = np.nan_to_num(dptui.solve(scenario).values)
    if not shown or np.abs(shown[-1].values - exact).max() > 0.05 * np.abs(exact).max():
        return None  # this way of stopping does not suit this problem
    shown = spoiled(program, shown, how, rng) if how else shown
    return (scenario, style, printed(scenario, style, shown)) if shown and len(shown) <= MOST_TABLES else None


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cases", type=int, default=300)
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--verbose", action="store_true", help="print each miss")
    options = parser.parse_args()
    passed: dict[str | None, list[bool]] = {how: [] for how in (None, *SPOILS)}
    for seed in range(options.seed, options.seed + options.cases):
        for how in (None, SPOILS[seed % len(SPOILS)]):
            if found := case(seed, how):
                scenario, style, text = found
                passed[how].append(bool(is_right(scenario, text)))
                if options.verbose and passed[how][-1] != (how is None):
                    print(seed, how or "right", scenario.origin.name, style, flush=True)
    for how, results in passed.items():
        print(f"{f'wrong ({how})' if how else 'right'}: {sum(results)} of {len(results)} pass")


if __name__ == "__main__":
    main()
