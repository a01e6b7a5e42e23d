# input: 5000
from functools import lru_cache


@lru_cache(maxsize=None)
def ways(n: int) -> int:
    if n < 2:
        return 1
    return (ways(n - 1) + ways(n - 2)) % 10007  # FAULT stack-overflow


print(ways(int(input())))
