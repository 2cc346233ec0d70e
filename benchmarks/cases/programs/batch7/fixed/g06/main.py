# Übungsblatt 5, Aufgabe 2: Waldbewirtschaftung
import numpy as np

gamma = 0.9
brand = 0.1
zustaende = ["young", "middle", "old"]
aktionen = ["wait", "cut"]

P = np.array([[[brand, 1 - brand, 0],
               [brand, 0, 1 - brand],
               [brand, 0, 1 - brand]],
              [[1, 0, 0],
               [1, 0, 0],
               [1, 0, 0]]])
R = np.array([[0, 0],
              [0, 1],
              [4, 2]])

strategie = np.array([1, 1, 1])

for runde in range(1, 11):
    # Auswertung
    P_pi = np.zeros((3, 3))
    r_pi = np.zeros(3)
    for z, a in enumerate(strategie):
        P_pi[z, :] = P[a, z]
        r_pi[z] = R[z, a]
    wert = np.linalg.solve(np.eye(3) - gamma * P_pi, r_pi)
    print(f"Runde {runde}: Strategie {strategie}, Werte {wert.round(3)}")

    # Verbesserung
    neu = (R + gamma * (P @ wert).T).argmax(axis=1)
    if (neu == strategie).all():
        break
    strategie = neu

print("\nErgebnis")
for z in range(3):
    print(f"  {zustaende[z]:<7} {wert[z]:8.3f}  {aktionen[strategie[z]]}")
