# input: 2
# input: 1 2
import sys

numbers = lambda: map(int, sys.stdin.readline().split())


def number() -> int:
    return int(sys.stdin.readline())


n = number()
total = sum(numbers())
queries = number()  # FAULT end-of-input
print(total * queries)
