# The checker gets three paths: the input, the output and the answer. It exits
# with 0 for AC, 1 for WA and 3 if the answer is at fault, and says why on stderr.
# The output may hold anything, so check all of it.
import sys
from pathlib import Path
from typing import NoReturn

WRONG, FAULT = 1, 3


def end(code: int, message: str) -> NoReturn:
    print(message, file=sys.stderr)
    sys.exit(code)


def read_sum(path: str, values: list[int], code: int) -> int:
    """Returns the sum of the stretch in a file, or exits with code if it holds none."""
    try:
        first, last = map(int, Path(path).read_bytes().split())
    except ValueError:
        end(code, "expected two positions, and nothing else")
    if not 1 <= first <= last <= len(values):
        end(code, "the positions are not those of a stretch")
    return sum(values[first - 1 : last])


def main() -> None:
    values = [int(word) for word in Path(sys.argv[1]).read_text().split()[1:]]
    best = read_sum(sys.argv[3], values, FAULT)
    got = read_sum(sys.argv[2], values, WRONG)
    if got != best:
        end(WRONG if got < best else FAULT, f"the sum is {got}, and the answer's is {best}")


main()
