class GridWorld:
    """States are (x, y), with y growing downwards."""

    action_space = [(0, 1), (1, 0), (0, -1), (-1, 0), (0, 0)]

    def __init__(self, args):
        self.args = args
        self.num_states = args.env_size[0] * args.env_size[1]

    def get_next_state_and_reward(self, state, action):
        x, y = state[0] + action[0], state[1] + action[1]
        if not (0 <= x < self.args.env_size[0] and 0 <= y < self.args.env_size[1]):
            return state, self.args.reward_boundary
        if (x, y) == self.args.target_state:
            return (x, y), self.args.reward_target
        if (x, y) in self.args.forbidden_states:
            return (x, y), self.args.reward_forbidden
        return (x, y), 0
