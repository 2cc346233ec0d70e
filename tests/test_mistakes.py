"""Each catalogued mistake gives the numbers that code with that bug prints, alone or in a batch."""

import numpy as np
import pytest

from dptui.diagnose.causes import single_causes
from dptui.diagnose.effort import Effort
from dptui.diagnose.variants import Workshop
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
        ("car_rental", {"car_rental.max_cars": 3}),
    ],
)
def test_a_batch_sweeps_every_cause_as_the_engine_does(name, changes, algorithm):
    scenario = load(name, changes | {"solver.algorithm": algorithm})
    causes = [cause.changes for cause in single_causes(scenario)]
    workshop, compared = Workshop(scenario, Effort(None)), 0
    for heat in workshop.heats([workshop.variant(changes) for changes in causes]):
        heat.advance()
        heat.keep(np.arange(len(heat.numbers))[::-1])
        heat.advance()
        for number, values in zip(heat.numbers, heat.values.T, strict=True):
            alone = last_step(scenario.changed(causes[number]).plan, 2).values
            np.testing.assert_allclose(values, np.nan_to_num(alone), 1e-6, 1e-9, err_msg=str(causes[number]))
            compared += 1
    assert compared == len(causes) > 15
