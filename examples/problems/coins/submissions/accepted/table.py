n = int(input())
best: list[list[int]] = [[]]
for amount in range(1, n + 1):
    best.append(min((best[amount - coin] + [coin] for coin in (1, 3, 4) if coin <= amount), key=len))
print(*best[n])
