import gymnasium as gym
import numpy as np

rng = np.random.default_rng(2024)
game = gym.make("FrozenLake-v1")
dynamics = game.unwrapped.P
tiles = [t.decode() for t in game.unwrapped.desc.flat]
ice = [s for s, t in enumerate(tiles) if t in "SF"]

guess = np.zeros(16)
guess[ice] = rng.random(len(ice))


def payoffs(s):
    return [sum(p * (r + 0.99 * guess[t]) for p, t, r, _ in dynamics[s][a]) for a in range(4)]


def train():
    while True:
        snapshot = guess.copy()
        for s in rng.permutation(ice):
            guess[s] = max(payoffs(s))
        if abs(guess - snapshot).max() < 1e-8:
            return {s: int(np.argmax(payoffs(s))) for s in ice}


def play(brain, seed):
    s, _ = game.reset(seed=seed)
    while True:
        s, r, dead, timeout, _ = game.step(brain[s])
        if dead or timeout:
            return r


brain = train()
print("Learned policy 🧊")
for r in range(4):
    print(" ".join("←↓→↑"[brain[s]] if s in brain else tiles[s] for s in range(4 * r, 4 * r + 4)))
wins = sum(play(brain, seed) for seed in range(200))
print(f"won {int(wins)} of 200 games 🎉")
