#!/usr/bin/env python3
"""Gives the programs in programs.json the ICPC protocol.

Input validator:  run [ARG...]
Output validator: run INPUT ANSWER FEEDBACK/ compare=FLAGS score=HOW max_score=N [ARG...]

HOW is "none" to reject a partly right output, "multiplier" to write score_multiplier.txt,
or the test's points, whose earned share goes into score.txt.
"""

from __future__ import annotations

import fcntl
import json
import math
import os
import re
import shutil
import subprocess
import sys
import tempfile
import threading
import time
from typing import Any

HERE = os.path.dirname(os.path.abspath(__file__))
ACCEPT, REJECT = 42, 43
NEXT_PASS = "nextpass.in"
NUMBER = rb"[-+]?(?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)?"
CRASH = r'^(Traceback \(most recent|Exception in thread "|Node\.js v|panic: |fatal error: )'


def read(path: str) -> bytes:
    with open(path, "rb") as file:
        return file.read()


def write(path: str, text: str) -> None:
    with open(path, "w", encoding="utf-8") as file:
        file.write(text + "\n")


def command(program: dict[str, Any], args: list[str]) -> list[str]:
    return [word.replace("{here}", HERE) for word in program["command"]] + args


def share(text: str | bytes, full: float) -> float:
    credit = float(text) / full
    if not 0 <= credit <= 1 + 1e-9:
        sys.exit(f"the score {float(text)} is not from 0 to {full}")
    return 1 if credit > 1 - 1e-9 else credit


def testlib_credit(code: int, said: str, full: float) -> float:
    for partial in re.findall(r"^partially correct \((\d+)\)", said, re.MULTILINE):
        if code in (int(partial) % 256, (int(partial) + 50) % 256):
            return share(partial, full or 100)
    points = re.search(r"^points (?:points_info=)?(\S+)", said, re.MULTILINE)
    if code == 7 and points:
        return share(points[1], full or 1)
    # Builds for ejudge and Contester have other codes, which count only with their message.
    if code == 0 or code == 0xAC and re.search(r"^ok( |$)", said, re.MULTILINE):
        return 1
    ruled = re.search(r"^(wrong answer|wrong output format|unexpected eof)( |$)", said, re.MULTILINE)
    if code in (5, 0xAA, 0xAB) and ruled or code in (1, 2, 4, 8) and (ruled or not re.search(CRASH, said, re.MULTILINE)):
        return 0
    sys.exit(f"exit code {code}: {said}")


def icpc_credit(code: int, said: str, feedback: str, full: float) -> float:
    if code == REJECT:
        return 0
    if code != ACCEPT or os.path.exists(feedback + NEXT_PASS):
        sys.exit(f"exit code {code}: {said}")
    for name, most in (("score.txt", full or 1), ("score_multiplier.txt", 1)):
        if full >= 0 and os.path.exists(feedback + name):  # below 0, scores do not count
            return share(read(feedback + name), most)
    return 1


def interact(words: list[str]) -> subprocess.CompletedProcess[bytes]:
    """Runs an interactor, and ends the submission's input if it closes its output and goes on.

    If it exits, the input stays open, or the submission could crash before the verdict is given.
    """
    try:
        # The interactor gets its own opening of the pipe, whose lock lasts until it closes that.
        own = os.open("/proc/self/fd/1", os.O_WRONLY)
        fcntl.flock(own, fcntl.LOCK_EX | fcntl.LOCK_NB)
    except OSError:
        return subprocess.run(words, stderr=subprocess.PIPE, check=False)
    child = subprocess.Popen(words, stdout=own, stderr=subprocess.PIPE)
    os.close(own)

    def follow_close() -> None:
        fcntl.flock(1, fcntl.LOCK_EX)
        time.sleep(0.1)
        if child.poll() is None:
            os.dup2(os.open(os.devnull, os.O_WRONLY), 1)

    threading.Thread(target=follow_close, daemon=True).start()
    said = child.communicate()[1]
    return subprocess.CompletedProcess(words, child.returncode, b"", said)


def judge(program: dict[str, Any], test: list[str], output: str, full: float, extra: list[str], kept: str) -> tuple[float, str]:
    """Runs a checker or an interactor, and returns the credit and the message.

    kept is the adapter's own feedback folder, which lasts from one pass to the next.
    """
    icpc = program["protocol"] == "icpc"
    feedback = tempfile.mkdtemp(dir=os.path.dirname(output)) + "/"
    if icpc and program.get("multi_pass"):
        feedback = os.path.join(kept, "program/")
        os.makedirs(feedback, exist_ok=True)
    args = [*test, feedback] if icpc else [test[0], output, test[1]]
    words = command(program, args + program.get("args", []) + extra)
    if program["role"] == "interactor":
        done = interact(words)
    else:
        with open(output, "rb") as stdin:
            done = subprocess.run(words, stdin=stdin, capture_output=True, check=False)
    said = (done.stderr or done.stdout or b"").decode(errors="replace").strip()
    full = full or program.get("max_score", 0)
    if not icpc:
        return testlib_credit(done.returncode, said, full), said
    for name in ("teammessage.txt", "judgemessage.txt"):
        if os.path.exists(feedback + name):
            said = read(feedback + name).decode(errors="replace").strip()
    if program.get("multi_pass") and os.path.exists(feedback + NEXT_PASS):
        if done.returncode != ACCEPT:
            sys.exit(f"{NEXT_PASS} with exit code {done.returncode}: {said}")
        os.replace(feedback + NEXT_PASS, os.path.join(kept, NEXT_PASS))
        return 1, said
    return icpc_credit(done.returncode, said, feedback, full), said


