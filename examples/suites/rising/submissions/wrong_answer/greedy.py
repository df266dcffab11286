input()
length = last = 0
for number in map(int, input().split()):
    if number > last:
        length, last = length + 1, number
print(length)
