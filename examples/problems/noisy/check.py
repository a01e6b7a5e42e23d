"""A multi-pass checker in the ICPC protocol: check.py INPUT ANSWER FEEDBACK_DIR < OUTPUT.

It is run after each pass, and INPUT is that pass's. Only FEEDBACK_DIR lasts between passes.
"""

import re
import sys
from pathlib import Path
from typing import NoReturn

ACCEPT, REJECT = 42, 43
feedback = Path(sys.argv[3])


def reject(message: str) -> NoReturn:
    (feedback / "judgemessage.txt").write_text(message)
    sys.exit(REJECT)


task, given = Path(sys.argv[1]).read_text().split()
output = sys.stdin.buffer.read().strip()
if task == "send":
    if not re.fullmatch(rb"[01]{1,24}", output):
        reject("the message is not 1 to 24 bits")
    bits = list(output.decode())
    at = int(given) % len(bits)
    bits[at] = "1" if bits[at] == "0" else "0"
    (feedback / ".sent").write_text(given)
    (feedback / "nextpass.in").write_text(f"receive {''.join(bits)}\n")
else:
    sent = (feedback / ".sent").read_text()
    if output != sent.encode():
        reject(f"{sent} was sent, and something else was received")
sys.exit(ACCEPT)
