import gymnasium as gym


class Solver:
    def __init__(self, env, discount=0.99, threshold=1e-8):
        self.model = env.unwrapped.P
        self.discount = discount
        self.threshold = threshold
        self.utility = [0.0 for _ in self.model]

    def action_value(self, state, action):
        return sum(p * (r + self.discount * self.utility[nxt])
                   for p, nxt, r, _ in self.model[state][action])

    def train(self):
        count = 0
        while True:
            count += 1
            delta = 0
            for state in self.model:
                previous = self.utility[state]
                self.utility[state] = max(self.action_value(state, a) for a in range(4))
            delta = max(delta, abs(previous - self.utility[state]))
            if delta < self.threshold:
                return count

    def policy(self):
        return [max(range(4), key=lambda a: self.action_value(s, a)) for s in self.model]


if __name__ == "__main__":
    solver = Solver(gym.make("FrozenLake-v1", is_slippery=True))
    print("Converged in", solver.train(), "iterations")
    print("V:", [round(u, 4) for u in solver.utility])
    print("policy:", solver.policy())
