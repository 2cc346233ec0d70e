from cliff_env import CliffEnv
from solver import PolicyIteration

env = CliffEnv()
solver = PolicyIteration(env, gamma=1.0)
solver.run()

print("== value ==")
for r in range(env.rows):
    print(" ".join("%7.1f" % solver.table[r * env.cols + c] for c in range(env.cols)))

print("== policy ==")
for r in range(env.rows):
    line = ""
    for c in range(env.cols):
        s = r * env.cols + c
        line += "G " if s == env.goal else "URDL"[solver.pi[s]] + " "
    print(line)
