# Problema del apostador - Tarea 4
META = 100
P_CARA = 0.4
TOLERANCIA = 1e-10

valor = [0.0] * (META + 1)
apuesta_optima = [0] * (META + 1)


def ganancia_esperada(capital, apuesta):
    gana = capital + apuesta
    pierde = capital - apuesta
    premio = 1 if gana == META else 0
    return P_CARA * (premio + valor[gana]) + (1 - P_CARA) * valor[pierde]


barridos = 0
while True:
    cambio = 0
    for capital in range(1, META):
        tope = min(capital, META - capital)
        mejor = ganancia_esperada(capital, 1)
        apuesta_optima[capital] = 1
        for apuesta in range(2, tope):
            g = ganancia_esperada(capital, apuesta)
            if g > mejor + 1e-9:
                mejor = g
                apuesta_optima[capital] = apuesta
        cambio = max(cambio, abs(mejor - valor[capital]))
        valor[capital] = mejor
    barridos += 1
    if cambio < TOLERANCIA:
        break

print("Convergió en %d barridos" % barridos)
print("capital  probabilidad  apuesta")
for capital in range(5, META, 5):
    print("%5d %13.4f %8d" % (capital, valor[capital], apuesta_optima[capital]))
