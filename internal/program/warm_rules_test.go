package program

import (
	"context"
	"errors"
	"os"
	"strings"
	"testing"
	"time"

	"github.com/judge/judge/internal/base/testenv"
	"github.com/judge/judge/internal/base/units"
	"github.com/judge/judge/internal/program/warm"
	"github.com/judge/judge/runner"
)

// evaluator returns a program that runs its input as Python. There, sys._getframe(1).f_back
// is set only in a warm run.
func evaluator(t *testing.T, b *Builder) *warmProgram {
	return newWarmProgram(t, open(t, b, write(t, "eval.py", "import os, sys, time\nexec(sys.stdin.read())\n")))
}

func TestWarmRunsThatMustBeFresh(t *testing.T) {
	for name, c := range map[string]struct {
		code string
		want runner.Status
	}{
		"a hang":              {"while True: pass", runner.CPULimit},
		"too much memory":     {"a = b'x' * (200 << 20); time.sleep(9)", runner.MemoryLimit},
		"near the memory":     {"a = b'x' * (96 << 20)", runner.OK},
		"too much output":     {"print('x' * (2 << 20))", runner.OutputLimit},
		"near the output":     {"print('x' * 600000)", runner.OK},
		"too much scratch":    {"open('f', 'wb').write(bytes(70 << 20))", runner.ScratchLimit},
		"a crash":             {"os.mkdir('d'); open('d/f', 'w'); os.abort()", runner.Signaled},
		"a process left":      {"os.fork() or (os.closerange(0, 9), time.sleep(30))", runner.OK},
		"the end of a server": {"sys._getframe(1).f_back and os.kill(os.getppid(), 9)", runner.OK},
		"a large input":       {"#" + strings.Repeat("x", 2<<20), runner.OK},
	} {
		t.Run(name, func(t *testing.T) {
			w := evaluator(t, newBuilder(t, ""))
			w.limits.Memory, w.limits.Output = 128*units.MiB, units.MiB
			if strings.HasPrefix(c.code, "while") {
				w.limits.CPU = 2 * time.Second
			}
			w.warm("")
			if got, wasWarm := w.run(c.code); wasWarm || got.status != c.want {
				t.Errorf("warm: %v, status %q, want a fresh %q; stderr: %s", wasWarm, got.status, c.want, got.stderr)
			}
			if got := w.warm("print(os.listdir())"); got.stdout != "[]\n" {
				t.Errorf("the next input gave %+v", got)
			}
		})
	}
}

func TestWarmGoesCold(t *testing.T) {
	for code, why := range map[string]string{
		"os.abort()":                  "most inputs crashed it",
		"print(os.urandom(16))":       "eval.py runs cold: a warm run and a fresh one gave different results",
		"os.fork() or time.sleep(30)": "restarted too often",
		"sys._getframe(1).f_back and [0 for _ in range(5 * 10**6)]": "no faster",
	} {
		w := evaluator(t, newBuilder(t, ""))
		if note := w.cold(code); !strings.Contains(note, why) {
			t.Errorf("%s: the note is %q, want %q", code, note, why)
		}
		if got, wasWarm := w.run("print(1)"); wasWarm || got.stdout != "1\n" {
			t.Errorf("%s: the next run gave %+v, warm: %v", code, got, wasWarm)
		}
	}
	w := evaluator(t, newBuilder(t, "[python]\nrun = ['{tool}', '-O', '{main}']\n"))
	if note := w.cold(""); !strings.Contains(note, "run command") {
		t.Errorf("the note is %q", note)
	}
}

// The input may be a hidden test's.
func TestWarmNoteQuotesNoReply(t *testing.T) {
	server := `import os
os.write(4, b"ready\n")
while os.read(3, 99): os.write(4, b"cold " + os.read(0, 99) + b"\n")`
	w := evaluator(t, newBuilder(t, ""))
	prog := warm.Program{Name: "forger", Runner: w.p.runner, Words: 1, Server: func(_ context.Context, cmd runner.Command) (runner.Command, error) {
		config, err := w.p.config.Get(t.Context(), w.p.build)
		sizes := w.p.sizes(w.limits.Memory)
		cmd.Args, cmd.Readable = []string{config.args(sizes)[0], "-c", server}, config.readable
		return cmd, err
	}}
	for len(w.pool.Notes()) == 0 {
		if _, err := w.pool.Run(t.Context(), prog, runner.Command{Args: []string{"true"}, Stdin: strings.NewReader("secret")}); err != nil {
			t.Fatal(err)
		}
	}
	if note := w.pool.Notes()[0]; strings.Contains(note, "secret") || !strings.Contains(note, "spoiled its reply") {
		t.Errorf("the note is %q", note)
	}
}

