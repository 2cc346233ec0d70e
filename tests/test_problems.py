"""Each kind of problem builds the model that its description promises."""

from itertools import product
from random import Random

import gymnasium
import numpy as np
import pytest
import reference
from numpy.testing import assert_allclose
from quantecon.markov import DiscreteDP
from random_problems import assert_same_problem, named, random_grid, random_policy, scenario_of

from dptui.engine.choices import choices
from dptui.engine.run import last_step
from dptui.engine.worked import lookahead
from dptui.errors import InputError
from dptui.scenario.loading import load

SOLVERS = [
    {"algorithm": "vi"},
    {"algorithm": "vi", "update": "in-place"},
    {"algorithm": "pi", "evaluation": "exact"},
    {"algorithm": "pi", "evaluation": 7, "update": "in-place", "order": "reverse"},
]
SMALL_LOTS = {
    "max_cars": 3,
    "max_move": 2,
    "move_cost": 2,
    "rent": 10,
    "requests": [1, 2.5],
    "returns": [2, 0.7],
}


def assert_solves_to(scenario, values, solvers=SOLVERS):
    for solver in solvers:
        end = last_step(scenario.changed({"solver": solver}).plan)
        assert end.ending.status == "converged"
        assert_allclose(end.values, values, rtol=0, atol=end.ending.bound + 1e-10)


def test_random_grids_have_the_reference_transitions():
    rng = Random(0)
    for _ in range(300):
        tables, board = random_grid(rng)
        assert_same_problem(scenario_of(gamma=0.9, **tables), board.problem())


@pytest.mark.parametrize(
    ("grid", "cells", "message"),
    [
        ({"map": ". .\n."}, {}, "row 2 has 1 cells"),
        ({"map": ". Q"}, {}, 'row 1, column 2: the symbol "Q"'),
        ({"map": " \n"}, {}, "empty"),
        ({"map": ". .", "wind": [1]}, {}, "grid.wind"),
        ({"map": ".", "edge": "unavailable"}, {}, "has no action"),
        ({"map": ".", "actions": ["up", "up"]}, {}, "twice"),
        ({"map": ".", "slip": {"left": 0.6, "right": 0.6}}, {}, "add up to 1.2"),
        ({"map": "S S C"}, {"C": {"send_to": "S"}}, "occurs 2 times"),
        ({"map": "# J"}, {"J": {"jump_to": "#"}}, "is a wall"),
    ],
)
def test_a_bad_grid_is_refused_with_its_cause(grid, cells, message):
    with pytest.raises(InputError, match=message):
        scenario_of(gamma=0.9, grid=grid, cells=cells).checked()


@pytest.mark.parametrize(("goal", "p_win", "min_stake"), list(product((7, 12), (0, 0.4, 1), (0, 1, 3))))
def test_the_gambler_matches_plain_loops(goal, p_win, min_stake):
    scenario = scenario_of(gamma=0.9, gambler={"goal": goal, "p_win": p_win, "min_stake": min_stake})
    problem = reference.gambler(goal, p_win, min_stake)
    assert_same_problem(scenario, problem)
    values = np.array(reference.fixed_point(problem, 0.9))
    assert_solves_to(scenario, values)
    assert_solves_to(scenario.changed({"gambler.win_as": "value"}), [*0.9 * values[:-1], 1])


def test_a_favoured_gambler_stakes_one_and_wins_by_the_ruin_formula():
    scenario = load("gambler", {"gambler": {"goal": 30, "p_win": 0.6}})
    end, odds = last_step(scenario.plan), 0.4 / 0.6
    assert_allclose(end.values[:-1], (1 - odds ** np.arange(30)) / (1 - odds**30), atol=1e-6)
    assert named(scenario, choices(scenario.plan, end).best)[1:-1] == [["1"]] * 29


@pytest.mark.parametrize(
    "variant",
    [
        {},
        {"cap": "after-move"},
        {"free_moves": 1, "parking_limit": 2, "parking_cost": 4},
        {"poisson_cutoff": 4},
        {"constant_returns": True, "poisson_cutoff": 3, "cap": "after-move"},
        {"constant_returns": True, "requests": [0, 1], "max_move": 5},
    ],
    ids=str,
)
def test_car_rental_matches_plain_loops(variant):
    scenario = scenario_of(gamma=0.4, car_rental=SMALL_LOTS | variant)
    problem = reference.car_rental(SMALL_LOTS | variant)
    assert_same_problem(scenario, problem)
    values = reference.fixed_point(problem, 0.4)
    assert_solves_to(scenario, values)
    assert_allclose([lookahead(scenario.plan, np.array(values), s).result for s in range(16)], values)
    for most in (1, 3):
        policy = random_policy(Random(most), problem, most)
        evaluated = scenario.changed({"solver.policy": ["|".join(actions) for actions in policy]})
        solvers = [solver | {"algorithm": "eval"} for solver in SOLVERS]
        assert_solves_to(evaluated, reference.fixed_point(problem, 0.4, policy), solvers)


def test_undiscounted_car_rental_diverges():
    assert last_step(scenario_of(gamma=1, car_rental=SMALL_LOTS).plan).ending.cause == "best-loop"


