package suite

import (
	"context"
	"sync"

	"github.com/judge/judge/internal/problem"
	"github.com/judge/judge/internal/program"
)

// Builds are the builds of a problem's programs that StartBuilds began.
type Builds struct {
	all, judging sync.WaitGroup
	generators   map[string]chan struct{} // by name, as many generators may share one program
}

// Prebuild is StartBuilds, and waits for them.
func (s *Suite) Prebuild(ctx context.Context, jobs int) { s.StartBuilds(ctx, jobs).Wait() }

// StartBuilds builds everything that making and judging a new input needs, about jobs programs
// at once. A failure is reported later, when that program is used.
func (s *Suite) StartBuilds(ctx context.Context, jobs int) *Builds {
	b, p := &Builds{generators: map[string]chan struct{}{}}, s.Problem
	var queue []func()
	add := func(role string, spec *program.Spec, mayBeQuick bool, done func()) {
		queue = append(queue, func() {
			defer done()
			if !mayBeQuick || s.quick(ctx, role, spec) == nil {
				_, _ = s.Build(ctx, role, spec)
			}
		})
	}
	_, ofKind := s.Kind.Tool()
	for _, t := range s.Tools() {
		add(t.Role, &t.Program, t.Tool != ofKind, b.judging.Done)
	}
	for i := range p.Validators {
		add("validator", &p.Validators[i], true, b.judging.Done)
	}
	if p.Reference != nil {
		add("reference", p.Reference, false, b.judging.Done)
	}
	if s.BruteSolves() {
		add(bruteRole, p.Brute, false, b.judging.Done)
	}
	b.judging.Add(len(queue))
	for i := range p.Generators {
		if g := &p.Generators[i]; g.Spec == nil && b.generators[g.Program.Name] == nil {
			built := make(chan struct{})
			b.generators[g.Program.Name] = built
			add("generator", &g.Program, true, func() { close(built) })
		}
	}

	// With one more than jobs, the last build seldom runs alone while cores are idle.
	running := make(chan struct{}, jobs+1)
	b.all.Go(func() {
		for _, build := range queue {
			running <- struct{}{}
			b.all.Go(func() { build(); <-running })
		}
	})
	return b
}

// Wait waits for all the builds.
func (b *Builds) Wait() { b.all.Wait() }

// WaitForJudging waits for all but the generators.
func (b *Builds) WaitForJudging() { b.judging.Wait() }

// Pending returns a channel that is closed when g is built, or nil if it is so already.
func (b *Builds) Pending(g *problem.Generator) <-chan struct{} {
	built := b.generators[g.Program.Name]
	select {
	case <-built:
		return nil
	default:
		return built
	}
}
