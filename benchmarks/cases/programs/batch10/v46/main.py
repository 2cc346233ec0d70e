import numpy as np

gamma = 0.9
labels = ["a_l", "a_0", "a_r"]
goes_to = np.array([[0, 0, 1],
                    [0, 1, 1]])
pays = np.array([[-1, 0, 1],
                 [0, 1, -1]])

current = np.array([0, 0])
k = 0
while True:
    print(f"--- k = {k} ---")
    print("policy:", [labels[a] for a in current])

    P_pi = np.zeros((2, 2))
    r_pi = np.zeros(2)
    for s in range(2):
        P_pi[s, goes_to[s, current[s]]] = 1
        r_pi[s] = pays[s, current[s]]
    v_pi = np.linalg.inv(np.identity(2) - gamma * P_pi) @ r_pi
    print("v(s1) = %.1f, v(s2) = %.1f" % tuple(v_pi))

    q_pi = pays + gamma * v_pi[goes_to]
    for s in range(2):
        print("  q(s%d, .) =" % (s + 1), "  ".join("%5.1f" % x for x in q_pi[s]))

    proposal = q_pi.argmax(axis=1)
    if list(proposal) == list(current):
        print("policy did not change, done")
        break
    current = proposal
    k += 1
