package verify

import (
	"cmp"
	"context"
	"fmt"
	"runtime"
	"slices"
	"sync"
	"time"

	"github.com/judge/judge/internal/author/bounds"
	"github.com/judge/judge/internal/base/display"
	"github.com/judge/judge/internal/grade"
	"github.com/judge/judge/internal/grade/suite"
	"github.com/judge/judge/internal/problem"
	"github.com/judge/judge/internal/program"
	"github.com/judge/judge/internal/program/memo"
	"github.com/judge/judge/internal/result"
)

// Options adjust a Run.
type Options struct {
	// Jobs is how many programs run at once; the default is one for each core.
	Jobs int

	// Progress is told how far the present stage has come. Calls never overlap.
	Progress func(done, total int, doing string)
}

type verifier struct {
	suite       *suite.Suite
	problem     *problem.Problem
	stepCache   *memo.Table        // what the problem's own programs did
	resultCache *grade.ResultCache // what solutions did
	slots       chan struct{}      // one for each running job
	tests       []*test            // in judging order
	extraInputs []*test            // from the generators that make no tests

	validators    []int  // the indexes of those that can run
	validatorsKey string // of their programs
	validatorErr  error  // why one cannot be opened

	mu          sync.Mutex
	progress    func(done, total int, doing string)
	done, total int
	findings    []Finding         // not yet merged
	summaries   map[string]string // by check
	results     []*grade.ProgramResults
}

// A test is a problem's test and what is known of it so far.
type test struct {
	problem.Test
	index      int
	usable     bool   // no stage has failed on it
	inputKey   string // of the file or generator call that makes its input
	input      inputInfo
	madeAt     time.Time // zero if its input was cached
	goals      bounds.Goals
	contentKey string // of its input and answer
	answer     answerInfo
}

func newVerifier(s *suite.Suite, o Options) *verifier {
	v := &verifier{
		suite: s, problem: s.Problem, progress: o.Progress, summaries: map[string]string{},
		stepCache:   memo.Open(s.Builder.Cache, string(grade.ForVerifying), "facts", s.Problem.ID, s.Builder.LowLimits()),
		resultCache: grade.NewResultCache(s, grade.ForVerifying),
		slots:       make(chan struct{}, cmp.Or(o.Jobs, runtime.GOMAXPROCS(0))),
	}
	for i, t := range s.Problem.Tests {
		v.tests = append(v.tests, &test{Test: t, index: i, usable: true})
	}
	return v
}

// Run verifies the problem of s. It returns an error only if ctx ends.
func Run(ctx context.Context, s *suite.Suite, o Options) (*Result, error) {
	v, p := newVerifier(s, o), s.Problem
	r := &Result{Problem: p.ID, Origin: p.Origin, Tests: len(p.Tests)}
	stage := func(parts ...func(context.Context)) {
		v.done, v.total = 0, 0
		inParallel(parts, func(_ int, part func(context.Context)) { part(ctx) })
	}
	v.checkLayout()
	stage(v.makeInputs)
	v.findDuplicates()
	stage(v.validateInputs)
	stage(v.makeAnswers)
	stage(v.tryChecker)
	v.findSameAnswers()
	stage(v.probeValidator, v.probeChecker, v.runValidationCases)
	stage(v.runBrute, func(ctx context.Context) { r.Solutions = v.runSolutions(ctx) })
	stage(v.regenerate) // last, so that the clock has moved on

	v.saveCaches()
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	for _, results := range v.results {
		r.Runs += results.Runs()
	}
	r.SuggestedTimeLimit = suggestTimeLimit(p, r.Solutions)
	v.soften()
	r.Findings = merge(v.findings)
	r.Checks = listChecks(v.summaries, r.Findings)
	r.Sound = r.Count(Fault)+r.Count(Unchecked) == 0
	return r, nil
}

func (v *verifier) saveCaches() {
	v.stepCache.Save()
	v.resultCache.Save()
	for _, results := range v.results {
		results.Save()
	}
}

// file names the file that a test's input comes from.
func (t *test) file() string {
	switch {
	case t.Input != nil:
		return t.Input.Path
	case t.Generator.Spec != nil:
		return problem.ConfigFile
	}
	return t.Generator.Program.Name
}

func usable(t *test) bool  { return t.usable }
func group(t *test) string { return t.Group }

// exclude keeps tests out of all later steps.
func exclude(tests []*test) {
	for _, t := range tests {
		t.usable = false
	}
}

func filter(tests []*test, keep func(*test) bool) []*test {
	return slices.DeleteFunc(slices.Clone(tests), func(t *test) bool { return !keep(t) })
}

// splitBy makes a list of tests for each key, and keeps their order.
func splitBy[K comparable](tests []*test, key func(*test) K) (lists [][]*test) {
	index := map[K]int{}
	for _, t := range tests {
		i, ok := index[key(t)]
		if !ok {
			i, index[key(t)] = len(lists), len(lists)
			lists = append(lists, nil)
		}
		lists[i] = append(lists[i], t)
	}
	return lists
}

// checkLayout finds what shows without running anything.
func (v *verifier) checkLayout() {
	p := v.problem
	v.summarise(checkTests, "%s in %s", display.Count(len(p.Tests), "test"), display.Count(len(splitBy(v.tests, group)), "group"))
	if len(p.Tests) == 0 {
		v.report(Fault, checkTests, "tests", nil, "the problem has no tests", "add some with `judge add`, or a [[generator]]")
	}
	for _, g := range p.Groups {
		if g.Points > 0 && !p.HasTests(g) {
			v.report(Fault, checkTests, problem.ConfigFile, nil,
				fmt.Sprintf("group %q is worth %v points and has no tests, so nobody can earn them", g.Name, g.Points),
				"put tests in tests/"+g.Name+", or remove the group")
		}
	}
	if !p.Validates() {
		v.report(Warning, checkInputs, p.Advice.ValidatorFile, nil, "there is no validator or spec, so nothing holds the inputs to the statement", p.Advice.AddValidator)
	}
	if !slices.ContainsFunc(p.Solutions, func(s problem.Solution) bool { return !hasVerdict(s.Expect, result.AC) }) {
		v.report(Warning, checkSolutions, "solutions", nil, "there is no wrong solution, so nothing shows that the tests catch one", p.Advice.AddWrongSolution)
	}
	v.checkDrivers()
}

// checkDrivers warns of each driver that no right solution tries, since its faults would look
// like a submission's.
func (v *verifier) checkDrivers() {
	p, b := v.problem, v.suite.Builder
	for _, id := range p.DriverLanguages() {
		driver, err := b.Driver(p.Drivers, id)
		if err != nil {
			v.report(Warning, checkSolutions, "solutions", nil, err.Error(), "correct it; no submission in that language can be judged")
			continue
		}
		if !slices.ContainsFunc(p.Drivers.Examples, func(spec program.Spec) bool {
			spec.Drivers = p.Drivers
			example, err := b.Open(spec)
			return err == nil && example.Driver() != nil && example.Driver().Digest() == driver.Digest()
		}) {
			v.report(Warning, checkSolutions, "solutions", nil,
				"no right solution uses the driver "+p.Drivers.ByLanguage[id].Name+", so a fault in it would look like the submission's",
				"add an accepted solution in its language")
		}
	}
}
