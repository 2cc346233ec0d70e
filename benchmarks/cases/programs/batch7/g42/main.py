# Homework 6, Question 3
# Policy iteration in the 4x3 world. Squares are (column, row), starting from (1, 1)
# at the bottom left like in the book.

LIVING_REWARD = -0.04
OBSTACLE = (2, 2)
END_SQUARES = {(4, 3): 1.0, (4, 2): -1.0}
EVALUATION_SWEEPS = 300

LEFT_OF = {"Up": "Left", "Left": "Down", "Down": "Right", "Right": "Up"}
RIGHT_OF = {"Up": "Right", "Right": "Down", "Down": "Left", "Left": "Up"}


def make_squares():
    squares = []
    for row in [1, 2, 3]:
        for column in [1, 2, 3, 4]:
            if (column, row) != OBSTACLE:
                squares.append((column, row))
    return squares


SQUARES = make_squares()
OPEN_SQUARES = [square for square in SQUARES if square not in END_SQUARES]


def result_of(square, direction):
    column, row = square
    if direction == "Up":
        row = row + 1
    elif direction == "Down":
        row = row - 1
    elif direction == "Left":
        column = column - 1
    elif direction == "Right":
        column = column + 1
    if (column, row) in SQUARES:
        return (column, row)
    return square


def expected_utility(square, direction, utilities):
    intended = utilities[result_of(square, direction)]
    slip_one = utilities[result_of(square, LEFT_OF[direction])]
    slip_two = utilities[result_of(square, RIGHT_OF[direction])]
    return 0.8 * intended + 0.1 * slip_one + 0.1 * slip_two


def evaluate_policy(policy, utilities):
    for sweep in range(EVALUATION_SWEEPS):
        for square in OPEN_SQUARES:
            utilities[square] = LIVING_REWARD + expected_utility(square, policy[square], utilities)


def improve_policy(policy, utilities):
    number_changed = 0
    for square in OPEN_SQUARES:
        candidates = []
        for direction in LEFT_OF:
            candidates.append((expected_utility(square, direction, utilities), direction))
        best_utility, best_direction = max(candidates)
        current_utility = expected_utility(square, policy[square], utilities)
        if best_utility < current_utility:
            policy[square] = best_direction
            number_changed = number_changed + 1
    return number_changed


def print_answer(policy, utilities):
    for row in [3, 2, 1]:
        pieces = []
        for column in [1, 2, 3, 4]:
            square = (column, row)
            if square == OBSTACLE:
                pieces.append("XXXXXX".ljust(14))
            else:
                pieces.append("{:+.3f} {}".format(utilities[square], policy.get(square, "end")).ljust(14))
        print("row", row, " ", "".join(pieces))


def main():
    utilities = {}
    for square in SQUARES:
        utilities[square] = END_SQUARES.get(square, 0.0)
    policy = {}
    for square in OPEN_SQUARES:
        policy[square] = "Up"

    round_number = 0
    while True:
        round_number = round_number + 1
        evaluate_policy(policy, utilities)
        number_changed = improve_policy(policy, utilities)
        print("Round", round_number, "-", number_changed, "actions changed")
        if number_changed == 0:
            break

    print()
    print_answer(policy, utilities)


main()
