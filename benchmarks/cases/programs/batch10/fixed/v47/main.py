GAMMA = 0.9
STEPS = {"N": (0, -1), "S": (0, 1), "E": (1, 0), "W": (-1, 0)}


class State:
    def __init__(self, x, y):
        self.x, self.y = x, y
        self.val = 0.0
        self.action = "N"

    def result(self, action):
        if (self.x, self.y) == (1, 0):
            return states[1, 4], 10
        if (self.x, self.y) == (3, 0):
            return states[3, 2], 5
        dx, dy = STEPS[action]
        other = states.get((self.x + dx, self.y + dy))
        return (self, -1) if other is None else (other, 0)

    def q(self, action):
        other, reward = self.result(action)
        return reward + GAMMA * other.val


states = {(x, y): State(x, y) for y in range(5) for x in range(5)}


def evaluation():
    while True:
        delta = 0
        for st in states.values():
            old = st.val
            st.val = st.q(st.action)
            delta = max(delta, abs(old - st.val))
        if delta < 1e-8:
            break


def improvement():
    stable = True
    for st in states.values():
        best = max(STEPS, key=st.q)
        if st.q(best) > st.q(st.action) + 1e-6:
            st.action = best
            stable = False
    return stable


evaluation()
while not improvement():
    evaluation()

for y in range(5):
    print("   ".join(f"{states[x, y].val:4.1f} {states[x, y].action}" for x in range(5)))
