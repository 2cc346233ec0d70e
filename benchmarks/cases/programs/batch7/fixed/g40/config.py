CFG = {
    "n": 5,
    "goal": (3, 2),
    "forbidden": {(1, 1), (1, 2), (2, 2), (3, 1), (3, 3), (4, 1)},
    "r_edge": -1,
    "r_forbidden": -10,
    "r_goal": 1,
    "gamma": 0.9,
    "theta": 1e-7,
    "max_epochs": 50,
}
