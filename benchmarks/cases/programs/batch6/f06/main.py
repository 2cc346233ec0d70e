import numpy as np

# forest management as a fixed point problem, phi = T[phi]
p_fire = 0.1
beta = 0.9

# K[a, i, j] = probability of i -> j under a
K = np.zeros((2, 3, 3))
K[0, :, 0] = p_fire
K[0, 0, 1] = K[0, 1, 2] = K[0, 2, 2] = 1 - p_fire
K[1, :, 0] = 1.0

source = np.array([[0.0, 0.0, 4.0],
                   [0.0, 1.0, 2.0]])


def branches(phi):
    return source + beta * np.einsum("aij,i->aj", K, phi)


phi = np.zeros(3)
for n in range(300):
    phi_next = branches(phi).max(axis=0)
    residual = np.linalg.norm(phi_next - phi, np.inf)
    phi = phi_next
    if n % 50 == 0:
        print(f"n={n:3d}  residual={residual:.3e}")
    if residual < 1e-8:
        break

print("phi* =", phi)
print("control =", [("wait", "cut")[a] for a in branches(phi).argmax(axis=0)])
