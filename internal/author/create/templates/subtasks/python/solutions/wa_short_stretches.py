# A mistake that the tests must catch: it tries stretches of at most 8 numbers,
# which is enough only for the group small.
from itertools import accumulate


def main() -> None:
    n = int(input())
    values = [int(word) for word in input().split()]
    print(max(max(accumulate(values[first : first + 8])) for first in range(n)))


main()
