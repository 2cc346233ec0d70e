import argparse
import logging
import sys

import gymnasium as gym

from solvers import ValueIteration

logging.basicConfig(stream=sys.stdout, level=logging.INFO, format="%(levelname)s %(message)s")


def main():
    parser = argparse.ArgumentParser()
    parser.add_argument("--gamma", type=float, default=0.99)
    parser.add_argument("--tol", type=float, default=1e-9)
    args = parser.parse_args()

    env = gym.make("FrozenLake-v1", map_name="8x8", is_slippery=True)
    solver = ValueIteration(env.unwrapped.P, args.gamma)
    n = solver.fit(args.tol)
    logging.info("finished in %d sweeps", n)
    for row in solver.values_.reshape(8, 8):
        print(" ".join(f"{x:.3f}" for x in row))
    logging.info("value of the start state: %.4f", solver.values_[0])


if __name__ == "__main__":
    main()
