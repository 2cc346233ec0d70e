"""Exercise 4.9: the gambler with p_h = 0.25."""
import argparse

import numpy as np


def solve(p, target=100, theta=1e-12):
    worth = np.zeros(target + 1)
    worth[target] = 1
    plan = np.zeros(target + 1, dtype=int)
    while True:
        last = worth.copy()
        for s in range(1, target):
            a = np.arange(1, min(s, target - s) + 1)
            returns = p * last[s + a] + (1 - p) * last[s - a]
            worth[s] = returns.max()
            plan[s] = a[np.isclose(returns, worth[s], rtol=0, atol=1e-10)][0]
        if np.abs(worth - last).max() < theta:
            return worth, plan


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("--ph", type=float, default=0.25)
    args = parser.parse_args()
    worth, plan = solve(args.ph)
    print("capital,value,stake")
    for s in range(5, 100, 5):
        print(f"{s},{worth[s]:.5f},{plan[s]}")


if __name__ == "__main__":
    main()
