from maze import ACTIONS, Maze, draw

GAMMA, THETA = 0.9, 1e-6
maze = Maze()


def q(scores, cell, a):
    nxt, reward = maze.step(cell, a)
    return reward + GAMMA * scores[nxt]


def converge(rule):
    scores = {cell: 0.0 for cell in maze.cells}
    while True:
        delta = 0
        for cell in reversed(maze.cells):
            if cell != maze.goal:
                new = rule(scores, cell)
                delta = max(delta, abs(new - scores[cell]))
                scores[cell] = new
        if delta < THETA:
            return scores


print("1) random policy")
draw(converge(lambda sc, cell: sum(q(sc, cell, a) for a in ACTIONS) / 4), "{:.3f}")

print("2) value iteration")
draw(converge(lambda sc, cell: max(q(sc, cell, a) for a in ACTIONS)), "{:.3f}")

print("3) policy iteration")
plan = {cell: "L" for cell in maze.cells}
while True:
    scores = converge(lambda sc, cell: q(sc, cell, plan[cell]))
    new_plan = {cell: max(ACTIONS, key=lambda a: q(scores, cell, a)) for cell in maze.cells}
    if new_plan == plan:
        break
    plan = new_plan
draw(scores, "{:.3f}")
draw({**plan, maze.goal: "G"}, "{}")
