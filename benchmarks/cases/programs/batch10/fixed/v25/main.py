import gymnasium as gym

DISCOUNT = 0.99


class Agent:
    def __init__(self):
        self.env = gym.make("FrozenLake-v1").unwrapped
        self.worth = {s: 0.0 for s in self.env.P}

    def action_value(self, state, action):
        return sum(p * (r + DISCOUNT * self.worth[s2]) for p, s2, r, _ in self.env.P[state][action])

    def sweep(self):
        change = 0.0
        for state in self.worth:
            new = max(self.action_value(state, a) for a in range(4))
            change = max(change, abs(new - self.worth[state]))
            self.worth[state] = new
        return change

    def select_action(self, state):
        best_action, best_value = None, -1.0
        for action in range(4):
            value = self.action_value(state, action)
            if value > best_value:
                best_action, best_value = action, value
        return best_action


agent = Agent()
while agent.sweep() > 1e-8:
    pass

words = ["Left", "Down", "Right", "Up"]
print("Learned policy:")
for r in range(4):
    row = []
    for c in range(4):
        tile = agent.env.desc[r][c].decode()
        row.append({"H": "Hole", "G": "Goal"}.get(tile) or words[agent.select_action(4 * r + c)])
    print("".join(w.ljust(7) for w in row))
