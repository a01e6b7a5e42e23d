package harden

import (
	"context"
	"fmt"
	"path"
	"slices"
	"time"

	"github.com/judge/judge/internal/author/harden/bundle"
	"github.com/judge/judge/internal/author/harden/mutate"
	"github.com/judge/judge/internal/grade"
	"github.com/judge/judge/internal/program"
	"github.com/judge/judge/internal/program/memo"
	"github.com/judge/judge/internal/program/once"
	"github.com/judge/judge/internal/result"
)

// A mutant's time limit is a multiple of its original's time, so that one that loops costs
// little.
const (
	slowdown        = 10
	startupSlowdown = 3
	extraTime       = 50 * time.Millisecond
)

// A fate is what became of a mutant on the problem's own tests.
type fate string

const (
	unusable fate = "unusable" // it does not compile, or has no verdict
	caught   fate = "caught"
	passed   fate = "passed"
)

// A mutant is an original with one change.
type mutant struct {
	mutate.Mutant
	session  *session
	of       *original
	builder  *bundle.Builder
	key      string
	order    [2]int
	quick    *program.Program // from a bundle
	ordinary once.Value[*program.Program]
}

// startMutants adds the tasks that build the mutants of each original. One that starts sooner,
// as a compiled program does, gets more of the time, since its mutants cost less to try.
func (s *session) startMutants() {
	building, judging := &account{share: mutantShare}, &account{share: mutantShare}
	var tasks []*task
	for i, o := range s.originals {
		builder := bundle.New(o.prog, func(ctx context.Context, p *program.Program) (bool, error) { return s.passesSmallest(ctx, o, p) })
		var all []*mutant
		for j, m := range builder.Mutants() {
			key := memo.Key(o.key, m.File, fmt.Sprint(m.Start, m.End), m.New)
			all = append(all, &mutant{Mutant: m, session: s, of: o, builder: builder, key: key, order: [2]int{i, j}})
		}
		s.result.Untried += len(all)
		owner := &account{share: o.speed(), spent: time.Second}
		for size := max(builder.Size()/4, 1); len(all) > 0; size = builder.Size() { // the likeliest gaps wait only for a small build
			chunk := all[:min(size, len(all))]
			all = all[len(chunk):]
			tasks = append(tasks, &task{queue: building, owner: owner, step: func(ctx context.Context) bool {
				return s.buildMutants(ctx, chunk, judging, owner)
			}})
		}
	}
	if len(tasks) == 0 {
		s.note("No mutants were made, as neither the reference nor an accepted solution has a source that judge can change. So only bounds and given programs were looked at.")
	}
	s.schedule.add(tasks...)
}

// passesSmallest reports whether p, which should behave like o, passes the smallest tests.
func (s *session) passesSmallest(ctx context.Context, o *original, p *program.Program) (bool, error) {
	for _, t := range s.tests[:min(len(s.tests), 2)] {
		in, err := s.loadTest(ctx, t)
		if err != nil {
			return false, err
		}
		if c, err := grade.Screen(ctx, s.suite, p, o.limits, in.Case); err != nil || c.Verdict != result.AC {
			return false, s.hide(in, err)
		}
	}
	return true, nil
}

// buildMutants builds some mutants of one original, and adds a task to judge each.
func (s *session) buildMutants(ctx context.Context, ms []*mutant, queue, owner *account) (done bool) {
	fates, changes := make([]fate, len(ms)), make([]mutate.Mutant, len(ms))
	for i, m := range ms {
		s.table.Get(m.key, &fates[i])
		changes[i] = m.Mutant
	}
	built := make([]*program.Program, len(ms))
	if o := ms[0].of; slices.Contains(fates, "") || slices.Contains(fates, passed) {
		if o.leftOut.Load() {
			return true
		}
		if s.spent() > lastBuild {
			s.late.Store(true)
			return true
		}
		var err error
		if built, err = ms[0].builder.Build(ctx, changes); ctx.Err() != nil {
			return false
		} else if err != nil {
			s.warnOnce("build", "the mutants of "+o.prog.Name()+" could not be built", err)
			return true
		}
	}
	var tasks []*task
	for i, m := range ms {
		switch m.quick = built[i]; {
		case m.quick == nil && fates[i] != caught:
			s.settle(m, unusable)
		case fates[i] == caught, fates[i] == passed:
			s.settle(m, fates[i])
		default:
			tasks = append(tasks, &task{queue: queue, owner: owner, step: m.judgeOnTests()})
		}
	}
	s.schedule.add(tasks...)
	return true
}

