# two cells: s1 and s2 (s2 is the target)
rules = {
    "s1": {"left": ("s1", -1), "stay": ("s1", 0), "right": ("s2", 1)},
    "s2": {"left": ("s1", 0), "stay": ("s2", 1), "right": ("s2", -1)},
}
plan = {"s1": "left", "s2": "left"}
worth = {"s1": 0, "s2": 0}
y = 0.9

keep_going = True
while keep_going:
    print("My policy is", plan)

    for t in range(200):
        before = dict(worth)
        for cell in rules:
            to, pay = rules[cell][plan[cell]]
            worth[cell] = pay + y * before[to]
    print("  v(s1) = " + str(round(worth["s1"], 2)) + ", v(s2) = " + str(round(worth["s2"], 2)))

    keep_going = False
    for cell in rules:
        top = 0
        choice = plan[cell]
        for act in rules[cell]:
            to, pay = rules[cell][act]
            q = pay + y * worth[to]
            if q > top:
                top = q
                choice = act
        if choice != plan[cell]:
            plan[cell] = choice
            keep_going = True

print("Done!! The best policy is", plan)
