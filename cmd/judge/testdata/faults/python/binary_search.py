# input: 10
n = int(input())
low, high = 0, n
while low < high:  # FAULT still-running
    middle = (low + high) // 2
    if middle * middle <= n:
        low = middle
    else:
        high = middle - 1
print(low)
