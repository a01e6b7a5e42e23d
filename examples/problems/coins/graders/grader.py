"""Reads a verdict and the wasted coins for each test, and prints the group's result."""
import sys

points = int(sys.argv[1])
results = [line.split() for line in sys.stdin]
failures = [verdict for verdict, _ in results if verdict != "AC"]
if failures:
    print(failures[0], 0)
else:
    print("AC", points // (1 + max(float(wasted) for _, wasted in results)))
