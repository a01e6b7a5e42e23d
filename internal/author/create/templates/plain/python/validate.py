# Optional: a validator for a rule that input.spec cannot state. To use it, name
# it in problem.toml. It gets only inputs that the spec accepts, and exits with 0
# if they are valid. This example refuses three equal neighbours.
import sys

input()
values = [int(word) for word in input().split()]
if any(a == b == c for a, b, c in zip(values, values[1:], values[2:])):
    sys.exit("line 2: three neighbours are equal")
