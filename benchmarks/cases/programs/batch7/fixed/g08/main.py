import numpy as np
from itertools import product

H, W = 7, 10
veter = [0, 0, 0, 1, 1, 1, 2, 2, 1, 0]
start, finish = (3, 0), (3, 7)
hody = {'U': (-1, 0), 'D': (1, 0), 'L': (0, -1), 'R': (0, 1)}


def shag(y, x, h):
    # один шаг с учётом ветра
    dy, dx = hody[h]
    nx = min(W - 1, max(0, x + dx))
    ny = min(H - 1, max(0, y + dy - veter[x]))
    return ny, nx


cena = np.zeros((H, W))
for it in range(300):
    bylo = cena.copy()
    for y, x in product(range(H), range(W)):
        if (y, x) != finish:
            cena[y, x] = -1 + max(bylo[shag(y, x, h)] for h in hody)
    if np.array_equal(bylo, cena):
        break

print('Итераций:', it + 1)
for stroka in cena:
    print('\t'.join(str(int(c)) for c in stroka))

# оптимальный путь
p, put = start, ''
while p != finish and len(put) < 40:
    h = max(hody, key=lambda h: cena[shag(*p, h)])
    put += h
    p = shag(*p, h)
print('Путь:', put, '| длина', len(put))
