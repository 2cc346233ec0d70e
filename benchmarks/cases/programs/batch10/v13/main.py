class Square:
    def __init__(self, reward=-0.04, terminal=False, blocked=False):
        self.reward = reward
        self.terminal = terminal
        self.blocked = blocked
        self.utility = 0.0
        self.pending = 0.0
        self.arrow = None
        self.links = {}


SIDEWAYS = {"up": ("left", "right"), "down": ("left", "right"),
            "left": ("up", "down"), "right": ("up", "down")}
OFFSET = {"up": (-1, 0), "down": (1, 0), "left": (0, -1), "right": (0, 1)}

board = [[Square() for _ in range(4)] for _ in range(3)]
board[0][3] = Square(1, terminal=True)
board[1][3] = Square(-1, terminal=True)
board[1][1] = Square(0, blocked=True)

for r, line in enumerate(board):
    for c, sq in enumerate(line):
        for name, (dr, dc) in OFFSET.items():
            ok = 0 <= r + dr < 3 and 0 <= c + dc < 4 and not board[r + dr][c + dc].blocked
            sq.links[name] = board[r + dr][c + dc] if ok else sq

squares = [sq for line in board for sq in line if not sq.blocked]


def score(sq, name):
    one, two = SIDEWAYS[name]
    return 0.8 * sq.links[name].utility + 0.1 * sq.links[one].utility + 0.1 * sq.links[two].utility


settled = False
while not settled:
    for sq in squares:
        if sq.terminal:
            sq.pending = sq.reward
        else:
            sq.arrow = max(OFFSET, key=lambda name: score(sq, name))
            sq.pending = sq.reward + score(sq, sq.arrow)
    settled = all(abs(sq.pending - sq.utility) < 1e-7 for sq in squares)
    for sq in squares:
        sq.utility = sq.pending

for line in board:
    text = ""
    for sq in line:
        if sq.blocked:
            text += "#####".center(16)
        else:
            text += ("%.3f %s" % (sq.utility, sq.arrow or "exit")).center(16)
    print(text)
