package suite

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"slices"
	"sync"

	"github.com/judge/judge/checker"
	"github.com/judge/judge/internal/base/display"
	"github.com/judge/judge/internal/grade/interactive"
	"github.com/judge/judge/internal/grade/protocol"
	"github.com/judge/judge/internal/problem"
	"github.com/judge/judge/internal/program/cache"
)

// BuildTools builds the problem's checkers and its interactor, side by side.
func (s *Suite) BuildTools(ctx context.Context) error {
	var checkers, interactor error
	var building sync.WaitGroup
	if s.Problem.Interactor != nil {
		building.Go(func() { _, interactor = s.Interactor(ctx, Data{}) })
	}
	_, checkers = s.Checkers(ctx, Data{})
	building.Wait()
	return cmp.Or(interactor, checkers)
}

// Comparison returns how outputs for an input are compared, where no program does it.
func (s *Suite) Comparison(input Data) checker.Checker {
	return *cmp.Or(input.rules.Compare, &s.Problem.Checker.Compare)
}

// Checkers returns the programs that must all accept an output for an input, built.
func (s *Suite) Checkers(ctx context.Context, input Data) ([]protocol.Tool, error) {
	var tools []protocol.Tool
	for i := range s.Problem.Checker.Tools {
		tool, err := s.tool(ctx, "checker", &s.Problem.Checker.Tools[i], input.rules)
		if err != nil {
			return nil, err
		}
		tools = append(tools, tool)
	}
	return tools, nil
}

// Interactor returns the interactor for an input, built. The problem must have one.
func (s *Suite) Interactor(ctx context.Context, input Data) (protocol.Tool, error) {
	return s.tool(ctx, "interactor", s.Problem.Interactor, input.rules)
}

func (s *Suite) tool(ctx context.Context, role string, t *problem.Tool, rules problem.Rules) (protocol.Tool, error) {
	c := call{role: role, spec: &t.Program}
	p, err := s.open(c)
	if err != nil {
		return protocol.Tool{}, err
	}
	tool := protocol.Tool{Tool: *t, Role: role, Built: p, Limits: s.limits, Cache: s.Builder.Cache}
	tool.Args, tool.MaxScore = slices.Concat(t.Args, rules.Args), cmp.Or(rules.MaxScore, t.MaxScore)
	return tool, c.blame(p.Build(ctx))
}

// logAnswers reports whether the answers of an interactive problem are what the
// interactor writes for the checker when it meets the reference. Otherwise a test
// with no stored answer has an empty one.
func (s *Suite) logAnswers() bool { return s.Problem.ChecksLog() && s.Problem.Reference != nil }

// logKey extends the reference's key by the interactor's part in an answer.
func (s *Suite) logKey(ctx context.Context, reference string, input Data) (string, error) {
	t := s.Problem.Interactor
	key, err := s.key(ctx, call{role: "interactor", spec: &t.Program})
	return cache.Key(slices.Concat([]string{reference, key}, t.Args, input.rules.Args)...), err
}

// produceAnswer makes a call of the reference.
func (s *Suite) produceAnswer(ctx context.Context, c call, w io.Writer) error {
	if s.Problem.Interactor == nil {
		return s.produce(ctx, c, w)
	}
	interactor, err := s.Interactor(ctx, c.stdin)
	if err != nil {
		return err
	}
	p, err := s.open(c)
	if err != nil {
		return err
	}
	if err := p.Build(ctx); err != nil {
		return c.blame(err)
	}
	input, release, err := c.stdin.Section(ctx)
	if err != nil {
		return err
	}
	defer release()
	o, err := interactive.Session{
		Program: p, Limits: s.limits, Interactor: interactor, Input: input, Answer: io.NewSectionReader(input, 0, 0), KeepLog: true,
	}.Run(ctx)
	if err != nil {
		return err
	}
	defer o.Close()
	switch {
	case o.ProgramFailed():
		return s.fault(c, o.Run, display.EscapeLines(string(o.Stderr.Bytes())))
	case !o.Check.Accepted():
		return fmt.Errorf("%s does not accept %s\n%s", &interactor, c, display.EscapeLines(string(display.Head([]byte(o.Check.Message), compilerBytes))))
	}
	return drain(o.Log, w)
}
