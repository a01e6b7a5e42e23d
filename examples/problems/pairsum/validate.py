"""Exits with 0 if stdin is a valid input, and otherwise says why it is not."""

import re
import sys

match = re.fullmatch(r"([1-9]\d*) ([1-9]\d*)\n(\d+(?: \d+)*)\n", sys.stdin.read(), re.ASCII)
if not match:
    sys.exit("expected n and s on line 1 and integers on line 2, with single spaces")
n, s, values = int(match[1]), int(match[2]), [int(word) for word in match[3].split()]
if not (2 <= n <= 1000 and 2 <= s <= 2000):
    sys.exit("line 1: n must be from 2 to 1000, and s from 2 to 2000")
if len(values) != n:
    sys.exit(f"line 2: expected {n} integers, found {len(values)}")
if not all(1 <= value <= 1000 for value in values):
    sys.exit("line 2: an integer is outside 1 to 1000")
