from collections import defaultdict

from gridworld import BookGrid


class ValueIterationAgent:
    def __init__(self, mdp, discount=0.9, iterations=100):
        self.mdp = mdp
        self.discount = discount
        self.values = defaultdict(float)
        for _ in range(iterations):
            batch = defaultdict(float)
            for state in mdp.getStates():
                batch[state] = max(self.getQValue(state, a) for a in mdp.getPossibleActions(state))
            self.values = batch

    def getQValue(self, state, action):
        total = 0
        for nextState, prob in self.mdp.getTransitionStatesAndProbs(state, action):
            reward = self.mdp.getReward(state)
            total += prob * (reward + self.discount * self.values[nextState])
        return total

    def getAction(self, state):
        return max(self.mdp.getPossibleActions(state), key=lambda a: self.getQValue(state, a))


if __name__ == "__main__":
    grid = BookGrid()
    agent = ValueIterationAgent(grid)
    print("VALUES AFTER 100 ITERATIONS")
    for y in (2, 1, 0):
        print("\t".join("####" if (x, y) == grid.wall else "%.2f" % agent.values[x, y] for x in range(4)))
    print("POLICY")
    for y in (2, 1, 0):
        print("\t".join("####" if (x, y) == grid.wall else agent.getAction((x, y)) for x in range(4)))