@pytest.mark.parametrize("seed", range(8))
def test_optimal_values_agree_with_quantecon(seed, tmp_path):
    rng = np.random.default_rng(seed)
    states, actions, gamma = int(rng.integers(2, 25)), int(rng.integers(1, 5)), rng.choice([0.3, 0.9]).item()
    chances = rng.random((actions, states, states)) * (rng.random((actions, states, states)) < 0.3)
    chances[:, np.arange(states), rng.integers(states, size=states)] += 0.1
    chances /= chances.sum(axis=2, keepdims=True)
    rewards = rng.normal(size=chances.shape) * 5
    expected = (chances * rewards).sum(axis=2).T
    theirs = DiscreteDP(expected, chances.transpose(1, 0, 2), gamma).solve("policy_iteration")

    cells = zip(*(index.tolist() for index in chances.nonzero()), strict=True)
    rows = [[s, a, to, chances[a, s, to].item(), rewards[a, s, to].item()] for a, s, to in cells]
    np.savez(tmp_path / "by_outcome.npz", P=chances, R=rewards)
    np.savez(tmp_path / "by_action.npz", P=chances, R=expected)
    tables = [{"file": str(path)} for path in tmp_path.iterdir()]
    for table in [{"states": list(range(states)), "transitions": rows}, *tables]:
        scenario = scenario_of(gamma=gamma, table=table)
        assert_solves_to(scenario, theirs.v)
        policy = choices(scenario.plan, last_step(scenario.plan)).policy
        assert named(scenario, policy) == [[str(action)] for action in theirs.sigma]


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ({"transitions": [["a", "go", "a", 0.9, 0]]}, 'state "a", action "go": the probabilities sum to 0.9'),
        ({"transitions": [["a", "go", "a", -1, 0], ["a", "go", "a", 2, 0]]}, "probability -1"),
        ({"transitions": [["a", "go", "b", 1, 0]]}, '"b" has no action'),
        ({"transitions": [["a", "go", "a", 1]]}, "row 1: write five items"),
        ({"transitions": [["a", "go", "a", 1, 0]], "terminal": ["z"]}, 'no state "z"'),
        ({"transitions": [["a", "go", "a", 1, 0]], "states": ["b"]}, "not listed"),
    ],
)
def test_a_bad_table_is_refused_with_its_cause(table, message):
    with pytest.raises(InputError, match=message):
        scenario_of(gamma=0.9, table=table).checked()


@pytest.mark.parametrize(
    ("chances", "rewards", "message"),
    [
        (np.ones((3, 2, 3)) / 3, np.zeros((3, 2)), "transpose"),
        (np.float64(1), np.zeros(1), "shape"),
        (np.zeros((10**9, 0, 0)), np.zeros(0), "shape"),
        (np.ones((1, 1, 1)), np.zeros((2, 2)), "R has the shape"),
        (np.ones((1, 1, 1)), np.full((1, 1), np.nan), "reward nan"),
        (np.full((1, 1, 1), np.nan), np.zeros((1, 1)), "probability nan"),
        (np.ones((1, 1, 1), complex), np.zeros((1, 1)), "real numbers"),
    ],
)
def test_bad_arrays_are_refused_with_their_cause(chances, rewards, message, tmp_path):
    np.savez(tmp_path / "bad.npz", P=chances, R=rewards)
    with pytest.raises(InputError, match=message):
        scenario_of(gamma=0.9, table={"file": str(tmp_path / "bad.npz")}).checked()


@pytest.mark.parametrize(
    ("name", "options"),
    [
        ("FrozenLake", {}),
        ("FrozenLake", {"map_name": "8x8", "is_slippery": False}),
        ("CliffWalking", {}),
        ("Taxi", {}),
    ],
)
def test_gymnasium_values_are_what_the_environment_pays(name, options):
    name = next(key for key in gymnasium.registry if key.startswith(f"{name}-v"))
    env = gymnasium.make(name, **options).unwrapped
    problem = [
        {
            str(action): [(p, None if ended else to, reward) for p, to, reward, ended in outcomes]
            for action, outcomes in env.P[state].items()
        }
        for state in range(len(env.P))
    ]
    scenario = scenario_of(gamma=0.9, gymnasium={"id": name, "options": options})
    assert_same_problem(scenario, problem)
    values = reference.fixed_point(problem, 0.9)
    assert_solves_to(scenario, values)
    if all(len(outcomes) == 1 for outcomes in problem[0].values()):
        policy = choices(scenario.plan, last_step(scenario.plan)).policy.argmax(axis=0)
        start = state = env.reset(seed=1)[0]
        earned, ended, time = 0, False, 0
        while not ended and time < 50:
            state, reward, ended, _, _ = env.step(int(policy[state]))
            earned, time = earned + 0.9**time * reward, time + 1
        assert ended and earned == pytest.approx(values[start])


def test_the_drawn_frozen_lake_is_gymnasiums():
    theirs = scenario_of(gamma=0.99, gymnasium={"id": "FrozenLake-v1"})
    assert_allclose(last_step(load("frozen_lake").plan).values, last_step(theirs.plan).values, atol=1e-12)


@pytest.mark.parametrize(
    ("name", "message"), [("this:Lake-v0", "never runs code"), ("CartPole-v1", "no toy-text")]
)
def test_only_toy_text_environments_are_made(name, message):
    with pytest.raises(InputError, match=message):
        scenario_of(gamma=0.9, gymnasium={"id": name}).checked()
