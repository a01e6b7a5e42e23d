"""An interactor in the ICPC protocol: interact.py INPUT ANSWER FEEDBACK_DIR.

Its stdin and stdout are joined to the contestant's program. The exit code is the verdict.
"""

import re
import sys
from pathlib import Path
from typing import NoReturn

ACCEPT, REJECT = 42, 43
feedback = Path(sys.argv[3])


def finish(code: int, message: str) -> NoReturn:
    (feedback / "judgemessage.txt").write_text(message)
    sys.exit(code)


n, chosen = map(int, Path(sys.argv[1]).read_text().split())
print(n, flush=True)
for guesses in range(1, 21):
    # The program may send any bytes, or end early. Neither may crash the interactor.
    line = sys.stdin.buffer.readline(100)
    if not line:
        finish(REJECT, "the program ended before it found the number")
    if not re.fullmatch(rb"\s*\d+\s*", line) or not 1 <= int(line) <= n:
        finish(REJECT, f"guess {guesses} is not an integer from 1 to {n}")
    if int(line) == chosen:
        print("correct", flush=True)
        if guesses > 10:
            (feedback / "score_multiplier.txt").write_text("0.5")
        finish(ACCEPT, f"found with guess {guesses}")
    print("higher" if chosen > int(line) else "lower", flush=True)
finish(REJECT, "not found in 20 guesses")
