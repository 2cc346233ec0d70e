rows = 4
cols = 12
score = []
way = []
for i in range(rows):
    score.append([0] * cols)
    way.append(["?"] * cols)

for loop in range(1, 500):
    changed = 0
    for i in range(rows):
        for j in range(cols):
            if i == 3 and j == 11:
                way[i][j] = "G"
                continue
            highest = 0
            for m in ["U", "R", "D", "L"]:
                a = i
                b = j
                if m == "U" and i > 0:
                    a = i - 1
                if m == "D" and i < rows - 1:
                    a = i + 1
                if m == "L" and j > 0:
                    b = j - 1
                if m == "R" and j < cols - 1:
                    b = j + 1
                reward = -1
                if a == 3 and b >= 1 and b <= 10:
                    reward = -100
                    a = 3
                    b = 0
                x = reward + score[a][b]
                if x > highest:
                    highest = x
                    way[i][j] = m
            if highest != score[i][j]:
                changed = changed + 1
            score[i][j] = highest
    if changed == 0:
        break

print("number of loops = " + str(loop))
for i in range(rows):
    print(score[i])
for i in range(rows):
    print("".join(way[i]))
print("value of start is", score[3][0])
