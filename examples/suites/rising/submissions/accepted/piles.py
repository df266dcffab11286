from bisect import bisect_left

input()
tops: list[int] = []
for number in map(int, input().split()):
    pile = bisect_left(tops, number)
    tops[pile : pile + 1] = [number]
print(len(tops))
