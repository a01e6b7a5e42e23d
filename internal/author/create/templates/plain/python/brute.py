# The brute force tries every stretch. Keep it plainly right, however slow, and
# share no idea with the reference: the judge compares the two.
from itertools import accumulate


def main() -> None:
    n = int(input())
    values = [int(word) for word in input().split()]
    print(max(max(accumulate(values[first:])) for first in range(n)))


main()
