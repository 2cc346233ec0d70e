import argparse
import numpy as np

parser = argparse.ArgumentParser()
parser.add_argument("--gamma", type=float, default=0.5, help="part (c): short-sighted agent")
args, _ = parser.parse_known_args()

cell_reward = np.array([[0, 0, 0, 0, 0],
                        [0, -10, -10, 0, 0],
                        [0, 0, -10, 0, 0],
                        [0, -10, 1, -10, 0],
                        [0, -10, 0, 0, 0]]).ravel()
rr, cc = np.divmod(np.arange(25), 5)
r2 = rr[:, None] + np.array([-1, 0, 1, 0, 0])
c2 = cc[:, None] + np.array([0, 1, 0, -1, 0])
outside = (r2 < 0) | (r2 > 4) | (c2 < 0) | (c2 > 4)
goes_to = np.where(outside, np.arange(25)[:, None], 5 * r2 + c2)
pays = np.where(outside, -1, cell_reward[goes_to])

state_values = np.zeros(25)
while True:
    action_values = pays + args.gamma * state_values[goes_to]
    previous, state_values = state_values, action_values.max(axis=1)
    if np.abs(previous - state_values).max() < 1e-10:
        break

print("gamma =", args.gamma)
np.set_printoptions(precision=3, suppress=True)
print(state_values.reshape(5, 5))
print(np.array(list("^>v<o"))[action_values.argmax(axis=1)].reshape(5, 5))
