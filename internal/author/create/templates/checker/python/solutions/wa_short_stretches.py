# A mistake that the tests must catch: it tries stretches of at most 8 numbers,
# which is enough only for the group small.
from itertools import accumulate


def main() -> None:
    n = int(input())
    values = [int(word) for word in input().split()]
    best, first, last = values[0], 0, 0
    for i in range(n):
        for j, total in enumerate(accumulate(values[i : i + 8]), i):
            if total > best:
                best, first, last = total, i, j
    print(first + 1, last + 1)


main()
