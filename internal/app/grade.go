package app

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"

	"github.com/judge/judge/internal/base/archive"
	"github.com/judge/judge/internal/batch"
	"github.com/judge/judge/internal/batch/submission"
	"github.com/judge/judge/internal/grade"
	"github.com/judge/judge/internal/grade/suite"
	"github.com/judge/judge/internal/problem"
	"github.com/judge/judge/internal/problem/catalog"
	"github.com/judge/judge/internal/program"
	"github.com/judge/judge/internal/program/pick"
	"github.com/judge/judge/internal/result"
)

// GradeOptions say what [App.Grade] grades.
type GradeOptions struct {
	Dir     string // a folder or a zip file
	Layout  string // one of [Layouts], or "" for auto
	Problem string // an id or a path; "" takes each submission's from its name
	All     bool   // run every test, even after a failure
	Explain bool   // name the cause and the line of each first failure

	// OnePerson says that a report is for one person, which settles a doubt about the layout.
	OnePerson bool

	// Changed, if set, is a git ref, and only what differs from it is graded.
	// NothingChanged is called if that is nothing.
	Changed        *string
	NothingChanged func()

	Shard result.Shard // its Index and Count; zero for the whole folder
	Queue *string      // if set, the URL of the workers' NATS server
}

// Layouts lists the values of GradeOptions.Layout.
func Layouts() []string { return submission.Layouts() }

// A batchSession is the state of one Grade.
type batchSession struct {
	*App
	dir  string
	only string // the one problem, as an id or a path, or ""

	index   *catalog.Index
	opened  *problem.Problem  // the one problem, if it is a path or the caller has opened it
	exclude map[string]string // folders that hold no submissions, and why
	hide    []string          // from programs
	builder *program.Builder  // has no runner if workers do the grading

	mu    sync.Mutex
	named map[string]*problem.Problem // those that problemNamed has opened
}

// Grade grades the submissions in a folder or a zip file. Their sources can be read until
// the App is closed.
func (a *App) Grade(ctx context.Context, o GradeOptions) (*result.Batch, error) {
	s, err := a.openBatch(ctx, o)
	if err != nil {
		return nil, err
	}
	found, err := s.findSubmissions(o.Layout, o.OnePerson)
	if err != nil {
		return nil, err
	}
	a.onClose(found.Close)
	if o.Changed != nil {
		if err := found.KeepChanged(ctx, *o.Changed); err != nil {
			return nil, Usagef("--changed: %w", err)
		}
		if len(found.Entries) == 0 {
			o.NothingChanged()
		}
	}
	a.warnAll(found.Duplicates())
	var shard *result.Shard
	if o.Shard.Count > 0 {
		shard = found.Shard(o.Shard.Index, o.Shard.Count)
	}
	if len(found.Entries) > largeBatch {
		limitHeapGrowth()
	}

	options := a.gradeOptions()
	options.All, options.Explain = o.All, o.Explain
	var b *result.Batch
	if o.Queue != nil {
		b, err = s.gradeOnWorkers(ctx, *o.Queue, found, options)
	} else {
		b, err = s.gradeHere(ctx, found, options)
	}
	if err != nil {
		return nil, err
	}
	b.Shard = shard
	return b, nil
}

func (a *App) openBatch(ctx context.Context, o GradeOptions) (s *batchSession, err error) {
	if err := errors.Join(needSubmissions("cannot grade", o.Dir), a.checkProblemsFolder()); err != nil {
		return nil, err
	}
	if flag := a.Overrides.Flag(); flag != "" && o.Problem == "" {
		return nil, Usagef("%s changes one problem; name it with --problem", flag)
	}
	if o.Queue == nil {
		a.startRunner()
	}
	s = &batchSession{App: a, dir: o.Dir, only: o.Problem, exclude: map[string]string{}, named: map[string]*problem.Problem{}}
	if err := s.applyTrust(ctx); err != nil {
		return nil, err
	}
	if o.Queue == nil {
		s.builder, err = a.openContainedBuilder(s.hide...)
	} else {
		s.builder, err = a.openBuilderWithoutRunner()
	}
	if err != nil {
		return nil, err
	}
	if _, err := s.builder.Languages.ID(a.Lang); a.Lang != "" && err != nil {
		return nil, Usagef("--lang: %v", err)
	}
	return s, nil
}

// needSubmissions is needFolder, but takes a zip file too.
func needSubmissions(what, name string) error {
	info, err := os.Stat(name)
	if err != nil || info.IsDir() {
		return needFolder(what, name)
	}
	if _, zip := archive.Stem(name); !zip || !info.Mode().IsRegular() {
		return Usagef("%s %q: not a folder or a .zip file", what, name)
	}
	return nil
}

