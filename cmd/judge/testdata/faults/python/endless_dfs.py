# input: 2
import sys

sys.setrecursionlimit(10**9)
graph = [[1], [0]]


def depth(u: int) -> int:
    best = 0
    for v in graph[u]:
        best = max(best, depth(v) + 1)  # FAULT stack-overflow
    return best


print(depth(int(input()) - 1))
