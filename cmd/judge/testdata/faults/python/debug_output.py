# input: 20000
import sys
from collections import deque

queue = deque(range(int(input())))
while True:
    print("queue has", len(queue), file=sys.stderr, end=" ")
    try:
        first = queue[0]
    except IndexError:
        first = queue.popleft()  # FAULT empty-container
    queue.popleft()
