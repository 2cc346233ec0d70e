from collections import defaultdict

from world import World


class ValueIterationAgent:
    def __init__(self, mdp, discount=0.9, iterations=100):
        self.mdp = mdp
        self.discount = discount
        self.values = defaultdict(float)
        for _ in range(iterations):
            batch = defaultdict(float)
            for s in mdp.states:
                batch[s] = max(self.q_value(s, a) for a in mdp.actions(s))
            self.values = batch

    def q_value(self, s, a):
        return sum(p * (r + self.discount * self.values[t]) for t, p, r in self.mdp.outcomes(s, a))

    def action(self, s):
        return max(self.mdp.actions(s), key=lambda a: self.q_value(s, a))


agent = ValueIterationAgent(World())
print("VALUES AFTER 100 ITERATIONS")
for r in range(3):
    print("+------------" * 4 + "+")
    for c in range(4):
        if (r, c) == (1, 1):
            print("|            ", end="")
        else:
            print(f"| {agent.values[r, c]:5.2f} {agent.action((r, c)):<5}", end="")
    print("|")
print("+------------" * 4 + "+")
