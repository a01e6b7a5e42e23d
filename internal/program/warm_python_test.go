package program

import (
	"fmt"
	"io/fs"
	"os/exec"
	"strings"
	"testing"
	"testing/fstest"
)

// pythonTraps are programs that a careless server would run differently. All are in one
// script, which picks one by its first argument, so that one server meets them all in turn.
var pythonTraps = map[string]string{
	"argv":        `print(sys.argv, getattr(sys, "orig_argv", [0])[1:] if sys.version_info >= (3, 10) else 0)`,
	"main":        `print(__name__, __file__, sys.path, __spec__, __package__, __doc__, type(__loader__), sorted(globals()), sys.modules["__main__"].__dict__ is globals())`,
	"environment": `print(sorted(os.environ), sys.flags, hash("a"), sys.stdin.encoding, sys.stdout.errors, sys.stdout.line_buffering)`,
	"input":       `print(input(), sys.stdin.read()); input()`,
	"open(0)":     `print(open(0).read())`,
	"/dev/stdin":  `print(open("/dev/stdin").read())`,
	"fstat":       `print(os.read(0, os.fstat(0).st_size))`,
	"mmap":        `import mmap; print(mmap.mmap(0, 0, access=mmap.ACCESS_READ)[:])`,
	"seek":        `sys.stdin.read(); sys.stdin.seek(2); print(sys.stdin.read())`,
	"descriptors": `print(os.open(os.devnull, os.O_RDONLY), os.open(os.devnull, os.O_RDONLY))`,
	"buffer":      `print("a"); sys.stdout.buffer.write(b"\xff"); os.write(1, b"b"); print("é", file=sys.stderr)`,
	"much output": `print("x" * 300000)`,
	"exit":        `print("a"); exit(42)`,
	"exit 256":    `sys.exit(256)`,
	"exit text":   `sys.exit("no")`,
	"_exit":       `print("lost"); os._exit(3)`,
	"atexit":      `import atexit; atexit.register(print, "last"); print("first")`,
	"thread": `
import threading, time
def down(n): return n and down(n - 1) + 1
def main():
    time.sleep(0.1) # joining the main thread would race with the shutdown of threading itself
    print(down(20000))
sys.setrecursionlimit(10**6)
threading.stack_size(64 << 20)
threading.Thread(target=main).start()`,
	"daemon":       `import threading; threading.Thread(target=threading.Event().wait, daemon=True).start(); print(1)`,
	"unflushed":    `out = open(1, "w"); out.write("kept")`,
	"new stdout":   `sys.stdout = open(1, "w", closefd=False); print("kept")`,
	"close stdout": `print("kept"); sys.stdout.close()`,
	"__del__": `
class A:
    def __del__(self): print("deleted")
a = A()`,
	"fast output": `
import io
class Out(io.IOBase):
    data = b""
    def write(self, text): self.data += text.encode()
    def flush(self): os.write(1, self.data); self.data = b""
sys.stdout = Out()
print("kept")`,
	"generator": `
def g():
    try: yield 1
    finally: print("closed")
it = g(); next(it)`,
	"frozen": `
import gc
out = open(1, "w"); out.write("kept")
getattr(gc, "freeze", int)()`,
	"depth": `
def down(n):
    try: return down(n + 1)
    except RecursionError: return n
for limit in sys.getrecursionlimit(), 3000:
    sys.setrecursionlimit(limit)
    print(sys.getrecursionlimit(), down(0) if sys.implementation.name == "cpython" else 0)`,
	"traceback": `
def f(): return [][1]
try: f()
except IndexError as e: raise ValueError("no") from e`,
	"excepthook": `sys.excepthook = lambda *a: print("hooked", a[1]); 1 / 0`,
	"state": `
import builtins, math
print(hasattr(builtins, "seen"), math.pi, os.listdir("."), os.environ.get("SEEN"))
builtins.seen = math.pi = os.environ["SEEN"] = "1"
os.makedirs("a/b"); open("a/b/c", "w").close(); os.chdir("a")`,
	"modes":  `print(os.stat(".").st_mode, os.get_blocking(1)); os.set_blocking(1, False); sys.stdout.flush(); os.chmod(".", 0o755)`,
	"seeded": `import random; random.seed(1); print(random.random())`,
	"local":  `import helper; helper.calls += 1; print(helper.calls)`,
	"child": `
pid = os.fork()
if pid == 0: print("child"); sys.exit(2)
print(os.waitpid(pid, 0)[1])`,
}

