# input: 3
# input: 4 5 6
n = int(input())
a = list(map(int, input().split()))
prefix = [0] * n
for i in range(n):
    prefix[i + 1] = prefix[i] + a[i]  # FAULT index-out-of-range
print(prefix[-1])
