"""Prints a small input for the seed in its first argument."""
import random
import sys

random.seed(int(sys.argv[1]))
n: int = random.randint(1, 6)
print(n, random.randint(1, 5))
print(*(random.randint(-9, 9) for _ in range(n)))
