# Pays 10 as 4 4 1 1, which wastes a coin.
n = int(input())
print(*[4] * (n // 4), *([3] if n % 4 == 3 else [1] * (n % 4)))
