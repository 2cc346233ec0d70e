# policy evaluation, states numbered 0..15 like in the book

def up(s):
    if s < 4:
        return s
    return s - 4

def down(s):
    if s > 11:
        return s
    return s + 4

def left(s):
    if s == 0:
        return s
    return s - 1

def right(s):
    if s % 4 == 3:
        return s
    return s + 1

est = [0.0] * 16
reward = -1
biggest = 100
count = 0

while biggest > 0.00001:
    biggest = 0
    for s in range(1, 15):
        temp = est[s]
        est[s] = reward + (est[up(s)] + est[down(s)] + est[left(s)] + est[right(s)]) / 4
        if abs(temp - est[s]) > biggest:
            biggest = abs(temp - est[s])
    count = count + 1

print("sweeps:", count)
for s in range(16):
    print("v(" + str(s) + ") =", round(est[s], 2))
