from dataclasses import dataclass


@dataclass
class Transition:
    target: str
    probability: float
    reward: float


class ForestPlanner:
    GAMMA = 0.9

    def __init__(self):
        self.model = {
            "YOUNG": {"WAIT": [Transition("YOUNG", 0.1, 0), Transition("MIDDLE", 0.9, 0)],
                      "CUT": [Transition("YOUNG", 1.0, 0)]},
            "MIDDLE": {"WAIT": [Transition("YOUNG", 0.1, 0), Transition("OLD", 0.9, 0)],
                       "CUT": [Transition("YOUNG", 1.0, 1)]},
            "OLD": {"WAIT": [Transition("YOUNG", 0.1, 4), Transition("OLD", 0.9, 4)],
                    "CUT": [Transition("YOUNG", 1.0, 2)]},
        }
        self.utilities = {state: 0.0 for state in self.model}
        self.policy = {state: "WAIT" for state in self.model}

    def computeQ(self, state, action):
        result = 0.0
        for t in self.model[state][action]:
            result += t.probability * (t.reward + self.GAMMA * self.utilities[t.target])
        return result

    def evaluatePolicy(self):
        maxError = 1.0
        while maxError > 1e-7:
            maxError = 0.0
            for state in self.model:
                updated = self.computeQ(state, self.policy[state])
                maxError = max(maxError, abs(updated - self.utilities[state]))
                self.utilities[state] = updated

    def improvePolicy(self):
        isStable = True
        for state in self.model:
            bestValue = float("-inf")
            bestAction = None
            for action in self.model[state]:
                q = self.computeQ(state, action)
                if q > bestValue:
                    bestAction = action
            if bestAction != self.policy[state]:
                self.policy[state] = bestAction
                isStable = False
        return isStable


planner = ForestPlanner()
while True:
    planner.evaluatePolicy()
    if planner.improvePolicy():
        break
for state in planner.model:
    print("State{name=%s, utility=%.3f, action=%s}" % (state, planner.utilities[state], planner.policy[state]))
