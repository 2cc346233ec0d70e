from enum import Enum


class Move(Enum):
    UP = (-1, 0)
    DOWN = (1, 0)
    LEFT = (0, -1)
    RIGHT = (0, 1)


class Square:
    def __init__(self, pos, reward=-0.04, final=False):
        self.pos, self.reward, self.final = pos, reward, final
        self.utility = reward

    def towards(self, dr, dc):
        return world.get((self.pos[0] + dr, self.pos[1] + dc), self)

    def prospect(self, move):
        dr, dc = move.value
        return (0.8 * self.towards(dr, dc).utility
                + 0.1 * self.towards(dc, dr).utility
                + 0.1 * self.towards(-dc, -dr).utility)

    def update(self):
        if self.final:
            return 0
        was = self.utility
        self.utility = self.reward + max(map(self.prospect, Move))
        return abs(was - self.utility)


world = {(r, c): Square((r, c)) for r in range(3) for c in range(4)}
del world[1, 1]
world[0, 3] = Square((0, 3), 1, True)
world[1, 3] = Square((1, 3), -1, True)

while max([sq.update() for sq in world.values()]) > 1e-8:
    pass

for r in range(3):
    cells = []
    for c in range(4):
        sq = world.get((r, c))
        if sq is None:
            cells.append("WALL".center(12))
        else:
            label = "" if sq.final else max(Move, key=sq.prospect).name
            cells.append(f"{sq.utility:+.3f} {label:<5}")
    print(" | ".join(cells))
