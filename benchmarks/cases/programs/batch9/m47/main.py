import math

roads = {
    "A": {"B": 1, "C": 3},
    "B": {"C": 4, "D": 7},
    "C": {"D": 4, "E": 2},
    "D": {"F": 1},
    "E": {"D": 1, "F": 5},
    "F": {},
}
DEST = "F"

cost = {town: 0.0 for town in roads}
while True:
    relaxed = {town: min((length + cost[to] for to, length in out.items()), default=0.0)
               for town, out in roads.items()}
    if all(math.isclose(relaxed[t], cost[t]) for t in roads):
        break
    cost = relaxed

hop = {}
for town, out in roads.items():
    if town != DEST:
        hop[town] = min(out, key=lambda to: cost[to])

for town in roads:
    print(f"J({town}) = {cost[town]:g}   next: {hop.get(town, '-')}")

route = ["A"]
while route[-1] != DEST:
    route.append(hop[route[-1]])
print(" -> ".join(route))
