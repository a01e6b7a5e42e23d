"""A checker in the testlib protocol: check.py INPUT OUTPUT ANSWER.

The exit code is the verdict, and stderr is the message.
"""

import re
import sys
from pathlib import Path
from typing import NoReturn

OK, WRONG, FAIL = 0, 1, 3


def finish(code: int, message: str) -> NoReturn:
    print(message, file=sys.stderr)
    sys.exit(code)


def words(path: str) -> list[str]:
    # An output may hold any bytes, and none of them may crash the checker.
    return Path(path).read_text(encoding="ascii", errors="replace").split()


def has_pair(path: str, code_if_bad: int) -> bool:
    """Reads the output or the answer. Checking both alike catches a bad answer."""
    said = words(path)
    if said == ["NONE"]:
        return False
    if len(said) != 2 or not all(re.fullmatch(r"[0-9]{1,9}", word) for word in said):
        finish(code_if_bad, "expected two positions, or NONE")
    i, j = map(int, said)
    if i == j or not (1 <= i <= n and 1 <= j <= n):
        finish(code_if_bad, f"{i} and {j} are not two different positions from 1 to {n}")
    if values[i - 1] + values[j - 1] != s:
        finish(code_if_bad, f"{values[i - 1]} + {values[j - 1]} is not {s}")
    return True


n, s, *values = map(int, words(sys.argv[1]))
exists, found = has_pair(sys.argv[3], FAIL), has_pair(sys.argv[2], WRONG)
if found and not exists:
    finish(FAIL, "the output has a right pair, but the answer says NONE")
if exists and not found:
    finish(WRONG, "there is a pair")
finish(OK, "right")
