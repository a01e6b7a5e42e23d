# The brute force tries every stretch. Keep it plainly right, however slow, and
# share no idea with the reference: the checker compares the two.
from itertools import accumulate


def main() -> None:
    n = int(input())
    values = [int(word) for word in input().split()]
    best, first, last = values[0], 0, 0
    for i in range(n):
        for j, total in enumerate(accumulate(values[i:]), i):
            if total > best:
                best, first, last = total, i, j
    print(first + 1, last + 1)


main()
