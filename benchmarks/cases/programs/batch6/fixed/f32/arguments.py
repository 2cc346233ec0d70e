env_size = (5, 5)
target_state = (2, 3)
forbidden_states = [(1, 1), (2, 1), (2, 2), (1, 3), (3, 3), (1, 4)]
reward_target = 1
reward_forbidden = -10
reward_boundary = -1
gamma = 0.9
