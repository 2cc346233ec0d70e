def show(vtable, policy, rounds):
    print("Policy iteration:", rounds, "rounds")
    print(vtable.reshape(4, 4).round(3))
    for r in range(4):
        print(" ".join("." if a is None else "LDRU"[a] for a in policy[4 * r:4 * r + 4]))