func TestWarmOnlyWhenAsked(t *testing.T) {
	w := evaluator(t, newBuilder(t, ""))
	w.warm("")
	served, ctx := w.pool.Served(), warm.With(t.Context(), w.pool)
	w.runUnder(warm.Without(ctx), "")
	w.pool.Close()
	if got := w.runUnder(ctx, "print(1)"); got.stdout != "1\n" || w.pool.Served() != served {
		t.Errorf("got %+v, and %d warm runs", got, w.pool.Served()-served)
	}
}

func TestWarmRunIsCancelled(t *testing.T) {
	w := evaluator(t, newBuilder(t, ""))
	w.warm("")
	ctx, cancel := context.WithTimeout(warm.With(t.Context(), w.pool), 20*time.Millisecond)
	defer cancel()
	cmd := runner.Command{Stdin: strings.NewReader("print('old', flush=True); time.sleep(50)"), Limits: w.limits}
	if _, err := w.p.Run(ctx, cmd); !errors.Is(err, context.DeadlineExceeded) {
		t.Errorf("the error is %v", err)
	}
	if got := w.warm("print('new')"); got.stdout != "new\n" {
		t.Errorf("the next input gave %+v", got)
	}
}

func TestWarmRunUsesFiles(t *testing.T) {
	w := newWarmProgram(t, open(t, newBuilder(t, ""), write(t, "a.py", "out = open('out', 'a')\nout.write(open('in').read() * 2)\n")))
	for w.pool.Served() < 3 {
		var out []byte
		_, err := w.p.Run(warm.With(t.Context(), w.pool), runner.Command{
			Before: func(dir *os.Root) error { return dir.WriteFile("in", []byte("ab"), 0o644) },
			After:  func(dir *os.Root) (err error) { out, err = dir.ReadFile("out"); return err },
			Limits: w.limits,
		})
		if err != nil || string(out) != "abab" || len(w.pool.Notes()) > 0 {
			t.Fatalf("got %q, %v, %q", out, err, w.pool.Notes())
		}
	}
}

func TestWarmServerIsContained(t *testing.T) {
	secret := write(t, "secret", "x")
	for _, level := range []runner.Isolation{runner.Full, runner.Basic, runner.None} {
		t.Run(string(level), func(t *testing.T) {
			b := newBuilder(t, "")
			var err error
			if b.Runner, err = runner.New(runner.Options{Isolation: level}); err != nil {
				testenv.Missing(t, err.Error())
			}
			t.Cleanup(func() { b.Runner.Close() })
			w := evaluator(t, b)
			if got := w.warm("open('" + secret + "')"); (got.status == runner.OK) != (level == runner.None) {
				t.Errorf("reading a file outside gave %+v", got)
			}
			if got := w.warm("print(len(open('/dev/stdin').read()))"); got.stdout != "37\n" {
				t.Errorf("reading /dev/stdin gave %+v", got)
			}
		})
	}
}

// BenchmarkWarmPython reports how many times faster one small input is warm than fresh.
func BenchmarkWarmPython(b *testing.B) {
	testenv.Need(b, "python3")
	path := testenv.Write(b, b.TempDir()+"/a.py", "import sys, random\nfrom collections import Counter\nprint(len(Counter(input().split())))\n")
	p, err := tryOpen(shared, path)
	if err != nil {
		b.Fatal(err)
	}
	w := newWarmProgram(b, p)
	w.warm("1 2\n")
	const freshRuns = 20
	start := time.Now()
	for range freshRuns {
		w.fresh("1 2\n")
	}
	fresh := time.Since(start) / freshRuns
	for b.Loop() {
		w.run("1 2\n")
	}
	b.ReportMetric(float64(fresh)*float64(b.N)/float64(b.Elapsed()), "x-fresh")
}
