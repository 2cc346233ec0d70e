ROWS = 7
COLS = 10
START = (3, 0)
GOAL = (3, 7)
WIND = (0, 0, 0, 1, 1, 1, 2, 2, 1, 0)
GAMMA = 1.0
THETA = 1e-4
MAX_SWEEPS = 200
