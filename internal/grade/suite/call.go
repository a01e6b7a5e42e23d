package suite

import (
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"sync"

	"github.com/judge/judge/internal/base/display"
	"github.com/judge/judge/internal/base/spool"
	"github.com/judge/judge/internal/grade/ending"
	"github.com/judge/judge/internal/program"
	"github.com/judge/judge/runner"
)

// compilerBytes bounds the compiler's words in a message.
const compilerBytes = 2048

// A call is one run of one of the problem's own programs.
type call struct {
	role  string // "generator", "reference", ...
	spec  *program.Spec
	args  []string
	stdin Data
	test  string // "" for an input that is not a test
}

func (c call) String() string {
	words := []string{"the", c.role, display.Escape(c.spec.Name)}
	for _, arg := range c.args {
		words = append(words, display.ShellQuote(arg))
	}
	return strings.Join(words, " ")
}

// An opened program has had its sources read, which happens once for a Suite.
type opened struct {
	once    sync.Once
	program *program.Program
	err     error
}

func (s *Suite) open(c call) (*program.Program, error) {
	s.mu.Lock()
	o := s.programs[c.spec]
	if o == nil {
		o = new(opened)
		s.programs[c.spec] = o
	}
	s.mu.Unlock()
	o.once.Do(func() { o.program, o.err = s.Builder.Open(*c.spec) })
	return o.program, c.blame(o.err)
}

// key returns all that shapes the program of c, without building it.
func (s *Suite) key(ctx context.Context, c call) (string, error) {
	p, err := s.open(c)
	if err != nil {
		return "", err
	}
	key, err := p.Key(ctx)
	return key, c.blame(err)
}

// blame puts an error down to the program of c. A compile error is passed on as
// text alone, so that no caller can take it for the submission's.
func (c call) blame(err error) error {
	if err == nil {
		return nil
	}
	name := display.Escape(c.spec.Name)
	if compile, ok := errors.AsType[*program.CompileError](err); ok {
		if strings.Contains(compile.Output, "testlib.h: No such file") || strings.Contains(compile.Output, "'testlib.h' file not found") {
			return fmt.Errorf("the %s %s needs testlib.h, which does not come with judge\n"+
				"get it from github.com/MikeMirzayanov/testlib, and put it in the problem's folder or give --include DIR", c.role, name)
		}
		output := display.Head([]byte(compile.Output), compilerBytes)
		return fmt.Errorf("the %s %s does not compile:\n%s", c.role, name, display.EscapeLines(strings.TrimSpace(string(output))))
	}
	return fmt.Errorf("the %s %s: %w", c.role, name, err)
}

// run makes the call, and returns how it ended and the end of its stderr.
func (s *Suite) run(ctx context.Context, c call, stdout io.Writer) (runner.Result, string, error) {
	p, err := s.open(c)
	if err != nil {
		return runner.Result{}, "", err
	}
	stdin, release, err := c.stdin.Open(ctx)
	if err != nil {
		return runner.Result{}, "", err
	}
	defer release()
	var stderr spool.Tail
	cmd := runner.Command{Args: c.args, Stdin: stdin, Stdout: stdout, Stderr: &stderr}
	if !p.Builtin() { // the judge's own code needs no limits, and so no process
		cmd.Limits = s.limits
	}
	if err := p.Build(ctx); err != nil {
		return runner.Result{}, "", c.blame(err)
	}
	result, err := p.Run(ctx, cmd)
	return result, display.EscapeLines(strings.TrimSpace(string(stderr.Bytes()))), c.blame(err)
}

// produce makes a call that must succeed.
func (s *Suite) produce(ctx context.Context, c call, stdout io.Writer) error {
	result, stderr, err := s.run(ctx, c, stdout)
	if err != nil || result.Status == runner.OK {
		return err
	}
	return s.fault(c, result, stderr)
}

func (s *Suite) fault(c call, result runner.Result, stderr string) error {
	on := "this input"
	if c.test != "" {
		on = "test " + display.Escape(c.test)
	}
	message := fmt.Sprintf("%s failed on %s: %s", c, on, ending.Describe(result, s.limits))
	if stderr != "" {
		message += "\n" + stderr
	}
	return errors.New(message)
}
