"""Going back and forward gives identical bits."""

from itertools import chain, islice
from random import Random

import pytest
from random_problems import random_grid, scenario_of

from dptui.engine import history
from dptui.engine.history import History
from dptui.engine.run import last_step, steps, steps_past
from dptui.scenario.loading import load

SOLVERS = [
    {"algorithm": "vi"},
    {"algorithm": "vi", "update": "in-place", "stop": "span"},
    {"algorithm": "vi", "max_sweeps": 9},
    {"algorithm": "eval", "policy": "random", "initial_values": "random"},
    {"algorithm": "eval", "evaluation": "exact"},
    {"algorithm": "eval", "mistakes": ["aliased-arrays"]},
    {"algorithm": "pi", "tie_break": "random"},
    {"algorithm": "pi", "evaluation": 3, "update": "in-place", "order": "columns"},
    {"algorithm": "pi", "evaluation": "exact", "tie_break": "last"},
    {"algorithm": "pi", "warm_start": False, "tie_break": "split"},
]


def bits(step):
    arrays = {"values": step.values.tobytes(), "policy": step.policy is not None and step.policy.tobytes()}
    return {name: getattr(step, name) for name in step.__struct_fields__} | arrays


@pytest.mark.parametrize("solver", SOLVERS, ids=lambda solver: " ".join(map(str, solver.values())))
@pytest.mark.parametrize("tiny", [False, True])
def test_any_order_of_visits_gives_the_same_steps(solver, tiny, monkeypatch):
    if tiny:
        monkeypatch.setattr(history, "RECENT_BYTES", 0)
    rng = Random(str(solver))
    for gamma in (0.5, 0.8, 1, 1):
        tables, _ = random_grid(rng, 4)
        plan = scenario_of(gamma=gamma, solver={"theta": 1e-3, "max_sweeps": 150} | solver, **tables).plan
        run = list(steps(plan))
        expected = list(chain(run, islice(steps_past(plan, run[-1]), 25)))
        past = History(plan, 0) if tiny else History(plan)
        count = len(expected)
        for number in [*rng.choices(range(count), k=15), *range(count)[::-1][:40], 0]:
            assert bits(past[number]) == bits(expected[number])
        assert bits(past.end) == bits(run[-1])
        assert list(past.residuals) == [step.residual for step in expected]
        assert past.improvements == [step.number for step in expected if step.kind == "improvement"]
        assert not tiny or len(past.checkpoints) <= 4


def test_a_finished_policy_iteration_has_no_later_step():
    plan = load("grid4_goal", {"solver.algorithm": "pi"}).plan
    past = History(plan)
    assert bits(past[10**9]) == bits(last_step(plan))
    assert not past.extend()
    assert past[past.first_step_of(127)].kind == "sweep" and past.first_step_of(128) is None


def test_a_walk_that_is_cut_short_loses_nothing(monkeypatch):
    monkeypatch.setattr(history, "RECENT_BYTES", 0)
    plan = load("grid5_mild", {"solver.algorithm": "vi"}).plan
    past, run = History(plan, 0), list(steps(plan))
    for target in (150, 150, 63, 120, 31):
        for step in islice(past.walk_to(target), 20):
            assert bits(step) == bits(run[step.number])
    assert [bits(past[number]) for number in (150, 63, 0)] == [bits(run[number]) for number in (150, 63, 0)]


def test_two_walks_can_take_turns(monkeypatch):
    monkeypatch.setattr(history, "RECENT_BYTES", 0)
    plan = load("grid4_goal", {"solver.algorithm": "pi"}).plan
    past, run = History(plan, 0), list(steps(plan))
    past[len(run)]
    near, far = past.walk_to(40), past.walk_to(60)
    for step in chain(islice(near, 5), islice(far, 10), near, far):
        assert bits(step) == bits(run[step.number])
    assert step.number == 60