// findSubmissions lists the submissions. Finding none is an error.
func (s *batchSession) findSubmissions(layout string, onePerson bool) (*submission.Set, error) {
	found, err := submission.Find(s.dir, submission.Rules{
		Picker: pick.Picker{Builder: s.builder, Lang: s.Lang, Problem: s.only, Identify: s.index.ID, Drivers: s.driversOf},
		Layout: layout, OnePerson: onePerson, Exclude: s.exclude,
	})
	if err != nil || len(found.Entries) > 0 {
		return found, usage(err)
	}
	found.Close()
	const listed = 20
	lines := []string{"no submissions in " + s.dir}
	if found.Layout != submission.Named {
		lines[0] += ", read as the layout " + found.Layout
		if s.only == "" {
			lines[0] += "; no file is named after a problem, so give --problem"
		}
	} else if s.only == "" {
		lines[0] += "; lay them out as WHO/PROBLEM.ext, PROBLEM/WHO.ext or WHO/PROBLEM/, or give --problem"
	}
	for _, skipped := range found.Skipped[:min(len(found.Skipped), listed)] {
		lines = append(lines, skipped.Path+": "+skipped.Reason)
	}
	if more := len(found.Skipped) - listed; more > 0 {
		lines = append(lines, fmt.Sprintf("and %d more", more))
	}
	return nil, usage(errors.New(strings.Join(lines, "\n")))
}

func (s *batchSession) gradeHere(ctx context.Context, found *submission.Set, options grade.Options) (*result.Batch, error) {
	local := batch.NewLocal(options, s.Lang)
	defer local.Close()
	if err := s.addProblems(ctx, found, local.Add); err != nil {
		return nil, err
	}
	progress := s.ui.StartProgress()
	defer progress.Stop()
	return batch.Run(ctx, found, local, options.Jobs, progress.Batch(len(found.Entries)))
}

// addProblems gives a grader each problem that has submissions.
func (s *batchSession) addProblems(ctx context.Context, found *submission.Set, add func(context.Context, string, *suite.Suite) error) error {
	var names []string
	for _, e := range found.Entries {
		names = append(names, e.Problem)
	}
	slices.Sort(names)
	for _, name := range slices.Compact(names) {
		tests, err := s.suiteOf(ctx, name)
		if err != nil {
			return err
		}
		if err := add(ctx, name, tests); err != nil {
			return usage(err)
		}
		s.announce(tests)
	}
	return nil
}

// problemNamed opens a problem once. It is safe for concurrent use.
func (s *batchSession) problemNamed(name string) (*problem.Problem, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if p := cmp.Or(s.opened, s.named[name]); p != nil {
		return p, nil
	}
	p, err := s.openProblem(name)
	if err == nil {
		s.named[name] = p
		s.onClose(p.Close)
	}
	return p, err
}

// driversOf returns nil for a problem that cannot be opened, which suiteOf will report.
func (s *batchSession) driversOf(name string) *program.Drivers {
	if p, err := s.problemNamed(name); err == nil {
		return p.Drivers
	}
	return nil
}

// suiteOf returns a problem's tests, with a time limit. One that must be derived is
// measured here even for a queue, so that all workers use the same.
func (s *batchSession) suiteOf(ctx context.Context, name string) (_ *suite.Suite, err error) {
	p, err := s.problemNamed(name)
	if err != nil {
		return nil, err
	}
	b := s.builder
	if !p.LacksSolver() {
		p.UseGivenGenerator()
	}
	drawn := func(t problem.Test) bool { return t.Generator != nil && t.Generator.Spec != nil }
	if s.Overrides.Spec != "" && len(p.Tests) > 0 && !slices.ContainsFunc(p.Tests, drawn) {
		s.warn("--spec has no effect: no test of problem %q is drawn from a spec", p.ID)
	}
	if err := p.RequireAnswers(); err != nil {
		return nil, usage(err)
	}
	if b.Runner == nil && p.Limits.Time == 0 && s.TimeLimit == 0 {
		if b, err = s.openContainedBuilder(s.hide...); err != nil {
			return nil, fmt.Errorf("cannot derive the time limit of %s here, so give --time-limit: %w", p.ID, err)
		}
	}
	if b.Runner != nil {
		b.Runner.Hide(p.Dir)
	}
	return s.withTimeLimit(ctx, suite.New(p, b))
}
