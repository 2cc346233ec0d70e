import gymnasium
import numpy as np

BETA = 0.99


def tensors(env):
    n, m = env.observation_space.n, env.action_space.n
    kernel, payoff = np.zeros((n, m, n)), np.zeros((n, m))
    for s, row in env.P.items():
        for a, outs in row.items():
            for p, t, r, _ in outs:
                kernel[s, a, t] += p
                payoff[s, a] += p * r
    return kernel, payoff


K, G = tensors(gymnasium.make("FrozenLake-v1", map_name="8x8").unwrapped)
S = np.arange(len(G))


def hamiltonian(j):
    return G + BETA * np.einsum("sat,t->sa", K, j)


def successive_approx(tol=1e-10):
    j, n = np.zeros(len(S)), 0
    while np.ptp((tj := hamiltonian(j).max(-1)) - j) > tol:
        j, n = tj, n + 1
    return tj, n


def howard():
    sigma, n = np.zeros(len(S), int), 0
    while True:
        j = np.linalg.solve(np.identity(len(S)) - BETA * K[S, sigma], G[S, sigma])
        h = hamiltonian(j)
        better = h.max(-1) > h[S, sigma] + 1e-13
        n += 1
        if not better.any():
            return j, sigma, n
        sigma = np.where(better, h.argmax(-1), sigma)


j_vi, n_vi = successive_approx()
j_pi, sigma, n_pi = howard()
print(f"VI: {n_vi} steps | PI: {n_pi} steps | sup distance {abs(j_vi - j_pi).max():.1e}")
print(np.array2string(j_pi.reshape(8, 8), precision=4, suppress_small=True))
print(sigma.reshape(8, 8))
