from pathlib import Path

import pandas as pd

DISCOUNT = 0.9
mdp = pd.read_csv(Path(__file__).parent / "forest.csv")
ages = mdp["age"].unique()


def q_table(ltv):
    future = mdp["next_age"].map(ltv)
    scored = mdp.assign(contribution=mdp["prob"] * (mdp["revenue"] + DISCOUNT * future))
    return scored.groupby(["age", "decision"])["contribution"].mean().unstack().loc[ages]


ltv = pd.Series(0.0, index=ages)
for n in range(1, 400):
    new_ltv = q_table(ltv).max(axis=1)
    done = (new_ltv - ltv).abs().max() < 1e-6
    ltv = new_ltv
    if done:
        break

report = pd.DataFrame({
    "value": ltv.round(3),
    "decision": q_table(ltv).idxmax(axis=1),
})
print(report)
print()
print("iterations:", n)
