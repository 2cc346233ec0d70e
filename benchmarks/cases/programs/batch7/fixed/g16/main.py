# Projeto final: estoque de uma loja de bicicletas
# Cada semana: encomendo (chega na hora), vendo o que der, o resto fica guardado.
import numpy as np
from scipy.stats import binom

CAPACIDADE = 6
PRECO, CUSTO, FRETE, ARMAZEM = 8.0, 4.0, 3.0, 0.5
DESCONTO = 0.95
demanda = binom(4, 0.5).pmf(np.arange(5))


def retorno(estoque, pedido, lucro):
    total = estoque + pedido
    soma = -CUSTO * pedido - (FRETE if pedido else 0) - ARMAZEM * total
    for d, prob in enumerate(demanda):
        vendas = min(d, total)
        sobra = total - vendas
        soma += prob * (PRECO * vendas + DESCONTO * lucro[sobra])
    return soma


def opcoes(estoque, lucro):
    return [retorno(estoque, p, lucro) for p in range(CAPACIDADE - estoque + 1)]


lucro = np.zeros(CAPACIDADE + 1)
erro = np.inf
while erro > 1e-6:
    novo = np.array([max(opcoes(e, lucro)) for e in range(CAPACIDADE + 1)])
    erro = np.abs(novo - lucro).max()
    lucro = novo

for e in range(CAPACIDADE + 1):
    print(f"estoque {e}: valor R$ {lucro[e]:.2f}, encomendar {np.argmax(opcoes(e, lucro))}")
