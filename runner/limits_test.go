package runner

import (
	"bytes"
	"errors"
	"io"
	"os"
	"path/filepath"
	"runtime"
	"syscall"
	"testing"
	"time"

	"github.com/judge/judge/runner/internal/sandbox"
)

func TestLimits(t *testing.T) {
	const ms = time.Millisecond
	tests := []struct {
		args   []any
		limits Limits
		want   Status
		exact  bool // too short or too subtle for ps
	}{
		{[]any{"exit", 0}, Limits{CPU: time.Second, Memory: 16 * mib}, OK, false},
		{[]any{"exit", 3}, Limits{}, Failed, false},
		{[]any{"abort"}, Limits{}, Signaled, false},
		{[]any{"spin", 9000}, Limits{CPU: 50 * ms}, CPULimit, false},
		{[]any{"spin", 12}, Limits{CPU: 10 * ms}, CPULimit, false},
		{[]any{"spin-threads", 40}, Limits{CPU: 100 * ms}, CPULimit, false},
		{[]any{"spin-children", 40}, Limits{CPU: 100 * ms}, CPULimit, false},
		{[]any{"sleep"}, Limits{CPU: time.Second, Wall: 100 * ms}, WallLimit, false},
		{[]any{"hold", 64}, Limits{Memory: 32 * mib}, MemoryLimit, false},
		{[]any{"fill", 400}, Limits{Memory: 32 * mib}, MemoryLimit, true},
		{[]any{"fill", 5}, Limits{Memory: 4 * mib}, MemoryLimit, true},
		{[]any{"fill", 24}, Limits{Memory: 32 * mib}, OK, false},
		{[]any{"reserve", 900}, Limits{Memory: 16 * mib}, OK, false},
		{[]any{"fill-children", 12}, Limits{Memory: 32 * mib}, MemoryLimit, false},
		{[]any{"share", 20}, Limits{Memory: 32 * mib}, OK, true},
		{[]any{"recurse", 200_000}, Limits{Memory: 60 * mib}, OK, false},
		{[]any{"recurse", 2_000_000}, Limits{Memory: 16 * mib}, MemoryLimit, true},
		{[]any{"deleted-at-exit", 80}, Limits{}, ScratchLimit, true},
		{[]any{"deleted-before-exit", 24}, Limits{Scratch: 8 * mib}, ScratchLimit, true},
		{[]any{"linked-file", 6}, Limits{Scratch: 8 * mib}, OK, false},
		{[]any{"closed-folders", 1}, Limits{Scratch: 8 * mib}, OK, false},
		{[]any{"closed-folders", 10}, Limits{Scratch: 8 * mib}, ScratchLimit, false},
		{[]any{"flood", 1}, Limits{Output: mib}, OutputLimit, false},
		{[]any{"flood", 2}, Limits{Output: mib}, OutputLimit, false},
		{[]any{"forks", 60}, Limits{Processes: 10}, ProcessLimit, false},
		{[]any{"forks", 9}, Limits{Processes: 10}, OK, false},
		{[]any{"threads", 60}, Limits{Processes: 10}, ProcessLimit, true},
		{[]any{"big-file", 20}, Limits{Scratch: 4 * mib}, ScratchLimit, false},
		{[]any{"big-file", 4}, Limits{Scratch: 5 * mib}, OK, false},
		{[]any{"many-files", 20}, Limits{Scratch: 4 * mib}, ScratchLimit, false},
		{[]any{"deleted-files", 20}, Limits{Scratch: 4 * mib}, ScratchLimit, true},
	}
	each(t, nil, func(t *testing.T, s setup, r *Runner) {
		for _, tt := range tests {
			if tt.exact && !s.exact() {
				continue
			}
			c := mode(t, tt.args...)
			c.Limits = tt.limits
			if res, _ := run(t, r, c); res.Status != tt.want {
				t.Errorf("%v under %+v: %+v, want %s", tt.args, tt.limits, res, tt.want)
			}
		}
	})
}

func TestExitIsReported(t *testing.T) {
	each(t, nil, func(t *testing.T, _ setup, r *Runner) {
		if res, _ := run(t, r, mode(t, "exit", 42)); res.ExitCode != 42 || res.Signal != 0 {
			t.Errorf("exit 42: %+v", res)
		}
		if res, _ := run(t, r, mode(t, "abort")); res.ExitCode != -1 || res.Signal != syscall.SIGABRT {
			t.Errorf("abort: %+v", res)
		}
	})
}

