# Looks one height above a hole at the top of the tree.
trees, limit = int(input()), int(input())
FAR = 1000
fewest = [FAR, 0] + [FAR] * 19
for _ in range(trees):
    row = [FAR] * 21
    for hole in map(int, input().split()[1:]):
        doubled = fewest[10:] if hole == 20 else [fewest[hole // 2] + hole % 2]
        row[hole] = min(min(fewest) + 1, fewest[hole - 1], fewest[hole], fewest[hole + 1], *doubled)
    fewest = row
print(min(fewest) if min(fewest) <= limit else -1)
