"""Cliff walking solved by value iteration."""
from __future__ import annotations

import logging
import sys
from dataclasses import dataclass
from enum import Enum
from typing import Iterator, NamedTuple

import numpy as np

log = logging.getLogger("cliff")


class Pos(NamedTuple):
    row: int
    col: int


class Move(Enum):
    N = (-1, 0)
    E = (0, 1)
    S = (1, 0)
    W = (0, -1)


@dataclass(frozen=True)
class Cliff:
    height: int = 4
    width: int = 12
    step_cost: float = 1.0
    fall_cost: float = 100.0

    @property
    def start(self) -> Pos:
        return Pos(self.height - 1, 0)

    @property
    def goal(self) -> Pos:
        return Pos(self.height - 1, self.width - 1)

    def __iter__(self) -> Iterator[Pos]:
        for row in range(self.height):
            for col in range(self.width):
                yield Pos(row, col)

    def is_drop(self, pos: Pos) -> bool:
        return pos.row == self.height - 1 and 0 < pos.col < self.width - 1

    def apply(self, pos: Pos, move: Move) -> tuple[Pos, float]:
        d_row, d_col = move.value
        target = Pos(
            min(max(pos.row + d_row, 0), self.height - 1),
            min(max(pos.col + d_col, 0), self.width - 1),
        )
        if self.is_drop(target):
            return self.start, -self.fall_cost
        return target, -self.step_cost


class Planner:
    def __init__(self, world: Cliff, discount: float = 1.0) -> None:
        self.world = world
        self.discount = discount
        self.utility = np.zeros((world.height, world.width))

    def score(self, pos: Pos, move: Move) -> float:
        target, reward = self.world.apply(pos, move)
        return reward + self.discount * self.utility[target]

    def sweep(self) -> float:
        fresh = np.zeros_like(self.utility)
        for pos in self.world:
            if pos != self.world.goal:
                fresh[pos] = max(self.score(pos, move) for move in Move)
        residual = float(np.abs(fresh - self.utility).max())
        self.utility = fresh
        return residual

    def fit(self, tol: float = 1e-9, limit: int = 1000) -> "Planner":
        for n in range(1, limit + 1):
            residual = self.sweep()
            log.info("sweep %02d residual=%.3g", n, residual)
            if residual < tol:
                return self
        raise RuntimeError("no convergence")

    def route(self) -> list[Move]:
        pos, moves = self.world.start, []
        while pos != self.world.goal:
            move = max(Move, key=lambda m: self.score(pos, m))
            pos, _ = self.world.apply(pos, move)
            moves.append(move)
        return moves


def main() -> int:
    logging.basicConfig(stream=sys.stdout, level=logging.INFO, format="[%(levelname)s] %(message)s")
    planner = Planner(Cliff()).fit()
    with np.printoptions(precision=0, linewidth=120):
        print(planner.utility)
    print("route:", "-".join(move.name for move in planner.route()))
    return 0


if __name__ == "__main__":
    sys.exit(main())
