"""Exits with 0 if stdin is a valid test: n, then the chosen integer."""

import re
import sys

match = re.fullmatch(r"([1-9]\d*) ([1-9]\d*)\n", sys.stdin.read(), re.ASCII)
if not match:
    sys.exit("line 1: expected n and the chosen integer, and nothing else")
if not 1 <= int(match[2]) <= int(match[1]) <= 1000:
    sys.exit("line 1: n must be at most 1000, and the chosen integer from 1 to n")
