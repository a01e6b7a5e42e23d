package suite

import (
	"context"
	"sync"
	"sync/atomic"

	"github.com/judge/judge/internal/grade/testcase"
	"github.com/judge/judge/internal/problem"
	"github.com/judge/judge/internal/program"
	"github.com/judge/judge/internal/program/once"
)

// quickBuilds are those of one search.
type quickBuilds struct {
	ctx        context.Context // of the ordinary builds that replace them
	optimising sync.WaitGroup
	byDigest   once.Map[string, *quickBuild]
	used       atomic.Bool
}

type quickBuild struct {
	*program.Quick
	optimise  sync.Once
	optimised chan struct{} // closed when the ordinary build has ended
}

type quickKey struct{}

// WithQuickBuilds lets a search use quick builds of the generators, validators and checkers:
//
//   - What a quick build fails to do is repeated with the ordinary one, and so is a checker's
//     decision unless it accepts.
//   - A validator's refusal stands, since it mostly just discards an input. Before reporting
//     one, repeat the work under [Ordinary].
//   - A generator has a quick build only if something validates its output. That is never cached.
//
// Call stop when the work under the context has ended.
func WithQuickBuilds(ctx context.Context) (_ context.Context, stop func()) {
	background, cancel := context.WithCancel(ctx)
	builds := &quickBuilds{ctx: background}
	return context.WithValue(ctx, quickKey{}, builds), func() { cancel(); builds.optimising.Wait() }
}

// Ordinary undoes WithQuickBuilds.
func Ordinary(ctx context.Context) context.Context { return context.WithValue(ctx, quickKey{}, nil) }

// UsedQuickBuild reports whether a quick build has run under ctx.
func UsedQuickBuild(ctx context.Context) bool {
	builds, ok := ctx.Value(quickKey{}).(*quickBuilds)
	return ok && builds.used.Load()
}

// quick returns the quick build to use for a program, or nil for the ordinary one.
func (s *Suite) quick(ctx context.Context, role string, spec *program.Spec) *quickBuild {
	builds, ok := ctx.Value(quickKey{}).(*quickBuilds)
	if !ok || spec.Builtin != "" || role == "generator" && !s.Problem.Validates() {
		return nil
	}
	p, err := s.Open(role, spec)
	if err != nil {
		return nil
	}
	if _, built := s.built.Load(p.Digest()); built {
		return nil
	}
	q, _ := builds.byDigest.Get(ctx, p.Digest(), func(ctx context.Context) (*quickBuild, error) {
		if q := p.Quick(ctx); q != nil {
			return &quickBuild{Quick: q, optimised: make(chan struct{})}, nil
		}
		return nil, ctx.Err()
	})
	return q
}

// tryQuick calls run with a program's quick build, if there is one to use, and reports whether
// what that did stands. If not, the caller does the same with the ordinary build.
func (s *Suite) tryQuick(ctx context.Context, role string, spec *program.Spec, run func(*program.Quick) (stands bool)) bool {
	q := s.quick(ctx, role, spec)
	if q == nil {
		return false
	}
	builds := ctx.Value(quickKey{}).(*quickBuilds)
	builds.used.Store(true)
	stands := run(q.Quick)
	if !stands && ctx.Err() == nil || q.Slow() {
		// It goes on in the background, as ctx may last for just one input.
		q.optimise.Do(func() {
			builds.optimising.Go(func() {
				defer close(q.optimised)
				_, _ = s.Build(builds.ctx, role, spec) // whoever needs it gets the error
			})
		})
	}
	if !stands {
		select {
		case <-q.optimised:
		case <-ctx.Done():
		}
	}
	return stands
}

// Draft returns a generated test's case without its answer, as the generator's quick build makes
// it. That is very likely the test, but no failure on it may be reported. ok is false if there is
// no draft, or no need for one.
func (s *Suite) Draft(ctx context.Context, t problem.Test) (tc testcase.Case, ok bool) {
	if t.Input != nil || t.Generator.Spec != nil || s.quick(ctx, "generator", &t.Generator.Program) == nil {
		return tc, false
	}
	key, err := s.inputKey(ctx, t)
	if _, cached := s.Builder.Cache.Get(inputNamespace, key); cached || err != nil {
		return tc, false
	}
	input, err := s.Generate(ctx, t)
	return testcase.Case{Input: input, Rules: t.Rules}, err == nil && verifyChecksum(t, "input", t.Checksums.Input, input) == nil
}
