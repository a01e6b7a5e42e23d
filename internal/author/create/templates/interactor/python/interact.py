# The interactor gets the path of the input, and talks to the program on stdin and
# stdout. It exits with 0 for AC and 1 for WA, and says why on stderr. The program
# may send anything, or end at any time.
import sys
from pathlib import Path


def main() -> None:
    n, secret = map(int, Path(sys.argv[1]).read_text().split())
    words = (word for line in sys.stdin.buffer for word in line.split())
    print(n, flush=True)
    for _ in range(10):
        try:
            guess = int(next(words, b""))
        except ValueError:
            guess = 0
        if not 1 <= guess <= n:
            sys.exit("expected a guess from 1 to N")  # with exit code 1
        if guess == secret:
            print("correct", flush=True)
            if next(words, None):
                sys.exit("there is more after the correct guess")
            return
        print("higher" if secret > guess else "lower", flush=True)
    sys.exit("10 guesses did not find the secret")


main()
