import matplotlib.pyplot as plt

cells = [complex(r, c) for r in range(5) for c in range(5)]
portals = {1j: (4 + 1j, 10), 3j: (2 + 3j, 5)}
headings = [-1, 1, -1j, 1j]
height = dict.fromkeys(cells, 0.0)


def backup(z, d):
    if z in portals:
        dest, prize = portals[z]
    elif z + d in height:
        dest, prize = z + d, 0
    else:
        dest, prize = z, -1
    return prize + 0.9 * height[dest]


trace = []
while not trace or trace[-1] >= 1e-5:
    lifted = {z: max(backup(z, d) for d in headings) for z in cells}
    trace.append(max(abs(lifted[z] - height[z]) for z in cells))
    height.update(lifted)

fig, (left, right) = plt.subplots(1, 2, figsize=(9, 4))
left.imshow([[height[complex(r, c)] for c in range(5)] for r in range(5)])
for z in cells:
    left.text(z.imag, z.real, f"{height[z]:.1f}", ha="center", color="w")
right.semilogy(trace)
right.set_xlabel("sweep")
plt.show()
