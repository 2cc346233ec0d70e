# Assignment 2, forest problem
g = 0.9
p_fire = 0.1

vals = [0, 0, 0]
decision = ["", "", ""]
i = 0

while True:
    i += 1
    young, middle, old = vals

    wait0 = 0 + g * (p_fire * young + (1 - p_fire) * middle)
    cut0 = 0 + g * young

    wait1 = 0 + g * (p_fire * young + (1 - p_fire) * middle)
    cut1 = 1 + g * young

    wait2 = 4 + g * (p_fire * young + (1 - p_fire) * old)
    cut2 = 2 + g * young

    vals = [max(wait0, cut0), max(wait1, cut1), max(wait2, cut2)]
    decision[0] = "wait" if wait0 >= cut0 else "cut"
    decision[1] = "wait" if wait1 >= cut1 else "cut"
    decision[2] = "wait" if wait2 >= cut2 else "cut"

    difference = min(abs(vals[0] - young), abs(vals[1] - middle), abs(vals[2] - old))
    if difference < 0.000001:
        break

print("iterations:", i)
print("young forest:", round(vals[0], 3), decision[0])
print("middle forest:", round(vals[1], 3), decision[1])
print("old forest:", round(vals[2], 3), decision[2])
