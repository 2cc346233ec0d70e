"""The file that `dptui new` writes."""

from dptui.scenario.loading import from_text
from dptui.scenario.scenario import Origin, Scenario

STARTER = '''\
# A dptui scenario. Keep it open in dptui while you edit: it reloads when you save.
format = 1
title = "My grid world"
gamma = 0.9  # the discount, from 0 to 1

[grid]
# One character is one cell. Built in: . plain, S start, # wall. Define the rest under [cells].
map = """
S . . .
. # . X
. . . G
"""
actions = ["up", "right", "down", "left"]  # "stay" too, if you like; the order breaks ties
step_reward = 0  # for cells with no reward of their own
reward_on = "enter"  # or "leave": pay the cell where a move starts
# edge_reward = -1  # for a move off the grid
# slip = { left = 0.1, right = 0.1 }  # the chances of veering

[cells]
G = { kind = "goal", reward = 1, ends = "on-entry" }
X = { kind = "forbidden", reward = -1 }

[solver]
algorithm = "value-iteration"  # or "evaluation", "policy-iteration"
update = "synchronous"  # or "in-place"
policy = "uniform"  # the policy to evaluate, or to start from

# Not a grid? Replace [grid] and [cells] with a table of your own:
#
# [table]
# terminal = ["done"]
# transitions = [
#   # state, action, next, probability, reward
#   ["playing", "quit", "done", 1, 10],
#   ["playing", "roll", "playing", "2/3", 4],
#   ["playing", "roll", "done", "1/3", 4],
# ]

# Numbers from your book or your homework, for "dptui check" and the screen to compare with:
#
# [[expect]]
# label = "Exercise 1, sweep 2"
# after_sweeps = 2
# values = { "3,3" = "1.00", "3,2" = "0.90" }
'''


def starter() -> Scenario:
    return from_text(STARTER, Origin("the starter", text=STARTER))
