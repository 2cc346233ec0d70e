import copy
from dataclasses import dataclass


@dataclass
class Square:
    reward: float = 0.0
    v: float = 0.0
    arrow: str = "?"


ARROWS = {"^": (-1, 0), ">": (0, 1), "v": (1, 0), "<": (0, -1), "o": (0, 0)}
squares = {(r, c): Square() for r in range(1, 6) for c in range(1, 6)}
for key in [(2, 2), (2, 3), (3, 3), (4, 2), (4, 4), (5, 2)]:
    squares[key].reward = -1
squares[4, 3].reward = 1

error = float("inf")
while error > 1e-5:
    frozen = copy.deepcopy(squares)
    for (r, c), sq in squares.items():
        options = {}
        for arrow, (dr, dc) in ARROWS.items():
            dest = frozen.get((r + dr, c + dc))
            if dest is None:
                options[arrow] = -1 + 0.9 * frozen[r, c].v
            else:
                options[arrow] = dest.reward + 0.9 * dest.v
        sq.arrow = max(options, key=options.get)
        sq.v = options[sq.arrow]
    error = max(abs(squares[k].v - frozen[k].v) for k in squares)

for r in range(1, 6):
    print("  ".join(f"{squares[r, c].v:5.1f} {squares[r, c].arrow}" for c in range(1, 6)))
