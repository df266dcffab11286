degrees = float(input())
print((degrees - 32) * 5 // 9)
