package program

import (
	"bufio"
	"cmp"
	"context"
	"fmt"
	"io"
	"io/fs"
	"os"
	"runtime/debug"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/judge/judge/internal/program/cache"
	"github.com/judge/judge/internal/program/kit"
	"github.com/judge/judge/runner"
)

// builtinArg, as the judge's first argument, makes it run a built-in function.
const builtinArg = "judge:builtin"

// A builtin is one function of a built-in problem.
type builtin struct {
	name    string
	stated  string        // its entry in kit.Builtin.Digests
	sources func() string // the digest of its Go sources
	call    func(args []string, in io.Reader, out *bufio.Writer) error
}

func findBuiltin(builtins []kit.Builtin, name string) (*builtin, error) {
	id, function, _ := strings.Cut(name, "/")
	i := slices.IndexFunc(builtins, func(p kit.Builtin) bool { return p.ID == id })
	if i < 0 {
		return nil, fmt.Errorf("builtin:%s does not exist: there is no built-in problem %q", name, id)
	}
	p := builtins[i]
	fn := &builtin{name: name, stated: p.Digests[function], sources: sync.OnceValue(func() string { return digestSources(name, p.Files) })}
	switch {
	case function == "solve" && p.Solve != nil:
		fn.call = func(_ []string, in io.Reader, out *bufio.Writer) error { return p.Solve(in, out) }
	case function == "brute" && p.Brute != nil:
		fn.call = func(_ []string, in io.Reader, out *bufio.Writer) error { return p.Brute(in, out) }
	case function == "generate" && p.Generate != nil:
		fn.call = func(args []string, _ io.Reader, out *bufio.Writer) error {
			return p.Generate(kit.NewRand(args...), args, out)
		}
	case function == "validate" && p.Validate != nil:
		fn.call = func(_ []string, in io.Reader, _ *bufio.Writer) error {
			input, err := io.ReadAll(in)
			if err == nil {
				_, err = kit.Validate(input, p.Validate)
			}
			return err
		}
	default:
		return nil, fmt.Errorf("builtin:%s does not exist; the functions are solve, brute, validate and generate", name)
	}
	return fn, nil
}

func (b *Builder) openBuiltin(spec Spec) (*Program, error) {
	fn, err := findBuiltin(b.Builtins, spec.Builtin)
	if err != nil {
		return nil, err
	}
	return b.newProgram(spec.Name, "builtin", fn), nil
}

func digestSources(name string, files fs.FS) string {
	parts := []string{"builtin", name}
	for _, fsys := range []fs.FS{files, kit.Source} {
		if fsys == nil {
			continue
		}
		names, _ := fs.Glob(fsys, "*.go") // embedded files cannot fail to be read
		for _, name := range names {
			data, _ := fs.ReadFile(fsys, name)
			parts = append(parts, name, string(data))
		}
	}
	return cache.Key(parts...)
}

func (fn *builtin) digest() string {
	if fn.stated != "" {
		return fn.stated
	}
	return fn.sources()
}

// tools puts the sources in the cache key, which must not rely on a stated digest.
func (fn *builtin) tools(context.Context) (string, error) { return fn.sources(), nil }

func (fn *builtin) build(context.Context) (*runConfig, error) {
	self, err := os.Executable()
	if err != nil {
		return nil, fmt.Errorf("cannot find the judge's own executable to run builtin:%s: %w", fn.name, err)
	}
	return &runConfig{args: fixedArgs(self, builtinArg, fn.name), env: fixedArgs("GOMAXPROCS=1")}, nil
}

// serve is the function's main. It returns the exit code.
func (fn *builtin) serve(args []string, stdin io.Reader, stdout, stderr io.Writer) (exit int) {
	defer func() {
		if v := recover(); v != nil {
			fmt.Fprintf(stderr, "panic: %v\n\n%s", v, debug.Stack())
			exit = 2
		}
	}()
	out := bufio.NewWriterSize(stdout, 16<<10)
	if err := cmp.Or(fn.call(args, stdin, out), out.Flush()); err != nil {
		fmt.Fprintln(stderr, err)
		return 1
	}
	return 0
}

// runInProcess calls the function directly. A goroutine cannot be killed, so
// cancellation takes effect at its next read or write. Its CPU time cannot be
// separated from the judge's, so wall time is reported instead.
func (fn *builtin) runInProcess(ctx context.Context, cmd runner.Command) (runner.Result, error) {
	s := &builtinStreams{ctx: ctx, in: cmd.Stdin, out: cmp.Or(cmd.Stdout, io.Discard)}
	start := time.Now()
	exit := fn.serve(cmd.Args, s, s, cmp.Or(cmd.Stderr, io.Discard))
	if err := cmp.Or(ctx.Err(), s.err); err != nil {
		return runner.Result{}, err
	}
	elapsed := time.Since(start)
	result := runner.Result{Status: runner.OK, ExitCode: exit, CPU: elapsed, Wall: elapsed}
	if exit != 0 {
		result.Status = runner.Failed
	}
	return result, nil
}

// builtinStreams records I/O errors, such as a full disk, so that they are not
// reported as the function's failure.
type builtinStreams struct {
	ctx context.Context
	in  io.Reader
	out io.Writer
	err error
}

func (s *builtinStreams) Read(p []byte) (int, error) {
	if err := s.ctx.Err(); err != nil || s.in == nil {
		return 0, cmp.Or(err, io.EOF)
	}
	n, err := s.in.Read(p)
	if err != nil && err != io.EOF {
		s.err = err
	}
	return n, err
}

func (s *builtinStreams) Write(p []byte) (int, error) {
	if err := s.ctx.Err(); err != nil {
		return 0, err
	}
	n, err := s.out.Write(p)
	s.err = cmp.Or(s.err, err)
	return n, err
}

// ServeBuiltin runs the built-in that args name, if any. A built-in that needs limits
// runs this way, in a child process of the judge's own executable. main and TestMain
// call it first, with os.Args[1:], and exit with the code if served is set.
func ServeBuiltin(builtins []kit.Builtin, args []string) (exit int, served bool) {
	if len(args) < 2 || args[0] != builtinArg {
		return 0, false
	}
	fn, err := findBuiltin(builtins, args[1])
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		return 2, true
	}
	return fn.serve(args[2:], os.Stdin, os.Stdout, os.Stderr), true
}
