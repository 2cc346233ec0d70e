import config

ACTIONS = {"a1": (-1, 0), "a2": (0, 1), "a3": (1, 0), "a4": (0, -1), "a5": (0, 0)}


def transition(row, col, name):
    """Rows and columns count from 1, as in the book."""
    r, c = row + ACTIONS[name][0], col + ACTIONS[name][1]
    if min(r, c) < 1 or max(r, c) > config.SIZE:
        return row, col, config.R_BOUNDARY
    if (r, c) in config.FORBIDDEN:
        return r, c, config.R_FORBIDDEN
    if (r, c) == config.TARGET:
        return r, c, config.R_TARGET
    return r, c, 0
