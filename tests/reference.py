"""Dynamic programming in plain loops, from the scenario format's description. Shares no code with dptui.

A problem is a list with one entry per state: None for a wall, or else {action: [(probability, next, reward)]}.
`next` is None where the episode ends. A policy is a list of lists of actions.
"""

import math
from itertools import count, product

MOVES = {"up": (-1, 0), "right": (0, 1), "down": (1, 0), "left": (0, -1), "stay": (0, 0)}


class Grid:
    def __init__(self, grid, cells):
        self.grid = grid
        self.rows = [line.replace(" ", "") for line in grid["map"].splitlines() if line.strip()]
        self.height, self.width = len(self.rows), len(self.rows[0])
        self.cells = {".": {}, "S": {}, "#": {"kind": "wall"}} | cells
        self.places = list(product(range(self.height), range(self.width)))

    def cell(self, place):
        return self.cells[self.rows[place[0]][place[1]]]

    def find(self, symbol):
        (place,) = [(row, column) for row, column in self.places if self.rows[row][column] == symbol]
        return place

    def reward(self, place):
        return self.cell(place).get("reward", self.grid.get("step_reward", 0))

    def aim(self, place, move):
        """Where a move and the wind lead, and whether the edge stopped the move (not just the wind)."""
        (row, column), (down, right) = place, MOVES[move]
        blown = row + down - (self.grid["wind"][column] if "wind" in self.grid else 0)
        if self.grid.get("edge") == "wrap":
            return (blown % self.height, (column + right) % self.width), False
        off_side = not 0 <= column + right < self.width
        off_end = not 0 <= row + down < self.height and not 0 <= blown < self.height
        return (min(max(blown, 0), self.height - 1), column + right * (not off_side)), off_side or off_end

    def move(self, place, move):
        here = self.cell(place)
        if "jump_to" in here:
            return self.find(here["jump_to"]), here.get("jump_reward", 0)
        aim, off_grid = self.aim(place, move)
        there = self.cell(aim)
        bumps = aim != place and (there.get("kind") == "wall" or there.get("bounce"))
        end = place if bumps else aim
        if off_grid and "edge_reward" in self.grid:
            pay = self.grid["edge_reward"]
        elif bumps and "reward" in there:
            pay = there["reward"]
        elif self.grid.get("reward_on") == "leave":
            pay = self.reward(place)
        elif self.cell(end).get("ends") == "on-exit":
            pay = self.grid.get("step_reward", 0)
        else:
            pay = self.reward(end)
        return (self.find(self.cell(end)["send_to"]) if "send_to" in self.cell(end) else end), pay

    def headings(self, action):
        if action == "stay":
            return [("stay", 1)]
        slip, (down, right) = self.grid.get("slip", {}), MOVES[action]
        turned = {"left": (-right, down), "right": (right, -down), "back": (-down, -right), "stay": (0, 0)}
        name_of = {offset: name for name, offset in MOVES.items()}
        chances = [(action, 1 - sum(slip.values()))] + [(name_of[turned[way]], p) for way, p in slip.items()]
        return [(move, chance) for move, chance in chances if chance > 1e-12]

    def state(self, place):
        cell = self.cell(place)
        if cell.get("kind") == "wall":
            return None
        if cell.get("ends") == "on-entry":
            return {}
        if cell.get("ends") == "on-exit":
            return {"exit": [(1, None, self.reward(place))]}
        actions = {}
        for action in self.grid.get("actions", ["up", "right", "down", "left"]):
            if self.grid.get("edge") == "unavailable" and self.aim(place, action)[1]:
                continue
            actions[action] = []
            for move, chance in self.headings(action):
                (row, column), pay = self.move(place, move)
                actions[action].append((chance, row * self.width + column, pay))
        return actions

    def problem(self):
        return [self.state(place) for place in self.places]

    def order(self, name):
        states = list(range(len(self.places)))
        if name == "columns":
            return sorted(states, key=lambda state: self.places[state][::-1])
        return states[::-1] if name == "reverse" else states


def gambler(goal, p_win, min_stake=1):
    return [
        {
            str(stake): [(p_win, capital + stake, capital + stake == goal), (1 - p_win, capital - stake, 0)]
            for stake in range(min_stake, min(capital, goal - capital) + 1)
            if 0 < capital < goal
        }
        for capital in range(goal + 1)
    ]


