import numpy as np

# plansza 5x5 z ramką, właściwe pola mają indeksy 1..5
TELEPORTY = {(1, 2): ((5, 2), 10), (1, 4): ((3, 4), 5)}
GAMMA = 0.9


def pusta():
    t = np.full((7, 7), np.nan)
    t[1:6, 1:6] = 0
    return t


def zwroty(t, w, k):
    if (w, k) in TELEPORTY:
        cel, nagroda = TELEPORTY[w, k]
        return [nagroda + GAMMA * t[cel]] * 4
    sasiedzi = t[w - 1, k], t[w + 1, k], t[w, k - 1], t[w, k + 1]
    return [-1 + GAMMA * t[w, k] if np.isnan(x) else GAMMA * x for x in sasiedzi]


def licz(agregat):
    t = pusta()
    while True:
        kopia = t.copy()
        for k in range(1, 6):
            for w in range(1, 6):
                t[w, k] = agregat(zwroty(t, w, k))
        if np.nanmax(np.abs(t - kopia)) < 1e-6:
            return t


def wypisz(tytul, t):
    print(tytul)
    print("   " + "".join(f"{k:>7}" for k in range(1, 6)))
    for w in range(1, 6):
        print(f"{w} |" + "".join(f"{x:7.1f}" for x in t[w, 1:6]))
    print()


wypisz("Zadanie 1: polityka losowa (random policy)", licz(np.mean))
opt = licz(max)
wypisz("Zadanie 2: wartości optymalne (optimal)", opt)