func TestUsageIsTheProgramsOwn(t *testing.T) {
	if testing.Short() {
		t.Skip("fills hundreds of megabytes")
	}
	ballast := bytes.Repeat([]byte{1}, 200*mib)
	t.Cleanup(func() { runtime.KeepAlive(ballast) })
	input := filepath.Join(t.TempDir(), "input")
	if err := os.WriteFile(input, ballast[:50*mib], 0o600); err != nil {
		t.Fatal(err)
	}
	each(t, setup.exact, func(t *testing.T, _ setup, r *Runner) {
		if res, _ := run(t, r, mode(t, "fill", 40)); res.Memory < 40*mib || res.Memory > 43*mib {
			t.Errorf("filling 40 MiB used %d bytes", res.Memory)
		}
		if res, _ := run(t, r, mode(t, "spin-children", 30)); res.CPU < 120*time.Millisecond || res.Wall < 30*time.Millisecond {
			t.Errorf("four children that spin for 30 ms: %+v", res)
		}
		c := mode(t, "drain")
		c.Stdin, c.Limits.Memory = openFile(t, input), 16*mib
		if res, _ := run(t, r, c); res.Status != OK || res.Memory < 64<<10 || res.Memory > 2*mib {
			t.Errorf("reading 50 MiB through a small buffer: %+v", res)
		}
	})
}

func TestMappedInputIsNotMemory(t *testing.T) {
	content := bytes.Repeat([]byte{1}, 40*mib)
	input := write(t, filepath.Join(t.TempDir(), "input"), string(content), 0o644)
	each(t, setup.exact, func(t *testing.T, s setup, r *Runner) {
		type test struct {
			args []any
			want Status
		}
		tests := []test{
			{[]any{"map", 1, "slowly"}, OK}, {[]any{"map", 1, "slowly", "through a copy"}, OK}, {[]any{"map", 24}, MemoryLimit},
			{[]any{"fill", 24}, MemoryLimit}, {[]any{"fill-briefly", 17}, MemoryLimit}, {[]any{"fill-briefly", 24, "shared"}, MemoryLimit},
		}
		if s.Level != sandbox.None { // where only a sample can find a mapping
			tests = append(tests, test{[]any{"map", 1}, OK})
		}
		for _, test := range tests {
			for _, stdin := range []io.Reader{openFile(t, input), bytes.NewReader(content)} {
				c := mode(t, test.args...)
				c.Stdin, c.Limits.Memory = stdin, 16*mib
				if res, _ := run(t, r, c); res.Status != test.want {
					t.Errorf("%v on a %T: %+v", test.args, stdin, res)
				}
			}
		}
	})
}

func TestInputInTheScratchFolderIsNotMemory(t *testing.T) {
	content := bytes.Repeat([]byte{1}, 40*mib)
	each(t, setup.exact, func(t *testing.T, _ setup, r *Runner) {
		var left []byte
		c := Command{
			Args:     []string{"sh", "-c", `echo done >out; exec "$0" map 1 slowly <in`, subject(t)},
			Readable: []string{subject(t)},
			Before: func(scratch *os.Root) error {
				return errors.Join(scratch.WriteFile("in", content, 0o644), scratch.Chmod("in", 0o644))
			},
			After:  func(scratch *os.Root) (err error) { left, err = scratch.ReadFile("out"); return err },
			Limits: Limits{Memory: 16 * mib},
		}
		if res, _ := run(t, r, c); res.Status != OK || string(left) != "done\n" {
			t.Errorf("%+v, left %q", res, left)
		}
	})
}

func TestOutputStopsAtTheLimit(t *testing.T) {
	each(t, nil, func(t *testing.T, _ setup, r *Runner) {
		for limit, want := range map[int64]Status{5: OK, 4: OutputLimit} {
			c := mode(t, "cat", "/dev/stdin")
			c.Stdin, c.Limits.Output = bytes.NewBufferString("12345"), limit
			if res, out := run(t, r, c); res.Status != want || out != "12345"[:limit] {
				t.Errorf("limit %d: %s with %q", limit, res.Status, out)
			}
		}
	})
}
