"""Each catalogued mistake gives the numbers that code with that bug prints."""

import numpy as np
import pytest

from dptui.diagnose.causes import single_causes
from dptui.diagnose.parse import Table
from dptui.diagnose.why.budget import Budget
from dptui.diagnose.why.reference import Reference
from dptui.engine.run import last_step
from dptui.scenario.loading import load


@pytest.mark.parametrize(
    ("name", "corner", "beside_the_goal"),
    [
        ("terminal-counted-twice", 0.1309, 1.2141),
        ("terminal-keeps-paying", 0.6889, 6.3902),
        ("terminal-ignored", 1.1618, 3.4224),
        ("unweighted-reward", 0.2067, 1.9171),
        ("discounted-reward", 0.0620, 0.5751),
        ("double-discount", 0.0158, 0.4963),
        ("own-value", 0, 3.3333),
        ("overwritten-outcomes", 0.0628, 0.6388),
        ("last-outcome-only", 0.00081, 0.3333),
    ],
)
def test_on_the_lake(name, corner, beside_the_goal):
    order = ["gymnasium"] * (name == "last-outcome-only")
    scenario = load("frozen_lake", {"gamma": 0.9, "solver.mistakes": [name], "solver.outcome_order": order})
    assert last_step(scenario.plan).values[[0, 14]] == pytest.approx([corner, beside_the_goal], abs=5e-5)


@pytest.mark.parametrize(
    ("name", "top_row"),
    [
        ("last-action-only", [0, -0.25, -0.3125, -0.328]),
        ("edge-moves-dropped", [0, -2.804, -3.261, -2.130]),
        ("negative-index-wraps", [0, -9.767, -11.167, -8.934]),
        ("integer-values", [0, -6, -9, -10]),
    ],
)
def test_with_two_exits(name, top_row):
    values = last_step(load("grid4_two_exits", {"solver.mistakes": [name]}).plan).values
    assert values[:4] == pytest.approx(top_row, abs=5e-4)


@pytest.mark.parametrize("algorithm", ["evaluation", "value-iteration"])
@pytest.mark.parametrize(
    ("name", "changes"),
    [
        ("world4x3_exits", {}),
        ("gambler", {"gambler.goal": 9}),
        ("forest", {}),
        ("forest", {"objective": "minimize", "solver.epsilon": 0.1}),
        ("car_rental", {"car_rental.max_cars": 3}),
    ],
)
def test_no_cause_is_given_up_before_it_prints_its_own_table(name, changes, algorithm):
    scenario = load(name, changes | {"solver.algorithm": algorithm})
    causes = list(single_causes(scenario))
    assert len(causes) > 15
    for cause in causes:
        run = Reference(scenario.changed(cause.changes), Budget())
        values = last_step(run.plan, 11).values
        table = Table(values.round(3), np.full(len(values), 1e-3))
        assert run.locate(table), cause.changes


def test_the_maximum_of_weighted_q():
    values = last_step(load("grid5_teleports", {"solver.mistakes": ["weighted-max"]}).plan).values
    assert values[:5] == pytest.approx([0.563, 2.501, 0.563, 1.264, 0.284], abs=5e-4)


def test_a_third_cut_to_two_decimals_discounts_by_a_further_hundredth():
    cut = load("frozen_lake", {"solver.mistakes": ["rounded-probabilities"]})
    scaled = load("frozen_lake", {"gamma": 0.99 * 0.99, "cells.G.reward": 0.99})
    assert last_step(cut.plan).values == pytest.approx(last_step(scaled.plan).values, abs=1e-6)


def test_shared_rows_are_what_python_gives():
    old = [[0.0] * 4] * 4
    for _ in range(3):
        new = [[0.0] * 4] * 4
        for row, column in np.ndindex(4, 4):
            if (row, column) != (3, 3):
                cells = [(max(row - 1, 0), column), (min(row + 1, 3), column)]
                cells += [(row, max(column - 1, 0)), (row, min(column + 1, 3))]
                new[row][column] = max(((r, c) == (3, 3)) + 0.9 * old[r][c] for r, c in cells)
        old = new
    values = last_step(load("grid4_goal", {"solver.mistakes": ["shared-rows"]}).plan, 3).values
    assert values == pytest.approx(np.ravel(old))
