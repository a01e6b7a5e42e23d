"""Tries every stretch."""
n, m = map(int, input().split())
a: list[int] = list(map(int, input().split()))
print(sum(sum(a[i:j]) % m == 0 for i in range(n) for j in range(i + 1, n + 1)))
