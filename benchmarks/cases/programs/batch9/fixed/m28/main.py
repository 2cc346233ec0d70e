import gymnasium
import numpy as np

model = gymnasium.make("CliffWalking-v1").unwrapped.P
DISCOUNT = 0.9


def q_row(J, s):
    return [
        sum(p * (r + (DISCOUNT * J[t] if not end else 0)) for p, t, r, end in model[s][a])
        for a in sorted(model[s])
    ]


def solve():
    J = np.zeros(len(model))
    while True:
        J_next = np.array([max(q_row(J, s)) for s in sorted(model)])
        if np.allclose(J, J_next, rtol=0, atol=1e-9):
            return J_next
        J = J_next


J = solve()
with np.printoptions(precision=2, suppress=True, linewidth=150):
    print(J.reshape(4, 12))
print(f"V(start) = {J[36]:.3f}")
symbols = ["URDL"[int(np.argmax(q_row(J, s)))] for s in range(48)]
for row in range(4):
    print("".join(symbols[12 * row:12 * row + 12]))
