from collections import Counter


class Gridworld:
    exits = {(3, 2): 1, (3, 1): -1}
    vectors = {'north': (0, 1), 'west': (-1, 0), 'south': (0, -1), 'east': (1, 0)}
    sideways = {'north': ('west', 'east'), 'south': ('west', 'east'),
                'west': ('north', 'south'), 'east': ('north', 'south')}

    def getStates(self):
        return [(x, y) for x in range(4) for y in range(3) if (x, y) != (1, 1)]

    def getPossibleActions(self, state):
        return ['exit'] if state in self.exits else list(self.vectors)

    def getReward(self, state):
        return self.exits.get(state, 0)

    def getTransitionStatesAndProbs(self, state, action):
        if action == 'exit':
            return [('TERMINAL_STATE', 1.0)]
        result = []
        for way, prob in zip((action,) + self.sideways[action], (0.8, 0.1, 0.1)):
            dx, dy = self.vectors[way]
            dest = (state[0] + dx, state[1] + dy)
            result.append((dest if dest in self.getStates() else state, prob))
        return result


class ValueIterationAgent:
    def __init__(self, mdp, discount=0.9, tolerance=1e-5):
        self.mdp = mdp
        self.discount = discount
        self.tolerance = tolerance
        self.values = Counter()
        self.runValueIteration()

    def runValueIteration(self):
        "*** YOUR CODE HERE ***"
        while True:
            residual = 0
            batch = Counter()
            for state in self.mdp.getStates():
                batch[state] = self.computeQValueFromValues(state, self.computeActionFromValues(state))
                residual = max(residual, abs(batch[state] - self.values[state]))
            self.values = batch
            if residual < self.tolerance:
                break

    def computeQValueFromValues(self, state, action):
        "*** YOUR CODE HERE ***"
        return sum(prob * (self.mdp.getReward(state) + self.discount * self.values[dest])
                   for dest, prob in self.mdp.getTransitionStatesAndProbs(state, action))

    def computeActionFromValues(self, state):
        "*** YOUR CODE HERE ***"
        return max(self.mdp.getPossibleActions(state),
                   key=lambda action: self.computeQValueFromValues(state, action))


agent = ValueIterationAgent(Gridworld())
for state in agent.mdp.getStates():
    print(state, '%.2f' % agent.values[state], agent.computeActionFromValues(state))