// judgeOnTests returns the step of a task that finds the mutant's fate.
func (m *mutant) judgeOnTests() func(context.Context) bool {
	s := m.session
	var left []*oldTest
	return func(ctx context.Context) (done bool) {
		if left == nil {
			left = s.testsByPromise()
		}
		for start := time.Now(); len(left) > 0; left = left[1:] {
			if time.Since(start) > 10*stepTime {
				return false
			}
			fails, err := m.failsTest(ctx, left[0])
			switch {
			case ctx.Err() != nil:
				return false
			case err != nil:
				s.warnOnce(string(KindMutant), m.what()+" could not be judged", err)
				fallthrough
			case m.of.leftOut.Load():
				s.settle(m, unusable)
				return true
			case fails:
				s.settle(m, caught)
				return true
			}
		}
		s.settle(m, passed)
		return true
	}
}

// failsTest reports whether one of the problem's tests catches m.
func (m *mutant) failsTest(ctx context.Context, t *oldTest) (bool, error) {
	s := m.session
	in, err := s.loadTest(ctx, t)
	if err != nil {
		return false, err
	}
	base, err := s.baseline(ctx, m.of, in)
	if err != nil {
		return false, err
	} else if base.Verdict != result.AC {
		s.leaveOut(m.of, base.Verdict, t.Name)
		return false, nil
	}
	o, err := m.try(ctx, in)
	switch {
	case err != nil, !o.Caught:
	case o.Verdict == result.TLE && m.timeLimit(base) == m.of.limits.Time: // it may be only a little slower
		o, err = m.confirm(ctx, in, false)
	default:
		o, err = m.try(ctx, in) // it must not be chance, or a moment of load
	}
	if t.runs.Add(1); o.Caught {
		t.catches.Add(1)
	}
	return o.Caught, s.hide(in, err)
}

// settle counts a mutant's fate, and makes one that has passed a target.
func (s *session) settle(m *mutant, f fate) {
	if f != unusable || m.quick == nil {
		s.table.Put(m.key, f)
	}
	s.mu.Lock()
	if s.result.Untried--; f != unusable {
		s.result.Mutants++
	}
	if f == caught {
		s.result.Caught++
	}
	s.mu.Unlock()
	if f == passed {
		edit := &Edit{File: m.file(), Line: m.Line, Before: m.Before, After: m.After}
		s.addTarget(&target{subject: m, kind: KindMutant, what: m.what(), slug: m.Kind, edit: edit, key: m.key, order: m.order, importance: 1, extras: m.of.speed()})
	}
	s.showProgress()
}

// file names the changed file as the user would.
func (m *mutant) file() string {
	for _, f := range m.of.prog.OwnFiles() {
		if f.Staged == path.Join("src", m.File) || f.Staged == m.File {
			return f.Name
		}
	}
	return m.File
}

func (m *mutant) what() string { return fmt.Sprintf("%s in %s:%d", m.Kind, m.file(), m.Line) }

// timeLimit returns the mutant's limit for an input on which its original did as base says.
func (m *mutant) timeLimit(base result.Case) time.Duration {
	o := m.of
	return min(startupSlowdown*o.startup+slowdown*max(base.CPU.Duration()-o.startup, 0)+extraTime, o.limits.Time)
}

func (m *mutant) try(ctx context.Context, in *input) (outcome, error) {
	base, err := m.session.baseline(ctx, m.of, in)
	if err != nil || base.Verdict != result.AC {
		return outcome{}, err
	}
	limits := m.of.limits
	limits.Time = m.timeLimit(base)
	c, err := grade.Screen(ctx, m.session.suite, m.quick, limits, in.Case)
	if err != nil {
		return outcome{}, err
	}
	return outcomeOf(c), nil
}

// confirm has an ordinary build repeat a broken limit. In C and C++ it also repeats the failure
// that a test is named for, since undefined behaviour may differ in a bundle.
func (m *mutant) confirm(ctx context.Context, in *input, lead bool) (outcome, error) {
	o, err := m.try(ctx, in)
	if err != nil || !o.Caught {
		return o, err
	}
	prog := m.quick
	if lang := m.of.prog.BaseLanguage(); overLimit(o.Verdict) || lead && (lang == "c" || lang == "cpp") {
		if prog, err = m.ordinary.Get(ctx, m.buildOrdinary); err != nil {
			return outcome{}, err
		}
	} else if in.large() {
		return o, nil // it has failed twice, and more runs are slow
	}
	return m.session.failsSurely(ctx, prog, m.of.limits, in)
}

func (m *mutant) buildOrdinary(ctx context.Context) (*program.Program, error) {
	p, err := m.of.prog.Edited(ctx, m.File, m.Apply(m.of.prog.Code().Files[m.File]))
	if err != nil {
		return nil, err
	}
	return p, p.Build(ctx)
}
