from bisect import bisect_right

input()
tops: list[int] = []
for number in map(int, input().split()):
    pile = bisect_right(tops, number)
    tops[pile : pile + 1] = [number]
print(len(tops))
