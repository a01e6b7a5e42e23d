package runner

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"syscall"
	"testing"
	"testing/fstest"
	"testing/iotest"
	"time"
)

func TestStdinOfEveryKind(t *testing.T) {
	each(t, nil, func(t *testing.T, _ setup, r *Runner) {
		dir := t.TempDir()
		nameless := openFile(t, write(t, dir+"/gone", "hello", 0o600))
		os.Remove(dir + "/gone")
		piped, w := pipe(t)
		fmt.Fprint(w, "hello")
		for name, in := range map[string]io.Reader{
			"memory":       strings.NewReader("hello"),
			"open file":    openFile(t, write(t, dir+"/open", "hello", 0o644)),
			"private file": openFile(t, write(t, dir+"/private", "hello", 0o600)),
			"deleted file": nameless,
		} {
			c := mode(t, "cat", "/dev/stdin")
			c.Stdin = in
			if _, out := run(t, r, c); out != "hello" {
				t.Errorf("%s: read %q", name, out)
			}
		}
		w.Close()
		for name, in := range map[string]io.Reader{"pipe": piped, "stream": iotest.OneByteReader(strings.NewReader("hello"))} {
			if _, out := run(t, r, Command{Args: []string{"cat"}, Stdin: in}); out != "hello" {
				t.Errorf("%s: read %q", name, out)
			}
		}
		c := mode(t, "size")
		c.Stdin = strings.NewReader("hello")
		if _, out := run(t, r, c); out != "5" {
			t.Errorf("seeking to the end of stdin gave %q", out)
		}
	})
}

func TestInputsAreTheOnlyOtherFiles(t *testing.T) {
	each(t, nil, func(t *testing.T, s setup, r *Runner) {
		c, want := mode(t, "cat", "/dev/fd/22"), ""
		for fd := 3; fd <= 22; fd++ {
			c.Inputs = append(c.Inputs, openFile(t, write(t, t.TempDir()+"/f", fmt.Sprint("file ", fd), 0o600)))
			want += fmt.Sprint(fd, " ")
		}
		if _, out := run(t, r, c); out != "file 22" {
			t.Errorf("read %q", out)
		}
		c.Args = []string{subject(t), "open-files"}
		if _, out := run(t, r, c); out != want && s.exact() {
			t.Errorf("open descriptors: %s", out)
		}
	})
}

func TestFilesGoInAndComeOut(t *testing.T) {
	each(t, nil, func(t *testing.T, _ setup, r *Runner) {
		keep := t.TempDir()
		res, out := run(t, r, Command{
			Args: []string{"./build"},
			Files: fstest.MapFS{
				"build":   {Data: []byte("#!/bin/sh\ncat src/a > src/b && ln -s /etc/passwd link && mkfifo fifo && rm build\n")},
				"src/a":   {Data: []byte("text")},
				"src/별 표": {},
			},
			KeepIn: keep,
		})
		kept, _ := filepath.Glob(keep + "/*")
		if b, _ := os.ReadFile(keep + "/src/b"); res.Status != OK || string(b) != "text" || len(kept) != 1 {
			t.Errorf("%+v, output %q, kept %q, src/b = %q", res, out, kept, b)
		}
		if _, out := run(t, r, Command{Args: []string{"ls", "-A"}}); out != "" {
			t.Errorf("the next run finds %q", out)
		}
		sparse := Command{
			Args:   []string{"sh", "-c", "for f in a b c; do dd if=/dev/null of=$f bs=1 seek=900000; done"},
			KeepIn: t.TempDir(), Limits: Limits{Scratch: mib},
		}
		if res, _ := run(t, r, sparse); res.Status != ScratchLimit {
			t.Errorf("keeping large sparse files: %+v", res)
		}
	})
}

func TestNothingIsLeftForTheNextRun(t *testing.T) {
	each(t, nil, func(t *testing.T, _ setup, r *Runner) {
		outside := write(t, t.TempDir()+"/outside", "x", 0o644)
		if res, _ := run(t, r, mode(t, "leave-files", filepath.Dir(outside))); res.ExitCode != 0 {
			t.Errorf("leaving files: %+v", res)
		}
		if res, out := run(t, r, Command{Args: []string{"ls", "-A"}}); res.Status != OK || out != "" {
			t.Errorf("the next run finds %q: %+v", out, res)
		}
		if _, err := os.Stat(outside); err != nil {
			t.Errorf("cleaning followed a link: %v", err)
		}
	})
}

