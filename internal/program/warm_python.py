"""Serves one Python program to package warm, whose comment has the protocol.

The server imports the program's standard modules and compiles its script. For each input
it forks a child, which waits for the request and runs the script as __main__. The server
never touches sys.stdin, sys.stdout or sys.stderr, so each child finds them unused.

Most of an input's cost is the pages that it copies. So the server imports little, and does
as much as it can before the first fork.
"""

import sys

del sys.path[: not getattr(sys.flags, "safe_path", False)]  # the working folder, from -c

import _io
import _thread
import atexit
import gc
import os

REQUESTS, REPLIES = 3, 4
CPYTHON = sys.implementation.name == "cpython"
RSS_UNIT = 1 if sys.platform == "darwin" else 1024
Module = type(sys)
Code = type((lambda: 0).__code__)
Generator = type(_ for _ in ())


class Witness(list):
    """One is made before the script runs. If the collector omits it, the script has frozen objects."""


def preload(names: "list[str]", local: "set[str]") -> None:
    """Imports modules, unless a file of the program has the name of one that this loads."""
    if not CPYTHON:  # after a fork, PyPy's threading has a broken main thread
        names, local = [name for name in names if name != "threading"], local | {"threading"}
    before = set(sys.modules)
    for name in names:
        try:
            __import__(name)
        except Exception:  # the program will meet it too
            pass
    loaded = set(sys.modules) - before
    if any(name.partition(".")[0] in local for name in loaded):
        if "numpy" in loaded:  # it cannot be imported twice
            refuse("one of its files has the name of a module that numpy imports")
        for name in loaded:
            del sys.modules[name]


def refuse(reason: str) -> None:
    os.write(REPLIES, b"cold %s\n" % reason.encode())
    os._exit(0)


def may_start_processes(code: Code) -> bool:
    words = ("fork", "spawn", "system", "popen", "process", "concurrent")
    return any(word in name.lower() for name in code.co_names for word in words) or any(
        may_start_processes(inner) for inner in code.co_consts if isinstance(inner, Code)
    )


def new_main(script: str) -> Module:
    """Returns __main__ as the interpreter makes it for a script."""
    main = Module("__main__")
    if "__annotations__" in globals():
        main.__annotations__ = {}
    main.__builtins__ = sys.modules["builtins"]
    main.__file__, main.__cached__ = script, None
    main.__loader__ = sys.modules["_frozen_importlib_external"].SourceFileLoader("__main__", script)
    return main


def room() -> int:
    """Returns how many more calls can be nested."""
    try:
        return room() + 1
    except RecursionError:
        return 0


def hide_frames(count: int) -> None:
    """Keeps the frames below the script from counting against its recursion limit."""
    get_limit, set_limit = sys.getrecursionlimit, sys.setrecursionlimit

    def getrecursionlimit() -> int:
        return get_limit() - count

    def setrecursionlimit(limit: int) -> None:
        set_limit(limit + count if isinstance(limit, int) and 0 < limit < 2**31 - count else limit)

    set_limit(get_limit() + count)
    sys.getrecursionlimit, sys.setrecursionlimit = getrecursionlimit, setrecursionlimit


def serve() -> None:
    """Forks a child for each input. Only the children return."""
    fork, wait4, write = os.fork, os.wait4, os.write
    write(REPLIES, b"ready\n")
    while True:
        pid = fork()
        if pid == 0:
            return
        _, status, usage = wait4(pid, 0)
        try:
            wait4(-1, os.WNOHANG)
            os._exit(0)  # the input left a process behind, which ends with this run
        except ChildProcessError:
            pass
        for stream in 0, 1, 2:  # the child shared this flag
            os.set_blocking(stream, True)
        if status & 0x7F:  # a signal, which may be from a limit
            write(REPLIES, b"fresh\n")
        else:
            write(REPLIES, b"done %d %d %d\n" % (status >> 8, (usage[0] + usage[1]) * 1e6, usage[2] * RSS_UNIT))


def take_request() -> None:
    if "numpy.random" in sys.modules:  # the module random does this by itself
        sys.modules["numpy.random"].seed()
    request = os.read(REQUESTS, 4096)
    if not request:
        os._exit(0)
    os.closerange(REQUESTS, REPLIES + 1)
    if len(request) > 4:
        arguments = os.fsdecode(request[4:-1]).split("\0")
        sys.argv += arguments
        sys.orig_argv += arguments


def report(error: BaseException) -> None:
    """Prints an uncaught exception without the server's frame."""
    error.__traceback__ = trace = error.__traceback__.tb_next
    sys.last_type, sys.last_value, sys.last_traceback = type(error), error, trace
    sys.excepthook(type(error), error, trace)


def needs_finalizing(thing: object) -> bool:
    """Reports whether anyone could notice that an object with __del__ was never deleted."""
    kind = type(thing)
    if kind is Generator:
        return thing.gi_frame is not None and thing.gi_code.co_name != "<genexpr>"
    if kind in (_io.FileIO, _io.TextIOWrapper, _io.BufferedWriter):
        return not thing.closed and thing.writable()
    return kind not in (_io.BufferedReader, _io.BytesIO, _io.StringIO)


def exit_quickly(status: object) -> None:
    """Exits without the interpreter's slow shutdown, or returns if that would be noticed."""
    if not CPYTHON or not (status is None or type(status) is int and 0 <= status < 256):
        return
    if "threading" in sys.modules and _thread._count() + len(sys.modules["threading"]._active) > 1:
        sys.modules["threading"]._shutdown()  # waits for all but daemons
    if atexit._ncallbacks() != exit_callbacks or "ctypes" in sys.modules and not has_numpy:
        return
    if sys.stdout is not stdout or sys.stderr is not stderr:
        return
    try:
        made = gc.get_objects()  # all that is not frozen
        kinds = set(map(type, made))
        if Witness not in kinds:
            return
        kinds = {kind for kind in kinds if kind not in PLAIN and hasattr(kind, "__del__")}
        if kinds and any(needs_finalizing(thing) for thing in made if type(thing) in kinds):
            return
        stdout.flush()
        stderr.flush()
    except Exception:
        return
    os._exit(status or 0)


PLAIN = frozenset((list, tuple, dict, set, type, type(serve)))

script, imported, local, adopts = sys.argv[1:]
del os.environ["LD_BIND_NOW"]
preload(imported.split("/") if imported else [], set(local.split("/")))
with open(script, "rb") as source:
    code = compile(source.read(), script, "exec", dont_inherit=True)
if adopts != "True" and may_start_processes(code):
    refuse("it may start processes")
if CPYTHON:
    hide_frames(room() - eval("room()"))
sys.argv[:], sys.orig_argv = [script], [sys.executable, "-B", script]
if not getattr(sys.flags, "safe_path", False):
    sys.path.insert(0, os.path.dirname(os.path.realpath(script)))
server, sys.modules["__main__"] = sys.modules["__main__"], new_main(script)
stdout, stderr, has_numpy = sys.stdout, sys.stderr, "numpy" in sys.modules
gc.collect()
if CPYTHON:
    exit_callbacks = atexit._ncallbacks()
    gc.freeze()

serve()
witness = Witness()
take_request()
try:
    exec(code, sys.modules["__main__"].__dict__)
    status = None
except SystemExit as stop:
    status = stop.code
except KeyboardInterrupt:  # the interpreter ends by the signal
    raise
except BaseException as error:
    report(error)
    status = 1
exit_quickly(status)
if CPYTHON:
    gc.unfreeze()
raise SystemExit(status)
