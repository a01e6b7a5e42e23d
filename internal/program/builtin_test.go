package program

import (
	"bufio"
	"bytes"
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"
	"testing/fstest"
	"testing/iotest"
	"time"

	"github.com/judge/judge/internal/program/kit"
	"github.com/judge/judge/runner"
)

var testBuiltins = []kit.Builtin{{
	ID:    "double",
	Files: fstest.MapFS{"solve.go": {Data: []byte("one")}},
	Solve: func(in io.Reader, out io.Writer) error {
		var n int
		if _, err := fmt.Fscan(in, &n); err != nil {
			return err
		}
		for start := time.Now(); n < 0 && time.Since(start) < 20*time.Second; {
			continue
		}
		_, err := fmt.Fprintln(out, 2*n)
		return err
	},
	Brute:    func(io.Reader, io.Writer) error { panic("out of ideas") },
	Validate: func(r *kit.Reader) { r.Ints(kit.Field{Name: "N", Min: 1, Max: 9}) },
	Generate: func(r *kit.Rand, _ []string, out *bufio.Writer) error {
		_, err := fmt.Fprintln(out, r.Int(1, 1<<30))
		return err
	},
}}

func openBuiltin(t *testing.T, b *Builder, name string) *Program {
	t.Helper()
	p, err := b.Open(Spec{Builtin: name})
	if err != nil {
		t.Fatal(err)
	}
	return p
}

func TestBuiltinsRunAlikeInProcessAndAsChildren(t *testing.T) {
	for _, c := range []struct {
		function, input, stdout, stderr string
		exit                            int
	}{
		{"solve", "21\n", "42\n", "", 0},
		{"brute", "", "", "panic: out of ideas", 2},
		{"validate", "5\n", "", "", 0},
		{"validate", "10\n", "", "line 1", 1},
		{"generate", "", fmt.Sprintln(kit.NewRand("small", "7").Int(1, 1<<30)), "", 0},
	} {
		for _, l := range []runner.Limits{{}, limits} {
			var out, errs bytes.Buffer
			result, err := openBuiltin(t, shared, "double/"+c.function).Run(t.Context(), runner.Command{
				Args: []string{"small", "7"}, Stdin: strings.NewReader(c.input), Stdout: &out, Stderr: &errs, Limits: l,
			})
			if err != nil || result.ExitCode != c.exit || (result.Status == runner.OK) != (c.exit == 0) || out.String() != c.stdout || !strings.Contains(errs.String(), c.stderr) {
				t.Errorf("%+v under %+v: %+v, %v, %q, %q", c, l, result, err, &out, &errs)
			}
		}
	}
}

func TestBuiltinObeysLimits(t *testing.T) {
	result, err := openBuiltin(t, shared, "double/solve").Run(t.Context(), runner.Command{Stdin: strings.NewReader("-1\n"), Limits: runner.Limits{CPU: 100 * time.Millisecond}})
	if err != nil || result.Status != runner.CPULimit {
		t.Errorf("got %+v, %v", result, err)
	}
}

func TestBrokenStreamIsNotTheBuiltinsFault(t *testing.T) {
	broken := errors.New("bad disk")
	if _, err := openBuiltin(t, shared, "double/validate").Run(t.Context(), runner.Command{Stdin: iotest.ErrReader(broken)}); !errors.Is(err, broken) {
		t.Errorf("got %v", err)
	}
}

func TestBuiltinDigest(t *testing.T) {
	edited := testBuiltins[0]
	edited.Files = fstest.MapFS{"solve.go": {Data: []byte("two")}}
	solve := openBuiltin(t, shared, "double/solve").Digest()
	if solve == openBuiltin(t, shared, "double/brute").Digest() || solve == openBuiltin(t, &Builder{Builtins: []kit.Builtin{edited}}, "double/solve").Digest() {
		t.Error("the digest ignores the function or its source")
	}
	for _, name := range []string{"double/check", "triple/solve"} {
		_, err := shared.Open(Spec{Builtin: name})
		_ = wantError[error](t, err, "builtin:"+name)
	}
}
