from solution import balanced

print("yes" if balanced(input()) else "no")
