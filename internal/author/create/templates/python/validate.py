# The validator reads one input and exits with 0 if it is valid. Otherwise it says
# on stderr which line breaks which rule. Be strict about spacing too: contestants
# rely on it, and `judge add` fixes stray blanks by itself.
import re
import sys
from typing import NoReturn


class Reader:
    def __init__(self) -> None:
        self.line_number = 0

    def fail(self, rule: str) -> NoReturn:
        sys.exit(f"line {self.line_number}: {rule}")

    def line(self) -> str:
        self.line_number += 1
        line = sys.stdin.buffer.readline().decode(errors="replace")
        if not line:
            self.fail("the input ends too early")
        if not line.endswith("\n"):
            self.fail("the line has no newline at its end")
        return line[:-1]

    def numbers(self, name: str, count: int, low: int, high: int) -> list[int]:
        """Read a line of count numbers from low to high, with single spaces between."""
        line = self.line()
        words = line.split(" ") if line else []
        for word in words:
            if not word:
                self.fail("there is a stray space")
            if not re.fullmatch("0|-?[1-9][0-9]{0,30}", word) or not low <= int(word) <= high:
                self.fail(f"{name} must be from {low} to {high}, not {word[:30]}")
        if len(words) != count:
            self.fail(f"expected {count} number(s), found {len(words)}")
        return [int(word) for word in words]

    def end(self) -> None:
        self.line_number += 1
        if sys.stdin.buffer.read(1):
            self.fail("expected the end of the input")


def main() -> None:
    # The rules of your problem go here.
    read = Reader()
    (n,) = read.numbers("N", 1, 1, 1000)
    read.numbers("a number", n, -(10**9), 10**9)
    read.end()


main()
