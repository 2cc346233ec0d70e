from typing import NamedTuple


class Branch(NamedTuple):
    prob: float
    to: str
    cash: float


STAGES = ["young", "middle", "old"]
forest = {
    "young": {"wait": [Branch(0.1, "young", 0), Branch(0.9, "middle", 0)], "cut": [Branch(1, "young", 0)]},
    "middle": {"wait": [Branch(0.1, "young", 0), Branch(0.9, "old", 0)], "cut": [Branch(1, "young", 1)]},
    "old": {"wait": [Branch(0.1, "young", 4), Branch(0.9, "old", 4)], "cut": [Branch(1, "young", 2)]},
}


def candidates(stage, est, gamma=0.9, found=[]):
    for action, branches in forest[stage].items():
        found.append((sum(b.prob * (b.cash + gamma * est[b.to]) for b in branches), action))
    return found


est = {s: 0.0 for s in STAGES}
for year in range(250):
    picks = {s: max(candidates(s, est)) for s in STAGES}
    est = {s: picks[s][0] for s in STAGES}

for s, (money, action) in picks.items():
    print(s, round(money, 3), action)
