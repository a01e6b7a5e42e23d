"""Exits with 0 if stdin is a valid input, and otherwise says why it is not."""

import re
import sys

match = re.fullmatch(r"([1-9]\d*)\n(-?\d+(?: -?\d+)*)\n", sys.stdin.read(), re.ASCII)
if not match:
    sys.exit("expected n on line 1 and integers on line 2, with single spaces")
n, values = int(match[1]), [int(word) for word in match[2].split()]
if not 1 <= n <= 1000:
    sys.exit(f"line 1: n must be from 1 to 1000, not {n}")
if len(values) != n:
    sys.exit(f"line 2: expected {n} integers, found {len(values)}")
if max(map(abs, values)) > 10**6:
    sys.exit("line 2: an integer is outside -1000000 to 1000000")
