package verify

import (
	"context"

	"github.com/judge/judge/internal/author/probe"
	"github.com/judge/judge/internal/grade/suite"
	"github.com/judge/judge/internal/problem"
	"github.com/judge/judge/internal/program/memo"
)

type probeFunc func(context.Context, *suite.Suite, []problem.Test) ([]probe.Flaw, error)

// probeValidator warns of the damaged inputs that are accepted. It waits until every validator
// runs, and accepts every test.
func (v *verifier) probeValidator(ctx context.Context) {
	if p := v.problem; p.InputSpec == nil && len(v.tests) > 0 && len(v.validators) > 0 && len(v.validators) == len(p.Validators) && !v.hasFault(checkInputs) {
		v.summarise(checkValidator, "tried with damaged inputs")
		v.probe(ctx, checkValidator, probe.Validator, func(t *test) string { return v.validationKey(t, t.Group) })
	}
}

// probeChecker warns of the damaged outputs that are accepted. They say nothing new of a
// checker that has a fault.
func (v *verifier) probeChecker(ctx context.Context) {
	if key, err := v.suite.CheckerKey(ctx); err == nil && !v.hasFault(checkChecker) {
		v.probe(ctx, checkChecker, probe.Checker, func(t *test) string { return key + t.contentKey })
	}
}

// probe reports the flaws that find returns. key covers all that they depend on, test by test.
func (v *verifier) probe(ctx context.Context, check string, find probeFunc, key func(*test) string) {
	keys, byName := []string{"probe", check, v.checkerName(), v.validatorName()}, map[string]*test{}
	var tests []problem.Test
	for _, t := range filter(v.tests, usable) {
		tests, keys, byName[t.Name] = append(tests, t.Test), append(keys, t.Name, key(t)), t
	}
	defer v.acquireJob()()
	v.advance(0, 1, "trying damaged texts")
	defer v.advance(1, 0, "")
	flaws, err := memo.Do(v.stepCache, memo.Key(keys...), func() ([]probe.Flaw, error) { return find(ctx, v.suite, tests) })
	if err != nil { // its text could quote a hidden test
		v.report(Warning, check, problem.ConfigFile, nil, "damaged texts could not be tried, because the machine disturbed a run or a test changed", "verify again")
	}
	for _, f := range flaws {
		v.report(Warning, check, f.File, byName[f.Test], f.Message, f.Fix)
	}
}