def car_rental(settings):
    most, cutoff = settings["max_cars"], settings.get("poisson_cutoff", 30)

    def poisson(mean):
        return [(math.exp(-mean) * mean**n / math.factorial(n), n) for n in range(cutoff)]

    def day(lot, cars):
        back = settings["returns"][lot]
        returns = [(1, round(back))] if settings.get("constant_returns") else poisson(back)
        chances = {}
        for (p, asked), (q, returned) in product(poisson(settings["requests"][lot]), returns):
            rented = min(asked, cars)
            outcome = min(cars - rented + returned, most), rented
            chances[outcome] = chances.get(outcome, 0) + p * q
        return chances.items()

    def action(first, second, moved):
        lots = [first - moved, second + moved]
        if settings.get("cap") == "after-move":
            lots = [min(cars, most) for cars in lots]
        paid = max(moved - settings.get("free_moves", 0), 0) if moved > 0 else -moved
        parked = sum(cars > settings.get("parking_limit", 10) for cars in lots)
        cost = settings["move_cost"] * paid + settings.get("parking_cost", 0) * parked
        outcomes = [
            (p * q, one * (most + 1) + two, settings["rent"] * (rented_one + rented_two) - cost)
            for ((one, rented_one), p), ((two, rented_two), q) in product(day(0, lots[0]), day(1, lots[1]))
        ]
        # Days dropped by a cut-off earn nothing, but the night's costs were paid.
        return [*outcomes, (1 - sum(p for p, _, _ in outcomes), None, -cost)]

    moves = range(-settings["max_move"], settings["max_move"] + 1)
    return [
        {str(moved): action(first, second, moved) for moved in moves if -second <= moved <= first}
        for first, second in product(range(most + 1), repeat=2)
    ]


def q_values(actions, values, gamma):
    return {
        action: sum(p * (reward + (0 if to is None else gamma * values[to])) for p, to, reward in outcomes)
        for action, outcomes in (actions or {}).items()
    }


def sweep(problem, values, gamma, policy=None, order=None):
    """In place if there is an order."""
    new = list(values)
    for state in order or range(len(problem)):
        if q := q_values(problem[state], new if order else values, gamma):
            taken = policy and policy[state]
            new[state] = sum(q[action] for action in taken) / len(taken) if taken else max(q.values())
    return new


def change(new, old, stop="max"):
    changes = [after - before for after, before in zip(new, old, strict=True) if not math.isnan(after)]
    if stop == "span":
        return max(changes) - min(changes)
    return (sum if stop == "sum" else max)(map(abs, changes))


def best_actions(problem, values, gamma, tolerance):
    tables = [q_values(actions, values, gamma) for actions in problem]
    return [[action for action in q if q[action] >= max(q.values()) - tolerance] for q in tables]


def steps_from_an_end(problem, allowed, done=()):
    """The fewest steps in which each state can end, or reach one of `done`; left out if it cannot."""
    distance = dict.fromkeys([None, *done, *(s for s, actions in enumerate(problem) if not actions)], 0)
    for steps in range(1, len(problem) + 1):
        found = [
            state
            for state, actions in enumerate(allowed)
            if state not in distance
            and any(to in distance for action in actions for _, to, _ in problem[state][action])
        ]
        distance |= dict.fromkeys(found, steps)
    return distance


def choose(problem, best, gamma, rule, current=None, script=None):
    def prefer(wanted, actions):
        return [action for action in actions if action in wanted] or actions

    if rule in ("split", "first", "last"):
        return [{"split": tied, "first": tied[:1], "last": tied[-1:]}[rule] for tied in best]
    if rule == "stay":
        return [prefer(["stay"], tied)[:1] for tied in best]
    if script:
        best = list(map(prefer, script, best))
    policy = [prefer(current[state] if current else [], tied)[:1] for state, tied in enumerate(best)]
    if gamma == 1:
        distance = steps_from_an_end(problem, best, steps_from_an_end(problem, policy))
        for state, tied in enumerate(best):
            for action in reversed(tied):
                nearest = min(distance.get(to, math.inf) for _, to, _ in problem[state][action])
                if nearest < distance.get(state, 0):
                    policy[state] = [action]
    return policy


def run(problem, gamma, solver, values, policy, order=None, scripts=()):
    """Yields (kind, values, policy) for each step after the first, until the stopping rule is met."""
    algorithm, first_values = solver["algorithm"], values
    policy = None if algorithm == "value-iteration" else policy
    truncation = solver.get("evaluation") if algorithm == "policy-iteration" else None
    for improvements in count():
        for sweeps in count(1):
            old, values = values, sweep(problem, values, gamma, policy, order)
            yield "sweep", values, policy
            met_theta = change(values, old, solver.get("stop", "max")) < solver["theta"]
            if sweeps == truncation if truncation else met_theta:
                break
        if algorithm != "policy-iteration":
            return
        best = best_actions(problem, values, gamma, solver["tie_tolerance"])
        script = scripts[improvements] if improvements < len(scripts) else None
        last, policy = policy, choose(problem, best, gamma, solver["tie_break"], policy, script)
        yield "improvement", values, policy
        if policy == last and met_theta:
            return
        if not solver.get("warm_start", True):
            values = first_values


def start_values(problem, value=0.0):
    return [math.nan if actions is None else value if actions else 0.0 for actions in problem]


def fixed_point(problem, gamma, policy=None):
    """Sweeps from 0 until nothing that float64 can show is left to change."""
    values = start_values(problem)
    while True:
        old, values = values, sweep(problem, values, gamma, policy)
        if change(values, old) <= 1e-15 * max(abs(value) for value in values if not math.isnan(value)):
            return values
