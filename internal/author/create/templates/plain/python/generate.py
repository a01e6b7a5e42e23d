# Optional: a generator for inputs of a special shape. To use it, name it in
# problem.toml. The same seed must give the same input, so never draw from the
# clock. This example prints numbers whose signs alternate.
import random
import sys

rng = random.Random(int(sys.argv[1]))
n = 1000
print(n)
print(*((-1) ** i * rng.randint(1, 10**9) for i in range(n)))
