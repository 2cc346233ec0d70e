"""Right answers in the forms of real homework are read, and one wrong number or action in them is seen."""

import random

import pytest
from printouts import AFTER, BEFORE, FORMS, answer_to, deciding_states, is_read_as, spoiled

from dptui.diagnose.parse import read
from dptui.diagnose.why import is_right
from dptui.errors import InputError
from dptui.scenario.loading import load

# In a smaller problem, a row of a map or a list of actions has a cell for each state by chance.
AMID_NOISE = ["world4x3", "frozen_lake", "grid5_forbidden", "cliff_ends", "forest", "gambler"]
PLAIN = [
    lambda a: str(a.table()),
    lambda a: a.lines(lambda s: f"{a.key(s)}: {a.v(s)} {a.word(s)}"),
]


def check(name, form, rng):
    answer = answer_to(name)
    right = form(answer)
    assert is_read_as(answer, right), name
    for wrong in map(form, spoiled(answer, rng.choice(deciding_states(answer)))):
        assert wrong == right or not is_read_as(answer, wrong), name


@pytest.mark.parametrize("form", FORMS)
def test_a_form(form):
    names, write = FORMS[form]
    rng = random.Random(form)
    for name in rng.sample(names, min(len(names), 3)):
        check(name, write, rng)


@pytest.mark.parametrize("noise", [*BEFORE, *AFTER])
@pytest.mark.parametrize("plain", PLAIN, ids=["array", "lines"])
def test_what_is_printed_around_a_result_is_left_aside(noise, plain):
    rng = random.Random(noise)
    for name in rng.sample(AMID_NOISE, 2):
        answer = answer_to(name)
        before = BEFORE[noise](answer) if noise in BEFORE else ""
        after = AFTER[noise](answer) if noise in AFTER else ""
        check(name, lambda a, before=before, after=after: before + plain(a) + after, rng)


@pytest.mark.parametrize(
    ("moves", "is_optimal"),
    [("U" + "R" * 11 + "D", True), ("UU" + "R" * 11 + "DD", False), ("U" + "R" * 6, False)],
)
def test_a_route_alone_is_the_policy_along_it(moves, is_optimal):
    words = [{"U": "up", "R": "right", "D": "down"}[move] for move in moves]
    for route in (" -> ".join(words), str(words), moves):
        assert is_right(load("cliff"), f"Best route: {route}\n{len(moves)} steps") is is_optimal


def test_values_that_cannot_be_placed_do_not_hide_behind_a_count():
    lines = "".join(
        f"{word} comes to {at}.25\n" for at, word in enumerate(["this", "that", "those", "these"] * 3)
    )
    with pytest.raises(InputError, match="line 2: these numbers fit no states"):
        read("Converged after 15 sweeps\n" + lines, load("cliff").problem)


def test_a_list_of_numbered_actions_shares_the_layout_of_the_values():
    values = "0.812 0.868 0.918 1\n0.762 0 0.660 -1\n0.705 0.655 0.611 0.388\n"
    assert is_right(load("world4x3"), values + "policy: [3, 3, 3, 0, 0, 0, 0, 0, 0, 1, 1, 1]")
    assert not is_right(load("world4x3"), values + "policy: [3, 3, 3, 0, 0, 0, 3, 0, 0, 1, 1, 1]")
