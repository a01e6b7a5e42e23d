"""Makes Python report an endless recursion or loop. See traced.go."""

import _thread
import faulthandler
import os
import sys
import threading
import time
import traceback

FRAME_BYTES = 128  # about the least that a call takes

stack_bytes = int(os.environ["JUDGE_STACK_BYTES"])
trace_ms = int(os.environ["JUDGE_TRACE_MS"])
set_recursion_limit = sys.setrecursionlimit


def set_bounded_limit(limit: int) -> None:
    set_recursion_limit(min(limit, stack_bytes // FRAME_BYTES))


def report_crashes(*_: object) -> None:
    sys.setprofile(None)
    faulthandler.enable(all_threads=False)


def report_calls(main: int) -> None:
    """Prints the calls of the program's thread some times, as checked_runtime.h does."""
    time.sleep(trace_ms / 1000)
    for _ in range(30):
        frames = sys._current_frames()
        del frames[_thread.get_ident()]
        frame = frames[min(frames, key=lambda thread: thread == main)]  # with another thread, main only waits
        calls = traceback.extract_stack(frame, limit=100)
        trace = "".join(f"    at {call.filename}:{call.lineno}\n" for call in reversed(calls))
        os.write(2, os.fsencode("\njudge: still running\n" + trace))
        time.sleep(0.005)
    if not stack_bytes:  # else the stack may yet overflow
        os._exit(1)


if stack_bytes:
    sys.setrecursionlimit = set_bounded_limit
    # Only the thread that enables faulthandler can report the overflow of its C stack.
    # The main thread needs no report, since its stack may use all the memory.
    threading.setprofile(report_crashes)
if trace_ms:
    _thread.start_new_thread(report_calls, (_thread.get_ident(),))
