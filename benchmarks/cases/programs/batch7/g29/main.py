# Tugas 3 - Cliff Walking dengan value iteration
peta = [
    "............",
    "............",
    "............",
    "SCCCCCCCCCCG",
]
arah = [(0, 1), (1, 0), (0, -1), (-1, 0)]
nilai = [[0 for _ in baris] for baris in peta]


def coba(b, k, db, dk):
    """nilai dari satu aksi"""
    nb, nk = b + db, k + dk
    try:
        petak = peta[nb][nk]
    except IndexError:
        # nabrak dinding, tetap di tempat
        nb, nk = b, k
        petak = peta[b][k]
    if petak == "C":
        return -100 + nilai[3][0]
    return -1 + nilai[nb][nk]


berubah = True
putaran = 0
while berubah:
    berubah = False
    putaran += 1
    for b, baris in enumerate(peta):
        for k, petak in enumerate(baris):
            if petak == "G":
                continue
            terbaik = max(coba(b, k, db, dk) for db, dk in arah)
            if terbaik != nilai[b][k]:
                nilai[b][k] = terbaik
                berubah = True

print("Selesai setelah", putaran, "putaran")
for b in range(4):
    print(" ".join("   C" if peta[b][k] == "C" else "%4d" % nilai[b][k] for k in range(12)))
print("Nilai di start:", nilai[3][0])
