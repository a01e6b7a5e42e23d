package suite

import (
	"cmp"
	"context"
	"slices"
	"sync"
	"time"

	"github.com/judge/judge/internal/grade/kind"
	"github.com/judge/judge/internal/grade/protocol"
	"github.com/judge/judge/internal/problem"
	"github.com/judge/judge/internal/program"
	"github.com/judge/judge/runner"
)

// A Tool is a checker, or the tool of the problem's kind, with what messages call it.
type Tool struct {
	Role string
	*problem.Tool
}

// Tools returns the problem's programs that decide a verdict, the checkers first.
func (s *Suite) Tools() []Tool {
	var tools []Tool
	for i := range s.Problem.Checker.Tools {
		tools = append(tools, Tool{"checker", &s.Problem.Checker.Tools[i]})
	}
	if role, tool := s.Kind.Tool(); tool != nil && !slices.Contains(tools, Tool{role, tool}) {
		tools = append(tools, Tool{role, tool})
	}
	return tools
}

// BuildTools builds all the Tools at once.
func (s *Suite) BuildTools(ctx context.Context) error {
	tools := s.Tools()
	errs := make([]error, len(tools))
	var builds sync.WaitGroup
	for i, t := range tools {
		builds.Go(func() { _, errs[i] = s.Build(ctx, t.Role, &t.Program) })
	}
	builds.Wait()
	slices.Reverse(errs) // the kind's tool runs first, so its error comes first
	return cmp.Or(errs...)
}

// Run runs a program as the problem's kind does. It fills in r.Tool and r.Cache.
func (s *Suite) Run(ctx context.Context, r kind.Request) (_ *kind.Outcome, err error) {
	if role, tool := s.Kind.Tool(); tool != nil {
		if r.Tool, err = s.prepare(ctx, Tool{role, tool}, r.Case.Rules); err != nil {
			return nil, err
		}
	}
	r.Cache, r.Solver = s.Builder.Cache, r.Solver || s.MayUseStreams(r.Program)
	return s.Kind.Run(ctx, r)
}

// prepare builds a tool and applies a test's rules to it.
func (s *Suite) prepare(ctx context.Context, t Tool, rules problem.Rules) (protocol.Tool, error) {
	built, err := s.Build(ctx, t.Role, &t.Program)
	return s.withRules(t, built, rules), err
}

func (s *Suite) withRules(t Tool, built *program.Program, rules problem.Rules) protocol.Tool {
	tool := protocol.Tool{Tool: *t.Tool, Role: t.Role, Built: built, Limits: s.toolLimits(), Cache: s.Builder.Cache}
	tool.Args, tool.MaxScore = rules.ArgsFor(*t.Tool), cmp.Or(rules.MaxScore, t.MaxScore)
	return tool
}

// toolLimits are the limits of the problem's own programs, but for those that it states.
func (s *Suite) toolLimits() runner.Limits {
	limits, stated := s.limits, s.Problem.ToolLimits
	if stated.Time > 0 {
		limits.CPU, limits.Wall = stated.Time, stated.Time*3/2+time.Second
	}
	limits.Memory, limits.Output = cmp.Or(stated.Memory, limits.Memory), cmp.Or(stated.Output, limits.Output)
	limits.Scratch = stated.Output
	return limits
}
