# 2x2 example from lecture 4
# s1 s2
# s3 s4
y = 0.9
v1 = 0
v2 = 0
v3 = 0
v4 = 0
names = ["up", "right", "down", "left", "stay"]

k = 0
while True:
    q1 = [-1 + y * v1, -1 + y * v2, 0 + y * v3, -1 + y * v1, 0 + y * v1]
    q2 = [-1 + y * v2, -1 + y * v2, 1 + y * v4, 0 + y * v1, -1 + y * v2]
    q3 = [0 + y * v1, 1 + y * v4, -1 + y * v3, -1 + y * v3, 0 + y * v3]
    q4 = [-1 + y * v2, -1 + y * v4, -1 + y * v4, 0 + y * v3, 1 + y * v4]
    error = abs(max(q1) - v1) + abs(max(q2) - v2) + abs(max(q3) - v3) + abs(max(q4) - v4)
    v1 = max(q1)
    v2 = max(q2)
    v3 = max(q3)
    v4 = max(q4)
    k = k + 1
    if error < 0.00001:
        break

print("finished at k =", k)
print("s1:", round(v1, 2), names[q1.index(v1)])
print("s2:", round(v2, 2), names[q2.index(v2)])
print("s3:", round(v3, 2), names[q3.index(v3)])
print("s4:", round(v4, 2), names[q4.index(v4)])
