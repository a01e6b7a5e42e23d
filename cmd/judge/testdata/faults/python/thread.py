# input: 3
# input: 1 2
# input: 2 3
import sys
import threading


def main() -> None:
    n = int(input())
    graph = {}
    for _ in range(n - 1):
        u, v = map(int, input().split())
        graph.setdefault(u, []).append(v)

    def size(u: int) -> int:
        return 1 + sum(size(v) for v in graph[u])  # FAULT missing-key

    print(size(1))


sys.setrecursionlimit(10**6)
threading.stack_size(64 << 20)
threading.Thread(target=main).start()
