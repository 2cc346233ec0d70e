"""Seeded random scenarios, each with the reference's reading of it."""

import numpy as np
import reference

from dptui.engine.terms import END
from dptui.scenario.scenario import Origin, Scenario

ARROWS = {"up": "↑", "right": "→", "down": "↓", "left": "←", "stay": "o", "exit": "x"}
SLIPS = [
    {"left": 0.1, "right": 0.1},
    {"left": 0.3},
    {"left": 0.2, "right": 0.05, "back": 0.1, "stay": 0.15},
    {"left": 0.5, "back": 0.5},
    {"stay": 0.25},
]


def scenario_of(**data):
    return Scenario.from_data(data, Origin("test"))


def random_grid(rng, side=5, rewards=(-10, -1, -0.5, 0, 1, 2.5)):
    """`grid` and `cells` tables that use any key of either, and the reference's grid."""

    def some(**choices):
        return {key: rng.choice(options) for key, options in choices.items() if rng.random() < 0.5}

    while True:
        height, width = rng.randint(1, side), rng.randint(2, side)
        symbols = [*"ST", *rng.choices(".#WGEBCJX", [9, 1, 1, 1, 1, 1, 1, 1, 1], k=height * width - 2)]
        rng.shuffle(symbols)
        grid = {"map": "\n".join(" ".join(symbols[row * width :][:width]) for row in range(height))} | some(
            actions=[rng.sample(list(reference.MOVES), rng.randint(2, 5))],
            step_reward=rewards,
            reward_on=["enter", "leave"],
            edge=["stay", "wrap", "unavailable"],
            edge_reward=rewards,
            slip=SLIPS,
        )
        if rng.random() < 0.25:
            grid["wind"] = rng.choices([-1, 0, 0, 1, 2], k=width)
        cells = {
            "T": some(ends=["on-entry", "on-exit"]),
            "W": {"kind": "wall"},
            "G": {"kind": "goal", "ends": "on-entry"},
            "E": {"ends": "on-exit"},
            "B": {"bounce": True} | some(send_to="ST"),
            "C": {"send_to": rng.choice("ST")},
            "J": {"jump_to": rng.choice("ST")} | some(jump_reward=rewards),
            "X": {"kind": "forbidden"},
        }
        cells = {symbol: cell | some(reward=rewards) for symbol, cell in cells.items()}
        board = reference.Grid(grid, cells)
        if all(board.state(place) != {} or "ends" in board.cell(place) for place in board.places):
            return {"grid": grid, "cells": cells}, board


def random_table(rng, states, rewards, chances=((1,), (1,), (0.5, 0.5), (0.25, 0.75))):
    """A `table` whose last state is terminal, and the reference's problem."""
    problem = [
        {
            str(action): [(p, rng.randrange(states + 1), rng.choice(rewards)) for p in rng.choice(chances)]
            for action in range(rng.randint(1, 2))
        }
        for _ in range(states)
    ]
    return {"table": table_of([*problem, {}])}, [*problem, {}]


def table_of(problem):
    rows = [
        [state, action, to, p, reward]
        for state, actions in enumerate(problem)
        for action, outcomes in actions.items()
        for p, to, reward in outcomes
    ]
    terminal = [state for state, actions in enumerate(problem) if not actions]
    return {"states": list(range(len(problem))), "terminal": terminal, "transitions": rows}


def random_policy(rng, problem, most=2):
    return [
        sorted(rng.sample(list(actions), rng.randint(1, min(most, len(actions)))), key=list(actions).index)
        if actions
        else []
        for actions in problem
    ]


def arrows(policy):
    return " ".join("".join(ARROWS[action] for action in actions) or "-" for actions in policy)


def named(scenario, marked):
    """An [action, state] mask as the reference writes a policy."""
    return [scenario.problem.actions_in(marked, state) for state in range(scenario.problem.size)]


def assert_same_problem(scenario, problem):
    """Each state offers the same actions, with the same chances and expected reward."""
    model, names = scenario.problem.model, scenario.problem.actions
    assert named(scenario, model.available) == [list(actions or ()) for actions in problem]
    assert scenario.problem.walls.tolist() == [actions is None for actions in problem]
    chances, rewards = np.zeros((len(names), model.size, model.size + 1)), np.zeros(model.available.shape)
    for state, actions in enumerate(problem):
        for action, outcomes in (actions or {}).items():
            for p, to, reward in outcomes:
                chances[names.index(action), state, END if to is None else to] += p
                rewards[names.index(action), state] += p * reward
    terms = model.terms()
    np.subtract.at(chances, (terms.action, terms.state, terms.next), terms.probability)
    np.testing.assert_allclose(chances, 0, atol=1e-12)
    np.testing.assert_allclose(np.where(model.available, model.rewards, 0), rewards, atol=1e-10)
