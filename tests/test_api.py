import gymnasium
import numpy as np
import pytest
from scipy.sparse import csr_array

import dptui

P = np.array([[[0.1, 0.9, 0], [0.1, 0, 0.9], [0.1, 0, 0.9]], [[1, 0, 0]] * 3])
R = np.array([[0, 0], [0, 1], [4, 2]])
FOREST = [26.244, 29.484, 33.484]


def test_steps_are_lazy_immutable_and_start_at_sweep_0():
    steps = dptui.steps(dptui.load("world4x3", set={"gamma": 0.999999}))
    first, second = next(steps), next(steps)
    kept = second.values.copy()
    next(steps)
    assert (first.sweep, second.sweep, second.residual, second.status) == (0, 1, 1, "running")
    assert second.values.dtype == np.float64 and np.isnan(second.values[5])
    np.testing.assert_array_equal(second.values, kept)
    with pytest.raises(ValueError, match="read-only"):
        second.values[0] = 1
    with pytest.raises(AttributeError):
        second.sweep = 5


def test_solve_gives_the_last_step():
    result = dptui.solve(dptui.load("grid4_goal", set={"gamma": 0.5, "solver": {"algorithm": "PI"}}))
    assert (result.status, result.values[0], result.shape) == ("converged", 0.5**5, (4, 4))
    assert result.best[0] == ["down", "right"] and result.error_bound < 1e-12
    assert result.q[14, result.actions.index("right")] == 1 and np.isnan(result.q[15]).all()


@pytest.mark.parametrize(
    ("chances", "rewards"),
    [
        (P, R),
        (P.tolist(), R.tolist()),
        (list(map(csr_array, P)), R),
        (P, np.repeat(R.T[:, :, None], 3, axis=2)),
    ],
)
def test_from_arrays(chances, rewards):
    result = dptui.solve(dptui.from_arrays(chances, rewards, 0.9, actions=["wait", "cut"]))
    assert result.values == pytest.approx(FOREST) and result.policy == [["wait"]] * 3


def test_a_scenario_does_not_follow_later_changes_to_its_arrays():
    chances, rewards = P.copy(), R.astype(float)
    scenario = dptui.from_arrays(chances, rewards, 0.9)
    chances[:], rewards[:] = 0, 0
    assert dptui.solve(
        dptui.load(scenario, {"solver.algorithm": "pi", "gamma": 0.9})
    ).values == pytest.approx(FOREST)


def test_bad_arrays_name_the_place():
    with pytest.raises(dptui.InputError, match=r'state "0", action "0".*sum to 0\.5'):
        dptui.from_arrays(P / 2, R, 0.9)
    with pytest.raises(dptui.InputError, match="transpose"):
        dptui.from_arrays(P.transpose(1, 0, 2), R, 0.9)


def test_from_a_live_environment():
    result = dptui.solve(dptui.from_gymnasium(gymnasium.make("FrozenLake-v1"), gamma=0.99))
    assert result.values == pytest.approx(dptui.solve("frozen_lake").values, abs=1e-6)


def test_a_step_displays_as_its_grid_with_names_escaped():
    html = dptui.solve("grid4_goal")._repr_html_()
    assert html.count("<tr>") == 4 and "0.59<br>↓" in html
    assert "0.59  0.66  0.73  0.81" in str(dptui.solve("grid4_goal"))
    named = dptui.solve(dptui.from_arrays(P, R, 0.9, states=["<b>", "b", "c"]))
    assert "&lt;b&gt;" in named._repr_html_()


def test_why_takes_arrays_and_its_explanation_replays():
    theirs = dptui.solve(dptui.load("grid4_two_exits", {"solver.update": "in-place"}), sweeps=3).values
    found = dptui.why("grid4_two_exits", theirs.reshape(4, 4))
    first = found.explanations[0]
    assert (found.verdict, first.set, first.after_sweeps) == ("convention", {"solver.update": "in-place"}, 3)
    assert "in place" in str(found)
    history = [step.values for step in dptui.steps("grid4_two_exits", sweeps=3)]
    assert dptui.why("grid4_two_exits", history).verdict == "unfinished"
