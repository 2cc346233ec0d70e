# TP2 - Lac gelé (sans gym, je n'arrive pas à l'installer)
CARTE = "SFFF" "FHFH" "FFFH" "HFFG"
NOMS = ["left", "down", "right", "up"]
GAMMA = 0.99


def deplacer(case, direction):
    lig, col = divmod(case, 4)
    if direction == 0 and col > 0:
        col -= 1
    if direction == 1 and lig < 3:
        lig += 1
    if direction == 2 and col < 3:
        col += 1
    if direction == 3 and lig > 0:
        lig -= 1
    return 4 * lig + col


def issues(case, action):
    liste = []
    for ecart in range(-1, 2):
        arrivee = deplacer(case, (action + ecart) % 4)
        liste.append((1 / 3, arrivee, 1.0 if CARTE[arrivee] == "G" else 0.0))
    return liste


def qualite(case, action, valeurs):
    return sum(p * (r + GAMMA * valeurs[c]) for p, c, r in issues(case, action))


def iteration_valeur(seuil):
    valeurs = [0.0] * 16
    ecart_max = seuil + 1
    while ecart_max > seuil:
        ecart_max = 0
        for case in range(16):
            if CARTE[case] in "HG":
                continue
            ancienne = valeurs[case]
            valeurs[case] = max(qualite(case, a, valeurs) for a in range(4))
            ecart_max = max(ecart_max, abs(ancienne - valeurs[case]))
    return valeurs


valeurs = iteration_valeur(1e-8)
for case in range(16):
    if CARTE[case] in "HG":
        conseil = "-"
    else:
        conseil = NOMS[max(range(4), key=lambda a: qualite(case, a, valeurs))]
    print("état {:2d} ({}) : V = {:.4f} ; action = {}".format(case, CARTE[case], valeurs[case], conseil))
