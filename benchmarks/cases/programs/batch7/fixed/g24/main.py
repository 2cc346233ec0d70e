import numpy as np

BOYUT = 5
A, A_HEDEF = (0, 1), (4, 1)
B, B_HEDEF = (0, 3), (2, 3)
INDIRIM = 0.9
ESIK = 1e-4
YONLER = {"↑": (-1, 0), "↓": (1, 0), "←": (0, -1), "→": (0, 1)}


def adim(durum, yon):
    if durum == A:
        return A_HEDEF, 10
    if durum == B:
        return B_HEDEF, 5
    sat, sut = durum[0] + yon[0], durum[1] + yon[1]
    if sat in range(BOYUT) and sut in range(BOYUT):
        return (sat, sut), 0
    return durum, -1


def q_degerleri(durum):
    sonuc = {}
    for ok, yon in YONLER.items():
        yeni, odul = adim(durum, yon)
        sonuc[ok] = odul + INDIRIM * deger[yeni]
    return sonuc


deger = np.zeros((BOYUT, BOYUT))
while True:
    yeni_deger = np.empty_like(deger)
    for durum in np.ndindex(BOYUT, BOYUT):
        yeni_deger[durum] = max(q_degerleri(durum).values())
    fark = np.sum(np.abs(yeni_deger - deger))
    deger = yeni_deger
    if fark < ESIK:
        break

print("Optimal değerler")
print(np.around(deger, 1))
print("Optimal politika")
for i in range(BOYUT):
    for j in range(BOYUT):
        q = q_degerleri((i, j))
        print("".join(ok for ok in q if q[ok] > max(q.values()) - 1e-3).ljust(5), end="")
    print()
