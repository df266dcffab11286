# Recurses once a plum, past Python's default limit.
seconds, moves = map(int, input().split())
falls = [int(input()) for _ in range(seconds)]
known: dict[tuple[int, int], int] = {}


def best(second: int, used: int) -> int:
    if second == seconds or used > moves:
        return 0
    if (second, used) not in known:
        ahead = max(best(second + 1, used), best(second + 1, used + 1))
        known[second, used] = ahead + (falls[second] == used % 2 + 1)
    return known[second, used]


print(max(best(0, 0), best(0, 1)))
