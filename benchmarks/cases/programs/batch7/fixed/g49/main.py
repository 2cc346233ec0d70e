import abc
import csv
import sys
from dataclasses import dataclass

import gymnasium as gym
import numpy as np


@dataclass
class Experiment:
    env_id: str = "FrozenLake-v1"
    map_name: str = "8x8"
    discount: float = 0.99
    tolerance: float = 1e-8
    max_steps: int = 5000


class Callback:
    def on_step(self, step, loss):
        pass

    def on_finish(self, step):
        pass


class ProgressPrinter(Callback):
    def __init__(self, every):
        self.every = every

    def on_step(self, step, loss):
        if step % self.every == 0:
            print(f"step {step:4d} | bellman_error {loss:.3e}")

    def on_finish(self, step):
        print(f"early stopping at step {step}")


class TabularSolver(abc.ABC):
    def __init__(self, env, discount=0.9):
        self.model = env.unwrapped.P
        self.discount = discount
        self.estimates = np.zeros(len(self.model))

    def action_scores(self, state):
        return [
            sum(p * (r + self.discount * self.estimates[nxt]) for p, nxt, r, _ in outcomes)
            for outcomes in self.model[state].values()
        ]

    def predict(self, state):
        return int(np.argmax(self.action_scores(state)))

    @abc.abstractmethod
    def train_step(self):
        ...

    def fit(self, tolerance, max_steps, callbacks=()):
        for step in range(1, max_steps + 1):
            loss = self.train_step()
            for cb in callbacks:
                cb.on_step(step, loss)
            if loss < tolerance:
                break
        for cb in callbacks:
            cb.on_finish(step)


class GaussSeidelVI(TabularSolver):
    def __init__(self, env, discount, reverse=True):
        super().__init__(env, discount)
        self.order = sorted(self.model, reverse=reverse)

    def train_step(self):
        loss = 0.0
        for state in self.order:
            target = max(self.action_scores(state))
            loss = max(loss, abs(target - self.estimates[state]))
            self.estimates[state] = target
        return loss


def export(solver, stream):
    writer = csv.writer(stream, lineterminator="\n")
    writer.writerow(["state", "value", "action"])
    for state, value in enumerate(solver.estimates):
        writer.writerow([state, f"{value:.4f}", solver.predict(state)])


def main(cfg):
    env = gym.make(cfg.env_id, map_name=cfg.map_name)
    solver = GaussSeidelVI(env, cfg.discount)
    solver.fit(cfg.tolerance, cfg.max_steps, callbacks=[ProgressPrinter(every=50)])
    export(solver, sys.stdout)


if __name__ == "__main__":
    main(Experiment())