func TestEnvironmentIsNotInherited(t *testing.T) {
	t.Setenv("JUDGE_SECRET", "x")
	for _, s := range setups {
		t.Run(s.name, func(t *testing.T) {
			c := mode(t, "env")
			c.Env = []string{"LANG=ko", "A=b"}
			_, out := run(t, s.open(t), c)
			if strings.Contains(out, "SECRET") || strings.Count(out, "LANG=") != 1 || !strings.Contains(out, "LANG=ko\n") || !strings.Contains(out, "A=b\n") {
				t.Errorf("environment:\n%s", out)
			}
		})
	}
}

// awaitUp waits until the subject's daemon is running.
func awaitUp(t *testing.T, stdout *os.File) {
	t.Helper()
	if _, err := io.ReadFull(stdout, make([]byte, 2)); err != nil {
		t.Errorf("the daemon did not start: %v", err)
	}
}

// awaitEnd fails unless all writers of a pipe end well before a daemon would.
func awaitEnd(t *testing.T, stdout *os.File) {
	t.Helper()
	_ = stdout.SetReadDeadline(time.Now().Add(10 * time.Second))
	if _, err := io.ReadAll(stdout); err != nil {
		t.Errorf("a process is left: %v", err)
	}
}

func TestNoProcessIsLeft(t *testing.T) {
	each(t, setup.exact, func(t *testing.T, _ setup, r *Runner) {
		for _, end := range []string{"exit", "limit", "cancel", "close"} {
			stdout, w := pipe(t)
			ctx, cancel := context.WithCancel(t.Context())
			c := mode(t, "daemon", 15_000)
			switch end {
			case "exit":
				c = mode(t, "daemon", 200)
			case "limit":
				c.Limits.Wall = 200 * time.Millisecond
			case "cancel":
				go func() { awaitUp(t, stdout); cancel() }()
			case "close":
				go func() { awaitUp(t, stdout); r.Close() }()
			}
			c.Stdout = w
			res, err := r.Run(ctx, c)
			if wantErr := end == "cancel" || end == "close"; (err != nil) != wantErr || end == "cancel" && !errors.Is(err, context.Canceled) {
				t.Errorf("%s: %+v, %v", end, res, err)
			}
			w.Close()
			awaitEnd(t, stdout)
			cancel()
		}
	})
}

func TestFreshExecutablesRunAtOnce(t *testing.T) {
	if testing.Short() {
		t.Skip("runs hundreds of programs")
	}
	exe, err := os.ReadFile(subject(t))
	if err != nil {
		t.Fatal(err)
	}
	each(t, nil, func(t *testing.T, s setup, r *Runner) {
		dir := t.TempDir()
		var all sync.WaitGroup
		for worker := range 4 {
			all.Go(func() {
				for i := range 20 {
					path := fmt.Sprint(dir, "/", worker, "-", i)
					if err := os.WriteFile(path, exe, 0o700); err != nil {
						t.Error(err)
					}
					if res, err := r.Run(t.Context(), Command{Args: []string{path, "exit", fmt.Sprint(i)}}); s.exact() && (err != nil || res.ExitCode != i) {
						t.Errorf("%s: %+v, %v", path, res, err)
					}
				}
			})
		}
		all.Wait()
	})
}

type failingWriter struct{}

func (failingWriter) Write([]byte) (int, error) { return 0, syscall.ENOSPC }

func TestErrors(t *testing.T) {
	each(t, nil, func(t *testing.T, _ setup, r *Runner) {
		dir := t.TempDir()
		for _, tt := range []struct {
			c    Command
			want error
		}{
			{Command{}, nil},
			{Command{Args: []string{"no-such-command"}}, nil},
			{Command{Args: []string{"true", "a\x00b"}}, nil},
			{Command{Args: []string{"true"}, Limits: Limits{CPU: -1}}, nil},
			{Command{Args: []string{dir + "/absent"}}, fs.ErrNotExist},
			{Command{Args: []string{"true"}, Readable: []string{dir + "/absent"}}, fs.ErrNotExist},
			{Command{Args: []string{write(t, dir+"/plain", "", 0o644)}}, fs.ErrPermission},
			{Command{Args: []string{"echo"}, Stdout: failingWriter{}}, syscall.ENOSPC},
			{Command{Args: []string{"cat"}, Stdin: iotest.ErrReader(syscall.EIO)}, syscall.EIO},
		} {
			if res, err := r.Run(t.Context(), tt.c); err == nil || tt.want != nil && !errors.Is(err, tt.want) {
				t.Errorf("%q: %+v, %v; want the error %v", tt.c.Args, res, err, tt.want)
			}
		}
		if res, _ := run(t, r, Command{Args: []string{"true"}}); res.Status != OK {
			t.Errorf("after the errors: %+v", res)
		}
	})
	if _, err := New(Options{Isolation: "ful"}); err == nil {
		t.Error("an unknown isolation was accepted")
	}
}
