from gridworld import GridWorld
from planning import value_iteration

env = GridWorld()
table, policy = value_iteration(env, gamma=0.9)

print("Optimal state values")
for line in table:
    print("".join(f"{x:7.2f}" for x in line))
print("Optimal policy")
for line in policy:
    print("".join(f"{name:>7}" for name in line))
