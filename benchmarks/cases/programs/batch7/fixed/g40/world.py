from config import CFG

CELLS = [(r, c) for r in range(CFG["n"]) for c in range(CFG["n"])]
KEYS = {"U": (-1, 0), "R": (0, 1), "D": (1, 0), "L": (0, -1), "S": (0, 0)}


def act(cell, key):
    dest = (cell[0] + KEYS[key][0], cell[1] + KEYS[key][1])
    if dest not in CELLS:
        return cell, CFG["r_edge"]
    if dest in CFG["forbidden"]:
        return dest, CFG["r_forbidden"]
    return dest, CFG["r_goal"] if dest == CFG["goal"] else 0


def draw(title, data, fmt):
    print("---", title, "---")
    for r in range(CFG["n"]):
        print("".join(fmt.format(data[r, c]) for c in range(CFG["n"])))
