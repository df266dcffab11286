# The best catch for each number of moves, one row at a time.
seconds, moves = map(int, input().split())
caught = [0] * (moves + 1)
for _ in range(seconds):
    tree = int(input())
    caught = [
        max(caught[max(used - 1, 0) : used + 1]) + (used % 2 + 1 == tree)
        for used in range(moves + 1)
    ]
print(max(caught))
