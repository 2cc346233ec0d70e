import world
from config import CFG


def evaluate(rule):
    table = {cell: 0.0 for cell in world.CELLS}
    moved = float("inf")
    while moved > CFG["theta"]:
        moved = 0.0
        for cell in world.CELLS:
            dest, pay = world.act(cell, rule[cell])
            fresh = pay + CFG["gamma"] * table[dest]
            moved = max(moved, abs(fresh - table[cell]))
            table[cell] = fresh
    return table


def improve(table):
    rule = {}
    for cell in world.CELLS:
        scored = {}
        for key in world.KEYS:
            dest, pay = world.act(cell, key)
            scored[key] = round(pay + CFG["gamma"] * table[dest], 4)
        rule[cell] = max(scored, key=scored.get)
    return rule


rule = {cell: "S" for cell in world.CELLS}
for epoch in range(CFG["max_epochs"]):
    table = evaluate(rule)
    proposal = improve(table)
    if proposal == rule:
        break
    rule = proposal

print("epochs used:", epoch + 1)
world.draw("state values", table, "{:7.2f}")
world.draw("policy (S = stay)", rule, "{:>7}")
