from pathlib import Path

import pandas as pd

DISCOUNT = 0.9

mdp = pd.read_csv(Path(__file__).with_name("forest.csv"))
stages = list(mdp["state"].unique())


def action_values(value):
    weighted = mdp["prob"] * (mdp["reward"] + DISCOUNT * mdp["next"].map(value))
    return (
        mdp.assign(weighted=weighted)
        .groupby(["state", "action"])["weighted"]
        .mean()
        .unstack()
        .loc[stages]
    )


value = pd.Series(0.0, index=stages)
for year in range(1000):
    q = action_values(value)
    best = q.max(axis=1)
    shift = (best - value).abs().max()
    value = best
    if shift < 1e-6:
        break

summary = pd.DataFrame({"value": value.round(3), "decision": q.idxmax(axis=1)})
print(summary.to_string())
print(f"({year + 1} iterations)")
