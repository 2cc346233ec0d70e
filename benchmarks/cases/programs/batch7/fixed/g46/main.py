TARGET = 100


def bet_value(cash, bet, prob, heads, tails):
    up = 1.0 if cash + bet == TARGET else prob[cash + bet]
    return heads * up + tails * prob[cash - bet]


def assess(strategy, prob, heads, tails):
    while True:
        jump = 0.0
        for cash, bet in strategy.items():
            x = bet_value(cash, bet, prob, heads, tails)
            jump = max(jump, abs(x - prob[cash]))
            prob[cash] = x
        if jump < 1e-11:
            return


def optimise(heads, tails):
    strategy = {cash: min(cash, TARGET - cash, 10) for cash in range(1, TARGET)}
    prob = dict.fromkeys(range(TARGET + 1), 0.0)
    edits = 1
    while edits:
        assess(strategy, prob, heads, tails)
        edits = 0
        for cash in strategy:
            record = prob[cash]
            for bet in range(1, min(cash, TARGET - cash) + 1):
                x = bet_value(cash, bet, prob, heads, tails)
                if x > record + 1e-9:
                    record, strategy[cash] = x, bet
                    edits += 1
    return prob, strategy


p = 0.4
q = 1 - p
prob, strategy = optimise(p, q)

for cash in (1, 5, 10, 20, 25, 30, 40, 50, 60, 70, 75, 80, 90, 99):
    print(f"${cash:<3} P(win)={prob[cash]:.4f} bet={strategy[cash]:<3}", "#" * int(30 * prob[cash]))
