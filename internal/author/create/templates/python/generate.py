# The generator prints one input. Its arguments come from problem.toml:
# SEED MIN_N MAX_N MIN_VALUE MAX_VALUE. The same arguments must give the same
# input, so draw only from the seed, never from the clock.
import random
import sys


def main() -> None:
    seed, min_n, max_n, min_value, max_value = map(int, sys.argv[1:])
    rng = random.Random(seed)

    n = rng.randint(min_n, max_n)
    print(n)
    print(*(rng.randint(min_value, max_value) for _ in range(n)))


main()
