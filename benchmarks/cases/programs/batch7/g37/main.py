import numpy as np
import matplotlib.pyplot as plt

FORMA = np.array([7, 10])
VENTO = np.array([0, 0, 0, 1, 1, 1, 2, 2, 1, 0])
ARRIVO = (3, 7)
MOSSE = np.array([[-1, 0], [0, 1], [1, 0], [0, -1]])


def destinazioni(cella):
    pos = np.array(cella) + MOSSE
    pos[:, 0] -= VENTO[cella[1]]
    pos = np.clip(pos, 0, FORMA)
    return pos[:, 0], pos[:, 1]


def risolvi(soglia=1e-3):
    tabella = np.zeros(FORMA)
    scelte = np.zeros(FORMA, dtype=int)
    while True:
        scarto = 0.0
        for cella, vecchio in np.ndenumerate(tabella):
            if cella == ARRIVO:
                continue
            q = -1 + tabella[destinazioni(cella)]
            tabella[cella], scelte[cella] = q.max(), q.argmax()
            scarto = max(scarto, abs(vecchio - q.max()))
        if scarto < soglia:
            return tabella, scelte


costo, scelte = risolvi()
print("Funzione valore:\n", costo)

plt.imshow(costo, cmap="magma")
plt.quiver(MOSSE[scelte, 1], -MOSSE[scelte, 0], color="w")
plt.title("Griglia ventosa")
plt.show()
