import pandas as pd

rows = [
    ("Facebook", "Facebook", "Facebook", 1.0, -1),
    ("Facebook", "Quit", "Class 1", 1.0, 0),
    ("Class 1", "Facebook", "Facebook", 1.0, -1),
    ("Class 1", "Study", "Class 2", 1.0, -2),
    ("Class 2", "Sleep", "Asleep", 1.0, 0),
    ("Class 2", "Study", "Class 3", 1.0, -2),
    ("Class 3", "Study", "Asleep", 1.0, 10),
    ("Class 3", "Pub", "Class 1", 0.2, 1),
    ("Class 3", "Pub", "Class 2", 0.4, 1),
    ("Class 3", "Pub", "Class 3", 0.4, 1),
]
mdp = pd.DataFrame(rows, columns=["state", "action", "next", "p", "r"])
names = ["Facebook", "Class 1", "Class 2", "Class 3", "Asleep"]
gamma = 1.0

value = pd.Series(0.0, index=names)
for sweep in range(200):
    mdp["term"] = mdp.p * (mdp.r + gamma * mdp["next"].map(value))
    q = mdp.groupby(["state", "action"])["term"].mean()
    new_value = q.groupby("state").max().reindex(names, fill_value=0.0)
    converged = (new_value - value).abs().max() < 1e-8
    value = new_value
    if converged:
        break

print("v*")
print(value.round(2).to_string())
print("q*")
print(q.round(2).to_string())
