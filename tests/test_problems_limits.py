"""Sizes past the limits are refused before anything is allocated, and small problems stay light."""

import subprocess
import sys
import tracemalloc

import numpy as np
import pytest
from random_problems import scenario_of

from dptui.engine.run import last_step
from dptui.errors import InputError


def peak_megabytes(work):
    tracemalloc.start()
    try:
        work()
        return tracemalloc.get_traced_memory()[1] / 1e6
    finally:
        tracemalloc.stop()


@pytest.mark.parametrize(
    "tables",
    [
        {"gambler": {"goal": 6400}},
        {"gambler": {"goal": 10**18}},
        {"car_rental": {"max_cars": 1000, "max_move": 1000}},
        {"car_rental": {"max_cars": 70}},
        {"grid": {"map": ("." * 2001 + "\n") * 2000}},
        {"table": {"transitions": [[n, n, n, 1, 0] for n in range(6400)]}},
    ],
    ids=lambda tables: next(iter(tables)),
)
def test_a_problem_past_the_limits_is_refused_before_it_is_built(tables):
    scenario = scenario_of(gamma=0.9, **tables)

    def refuse():
        with pytest.raises(InputError, match="the limit is"):
            scenario.checked()

    assert peak_megabytes(refuse) < 20


def test_an_array_of_bytes_is_not_blown_up_to_floats(tmp_path):
    chances = np.eye(2000, dtype=np.int8)[None]
    np.savez_compressed(tmp_path / "bytes.npz", P=chances, R=chances)
    assert peak_megabytes(scenario_of(gamma=0.9, table={"file": str(tmp_path / "bytes.npz")}).checked) < 20


@pytest.mark.parametrize("solver", [{"update": "in-place"}, {"algorithm": "pi", "evaluation": 1}], ids=str)
def test_the_largest_car_rental_is_swept_in_little_memory(solver):
    scenario = scenario_of(gamma=0.9, car_rental={"max_cars": 30, "max_move": 30}, solver=solver)
    assert peak_megabytes(lambda: last_step(scenario.plan, sweeps=2)) < 100


def test_the_books_problems_are_solved_without_importing_scipy():
    script = """
import sys, dptui
for name in "grid5_forbidden grid4_two_exits gambler world4x3 world4x3_exits cliff frozen_lake car_rental".split():
    assert dptui.solve(name).policy and "scipy" not in sys.modules, name
"""
    subprocess.run([sys.executable, "-c", script], check=True)
