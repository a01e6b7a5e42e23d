package suite

import (
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"slices"
	"strings"
	"sync"
	"testing/fstest"

	"github.com/judge/judge/internal/base/display"
	"github.com/judge/judge/internal/base/spool"
	"github.com/judge/judge/internal/grade/ending"
	"github.com/judge/judge/internal/grade/kind"
	"github.com/judge/judge/internal/grade/testcase"
	"github.com/judge/judge/internal/problem"
	"github.com/judge/judge/internal/program"
	"github.com/judge/judge/runner"
)

// quotedBytes is how much of a compiler's or a tool's output an error quotes.
const quotedBytes = 2048

// Open returns one of the problem's own programs, and reads its sources only the
// first time. role is what errors call it: "generator", "reference" and so on.
func (s *Suite) Open(role string, spec *program.Spec) (*program.Program, error) {
	s.mu.Lock()
	open := s.programs[spec]
	if open == nil {
		open = sync.OnceValues(func() (*program.Program, error) { return s.Builder.Open(*spec) })
		s.programs[spec] = open
	}
	s.mu.Unlock()
	p, err := open()
	return p, asBuildError(ProgramError(role, spec, err))
}

// Build is Open, and builds the program too.
func (s *Suite) Build(ctx context.Context, role string, spec *program.Spec) (*program.Program, error) {
	p, err := s.Open(role, spec)
	if err != nil {
		return nil, err
	}
	if err = p.Build(ctx); err == nil && !p.Builtin() {
		s.built.LoadOrStore(p.Digest(), true)
	}
	return p, asBuildError(ProgramError(role, spec, err))
}

// ProgramError says which of the problem's programs err is about, or returns nil.
// A compile error is passed on as text alone, so that no caller can take it for
// the submission's.
func ProgramError(role string, spec *program.Spec, err error) error {
	if err == nil {
		return nil
	}
	name := display.Escape(spec.Name)
	compile, ok := errors.AsType[*program.CompileError](err)
	switch {
	case !ok:
		return fmt.Errorf("the %s %s: %w", role, name, err)
	case strings.Contains(compile.Output, "testlib.h: No such file"), strings.Contains(compile.Output, "'testlib.h' file not found"):
		return fmt.Errorf("the %s %s needs testlib.h, which does not come with judge\n"+
			`get it from github.com/MikeMirzayanov/testlib, and give --include DIR, or put it beside %[2]s and include it as "testlib.h"`, role, name)
	}
	return fmt.Errorf("the %s %s does not compile: %s\n%s", role, name, quote(program.Cause(compile.Output)), quote(compile.Output))
}

func quote(output string) string {
	return display.EscapeLines(strings.TrimSpace(string(display.Head([]byte(output), quotedBytes))))
}

// A call is one run of one of the problem's own programs.
type call struct {
	role  string
	spec  *program.Spec
	args  []string
	stdin testcase.Data
	files *problem.File // a test's folder, for the working folder
	test  string        // "" for an input that is not a test

	keepIn string // if set, the folder that receives the files that it writes

	quick *program.Quick // if set, it runs in place of the ordinary build
}

func (c call) String() string {
	words := []string{"the", c.role, display.Escape(c.spec.Name)}
	for _, arg := range c.args {
		words = append(words, display.ShellQuote(arg))
	}
	return strings.Join(words, " ")
}

// call runs a generator or a validator, and returns how it ended and its stderr.
func (s *Suite) call(ctx context.Context, c call, stdout io.Writer) (runner.Result, *spool.Tail, error) {
	p, limits, err := s.buildFor(ctx, c)
	if err != nil {
		return runner.Result{}, nil, err
	}
	stdin, release, err := c.stdin.Open(ctx)
	if err != nil {
		return runner.Result{}, nil, err
	}
	defer release()
	stderr := new(spool.Tail)
	cmd := runner.Command{Args: c.args, Stdin: stdin, Stdout: stdout, Stderr: stderr, KeepIn: c.keepIn, Limits: limits}
	if cmd.Files, err = c.workingFiles(p); err != nil {
		return runner.Result{}, nil, ProgramError(c.role, c.spec, err)
	}
	cmd.Limits.Scratch = kind.ScratchFor(cmd.Files)
	run, err := p.Run(ctx, cmd)
	return run, stderr, ProgramError(c.role, c.spec, err)
}

// buildFor returns the build that a call runs, and its limits.
func (s *Suite) buildFor(ctx context.Context, c call) (*program.Program, runner.Limits, error) {
	if c.quick != nil {
		return c.quick.Program, c.quick.Limit(s.limits), nil
	}
	p, err := s.Build(ctx, c.role, c.spec)
	if err != nil {
		return nil, runner.Limits{}, err
	}
	return p, s.limitsFor(p), nil
}

// workingFiles returns the program's own data files and the test's, or nil if there are none.
func (c call) workingFiles(p *program.Program) (fs.FS, error) {
	files := p.Data()
	if c.files != nil {
		given, err := program.ReadFiles(c.files.FS, c.files.Path)
		if err != nil {
			return nil, fmt.Errorf("cannot read the test's files: %w", err)
		}
		for _, name := range slices.Sorted(maps.Keys(given)) {
			if files[name] != nil {
				return nil, fmt.Errorf("it and %s both have a file %q; rename one", display.Escape(c.files.Path), name)
			}
			files[name] = given[name]
		}
	}
	if len(files) == 0 {
		return nil, nil
	}
	return fstest.MapFS(files), nil
}

// limitsFor gives a built-in no limits, which lets it run without a process.
func (s *Suite) limitsFor(p *program.Program) runner.Limits {
	if p.Builtin() {
		return runner.Limits{}
	}
	return s.limits
}

// runError describes a call that crashed or broke a limit.
func (s *Suite) runError(c call, run runner.Result, stderr *spool.Tail) error {
	on := "this input"
	if c.test != "" {
		on = "test " + display.Escape(c.test)
	}
	message := fmt.Sprintf("%s failed on %s: %s", c, on, ending.Describe(run, s.limits))
	if text := quote(string(stderr.Bytes())); text != "" {
		message += "\n" + text
	}
	return errors.New(message)
}