func TestWarmPythonRunsAsFresh(t *testing.T) {
	script := "\"Its doc.\"\nimport os, sys\n"
	for name, code := range pythonTraps {
		script += fmt.Sprintf("if sys.argv[1] == %q:\n    %s\n", name, strings.ReplaceAll(code, "\n", "\n    "))
	}
	path := write(t, "traps.py", script, "helper.py", "calls = 0\n")
	for _, lang := range []string{"python", "pypy"} {
		t.Run(lang, func(t *testing.T) {
			w := newWarmProgram(t, open(t, newBuilder(t, ""), path, func(s *Spec) { s.Lang = lang }))
			w.warm("a longer input than the next\n", "none")
			for name := range pythonTraps {
				args := []string{name, "", "é \xff"}
				want := w.fresh("1 2\n3\n", args...)
				for range 2 {
					if got := w.warm("1 2\n3\n", args...); got != want {
						t.Errorf("%s:\n warm %.900s\nfresh %.900s", name, fmt.Sprint(got), fmt.Sprint(want))
					}
				}
			}
		})
	}
}

func TestWarmPythonSeedsEachInput(t *testing.T) {
	for _, c := range []struct{ lang, module string }{{"python", "random"}, {"pypy", "random"}, {"python", "numpy.random"}} {
		if c.module != "random" && exec.Command("python3", "-I", "-c", "import numpy").Run() != nil {
			continue // CI does not install it
		}
		t.Run(c.lang+" "+c.module, func(t *testing.T) {
			// Stderr is not compared with a fresh run's.
			path := write(t, "a.py", "import sys, "+c.module+"\nprint("+c.module+".random(), file=sys.stderr)\n")
			w := newWarmProgram(t, open(t, newBuilder(t, ""), path, func(s *Spec) { s.Lang = c.lang }))
			seen := map[warmRun]bool{}
			for range 5 {
				seen[w.warm("")] = true
			}
			if len(seen) != 5 {
				t.Errorf("5 runs gave only %v", seen)
			}
		})
	}
}

func TestWarmPythonCallsADriver(t *testing.T) {
	overlay := func(s *Spec) {
		s.Overlays = map[string]fs.FS{"": fstest.MapFS{"main.py": {Data: []byte("from solution import f\nprint(f(int(input())))\n")}}}
	}
	w := newWarmProgram(t, open(t, newBuilder(t, ""), write(t, "solution.py", "def f(n):\n    return 6 // n\n"), overlay))
	for _, input := range []string{"2", "0"} {
		if got, want := w.warm(input), w.fresh(input); got != want || got.stdout+got.stderr == "" {
			t.Errorf("warm %+v, fresh %+v", got, want)
		}
	}
}

// No file can hide a module that a .pth file has imported, so this takes one that they seldom need.
func TestWarmPythonLetsAFileHideAStandardModule(t *testing.T) {
	overlay := func(s *Spec) {
		s.Overlays = map[string]fs.FS{"": fstest.MapFS{"heapq.py": {Data: []byte("heappush = heappop = 'mine'\n")}, "data.txt": {Data: []byte("given")}}}
	}
	path := write(t, "a.py", "import queue\nprint(queue.heappush, open('data.txt').read())\nopen('data.txt', 'w')\n")
	w := newWarmProgram(t, open(t, newBuilder(t, ""), path, overlay))
	for range 2 {
		if got := w.warm(""); got.stdout != "mine given\n" {
			t.Errorf("got %+v", got)
		}
	}
}