def two_runs(result: tuple[float, str], test: list[str], log: str, kept: str) -> tuple[tuple[float, str], list[str]]:
    """Follows a testlib interactor in Polygon's two runs: its first log is the second run's input.

    Returns the result so far, and the test for the checker, which has the first run's input.
    """
    first_input, first_result = os.path.join(kept, "first.in"), os.path.join(kept, "first.json")
    if os.path.exists(first_result):
        credit, message = json.loads(read(first_result))
        return min(result, (credit, message), key=lambda r: r[0]), [first_input, test[1]]
    if result[0] > 0:
        shutil.copyfile(test[0], first_input)
        write(first_result, json.dumps(result))
        os.replace(log, os.path.join(kept, NEXT_PASS))
    return result, test


def pieces(text: bytes, flags: list[str]) -> list[bytes]:
    if "case_sensitive" not in flags:
        text = text.lower()
    if "gaps" in flags:  # a line break counts as a space, and blanks before it as nothing
        return re.findall(rb"\s+|\S+", b" ".join(line.rstrip() for line in text.rstrip().split(b"\n")))
    if "lines" in flags:
        return [line.rstrip() for line in text.rstrip().split(b"\n")]
    return re.findall(rb"\s+|\S+", text) if "space_change_sensitive" in flags else text.split()


def near(want: bytes, got: bytes, flags: list[str]) -> bool:
    limits = {flag: float(flags[i + 1]) for i, flag in enumerate(flags) if flag.startswith("float_")}
    if not limits or not all(re.fullmatch(NUMBER, word) and math.isfinite(float(word)) for word in (want, got)):
        return False
    answer, both = float(want), limits.get("float_tolerance", 0)
    limit = max(limits.get("float_absolute_tolerance", both), limits.get("float_relative_tolerance", both) * abs(answer))
    # Rounding must not count against an error that equals the tolerance.
    return abs(float(got) - answer) <= limit + min(limit / 1000, 4 * sys.float_info.epsilon * max(abs(answer), limit))


def compare(answer: bytes, output: bytes, flags: list[str]) -> tuple[float, str]:
    want, got = pieces(answer, flags), pieces(output, flags)
    unit = "line" if "lines" in flags else "token"
    for i, (a, b) in enumerate(zip(want, got)):
        if a != b and not near(a, b, flags):
            return 0, f"{unit} {i + 1}: expected {a[:60]!r}, found {b[:60]!r}"
    if len(want) != len(got):
        return 0, f"expected {len(want)} {unit}s, found {len(got)}"
    return 1, ""


def validate_output(programs: list[dict[str, Any]], args: list[str], scratch: str) -> int:
    flags, score, full = (arg.split("=", 1)[1] for arg in args[3:6])
    output = os.path.join(scratch, "output")
    with open(output, "wb") as file:
        if not programs or programs[0]["role"] != "interactor":
            shutil.copyfileobj(sys.stdin.buffer, file)
    worst: tuple[float, str] = (1, "")
    test, kept = args[:2], args[2]
    for program in programs:
        if worst[0] > 0:
            worst = min(judge(program, test, output, float(full), args[6:], kept), worst, key=lambda r: r[0])
        if program.get("multi_pass") and program["protocol"] == "testlib":
            worst, test = two_runs(worst, test, output, kept)
        if os.path.exists(os.path.join(kept, NEXT_PASS)):
            write(os.path.join(kept, "judgemessage.txt"), worst[1])
            return ACCEPT
    if worst[0] > 0 and flags != "none":
        worst = min(worst, compare(read(args[1]), read(output), flags.split(",")), key=lambda r: r[0])
    credit, message = worst
    if message:
        write(os.path.join(args[2], "judgemessage.txt"), message)
    if credit == 0 or credit < 1 and score in ("none", "0"):
        return REJECT
    if score not in ("none", "multiplier"):
        write(os.path.join(args[2], "score.txt"), repr(credit * float(score)))
    elif credit < 1:
        write(os.path.join(args[2], "score_multiplier.txt"), repr(credit))
    return ACCEPT


def accepts_input(program: dict[str, Any], args: list[str], text: bytes) -> bool:
    if "groups" in program:
        args = program["groups"].get(args[1] if args else "") or []
    code = subprocess.run(command(program, args), input=text, check=False).returncode
    return code == ACCEPT or code == 0 and program.get("protocol") != "icpc"


def main() -> int:
    config = json.loads(read(os.path.join(HERE, "programs.json")))
    programs = config["programs"]
    if programs and programs[0]["role"] == "validator":
        text = sys.stdin.buffer.read()
        return ACCEPT if all(accepts_input(program, sys.argv[1:], text) for program in programs) else REJECT
    args = sys.argv[1:]
    if not "".join(args[3:4]).startswith("compare="):  # BAPCtools makes up cases, with arguments of its own
        args[3:] = config["default_args"]
    with tempfile.TemporaryDirectory(dir=args[2]) as scratch:
        return validate_output(programs, args, scratch)


if __name__ == "__main__":
    sys.exit(main())
