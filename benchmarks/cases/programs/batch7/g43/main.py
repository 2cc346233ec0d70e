import numpy as np

DOEL = 15
KORTING = 0.9
PIJLEN = np.array(list("^v<>"))

# buren[s] = volgende toestand voor omhoog, omlaag, links, rechts
nr = np.arange(16).reshape(4, 4)
buren = np.array([[nr[max(r - 1, 0), k], nr[min(r + 1, 3), k], nr[r, max(k - 1, 0)], nr[r, min(k + 1, 3)]]
                  for r in range(4) for k in range(4)])
beloning = (buren == DOEL) * 1.0

beleid = np.ones(16, dtype=int)
waarde = np.zeros(16)
ronde = 0

while True:
    ronde += 1

    verschil = 1.0
    while verschil > 1e-6:
        verschil = 0.0
        for s in range(DOEL):
            a = beleid[s]
            w = beloning[s, a] + KORTING * waarde[buren[s, a]]
            verschil = max(verschil, abs(w - waarde[s]))
            waarde[s] = w

    oud_beleid = beleid
    for s in range(DOEL):
        beleid[s] = np.argmax(beloning[s] + KORTING * waarde[buren[s]])

    if np.array_equal(oud_beleid, beleid):
        break

print("Klaar na", ronde, "ronde(s)")
print(waarde.reshape(4, 4).round(3))
plaatje = PIJLEN[beleid]
plaatje[DOEL] = "G"
print(plaatje.reshape(4, 4))
