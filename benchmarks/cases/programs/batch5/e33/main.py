from collections import defaultdict


class BookGrid:
    exits = {(3, 2): 1, (3, 1): -1}
    vec = {'north': (0, 1), 'west': (-1, 0), 'south': (0, -1), 'east': (1, 0)}

    def getStates(self):
        return [(x, y) for x in range(4) for y in range(3) if (x, y) != (1, 1)]

    def getPossibleActions(self, state):
        return ['exit'] if state in self.exits else list(self.vec)

    def getTransitionStatesAndProbs(self, state, action):
        if action == 'exit':
            return [('TERMINAL', 1.0)]
        sideways = ['west', 'east'] if action in ('north', 'south') else ['north', 'south']
        result = []
        for name, prob in zip([action] + sideways, [0.8, 0.1, 0.1]):
            target = (state[0] + self.vec[name][0], state[1] + self.vec[name][1])
            result.append((target if target in self.getStates() else state, prob))
        return result

    def getReward(self, state):
        return self.exits.get(state, 0)


class ValueIterationAgent:
    def __init__(self, mdp, discount=0.9, iterations=100):
        self.mdp = mdp
        self.discount = discount
        self.values = defaultdict(float)
        for i in range(iterations):
            nextValues = defaultdict(float)
            for state in mdp.getStates():
                nextValues[state] = max(self.computeQValueFromValues(state, a)
                                        for a in mdp.getPossibleActions(state))
            self.values = nextValues

    def computeQValueFromValues(self, state, action):
        "*** YOUR CODE HERE ***"
        qValue = 0
        for nextState, prob in self.mdp.getTransitionStatesAndProbs(state, action):
            qValue += prob * (self.mdp.getReward(state) + self.discount * self.values[nextState])
            return qValue


agent = ValueIterationAgent(BookGrid())
for y in (2, 1, 0):
    print(' '.join('   ###' if (x, y) == (1, 1) else '%6.2f' % agent.values[x, y] for x in range(4)))
