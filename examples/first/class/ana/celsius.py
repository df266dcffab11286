degrees = float(input("Fahrenheit: "))
print(f"That is {(degrees - 32) * 5 / 9:.1f} C")
