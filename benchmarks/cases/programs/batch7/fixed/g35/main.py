# value iteration for the 2 by 2 example
#   s1  s2
#   s3  s4
# order inside max: up, right, down, left, stay

g = 0.9
s1 = 0
s2 = 0
s3 = 0
s4 = 0
k = 0

while True:
    n1 = max(-1 + g*s1, -1 + g*s2, 0 + g*s3, -1 + g*s1, 0 + g*s1)
    n2 = max(-1 + g*s2, -1 + g*s2, 1 + g*s4, 0 + g*s1, -1 + g*s2)
    n3 = max(0 + g*s1, 1 + g*s4, -1 + g*s3, -1 + g*s3, 0 + g*s3)
    n4 = max(-1 + g*s2, -1 + g*s4, -1 + g*s4, 0 + g*s3, 1 + g*s4)

    change = abs(n1 - s1) + abs(n2 - s2) + abs(n3 - s3) + abs(n4 - s4)

    s1 = n1
    s2 = n2
    s3 = n3
    s4 = n4
    k = k + 1

    if k <= 3:
        print("k =", k, ":", round(s1, 2), round(s2, 2), round(s3, 2), round(s4, 2))
    if change < 0.0001 or k == 500:
        break

print("final answer after", k, "steps")
print("s1 =", round(s1, 2))
print("s2 =", round(s2, 2))
print("s3 =", round(s3, 2))
print("s4 =", round(s4, 2))
