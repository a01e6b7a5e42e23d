package verify

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/judge/judge/internal/base/display"
	"github.com/judge/judge/internal/grade/suite"
	"github.com/judge/judge/internal/grade/testcase"
	"github.com/judge/judge/internal/problem"
	"github.com/judge/judge/internal/program/memo"
	"github.com/judge/judge/internal/result"
)

// A miss says how a validation case went wrong. The zero miss is none.
type miss struct {
	Message, Fix string
	Unproven     bool // the case could not be tried in full
}

// runValidationCases checks that the validator and the checker judge each case as expected.
func (v *verifier) runValidationCases(ctx context.Context) {
	cases := v.problem.ValidationCases
	tests := make([]*test, len(cases))
	for i, c := range cases {
		tests[i] = &test{Test: c.Test, index: i}
	}
	met, total := map[bool]int{}, map[bool]int{} // by Right
	for _, c := range cases {
		total[c.Right]++
	}
	step[miss]{
		doing: "trying invalid and valid cases",
		work:  func(t *test) (miss, error) { return v.tryCase(ctx, cases[t.index]) },
		apply: func(t *test, m miss, err error) {
			c := cases[t.index]
			file := cmp.Or(c.Output, c.Input).Path
			switch {
			case err != nil:
				f := v.errorFinding(checkInvalid, file, t, err)
				if c.Advisory {
					f.Level = Warning
				}
				v.add(f)
			case m == miss{}:
				met[c.Right]++
			case c.Advisory, m.Unproven:
				v.report(Warning, checkInvalid, file, t, m.Message, m.Fix)
			default:
				v.report(Fault, checkInvalid, file, t, m.Message, m.Fix)
			}
		},
	}.run(ctx, v, tests)

	var parts []string
	if total[false] > 0 {
		parts = append(parts, countOf(met[false], total[false], "case")+" refused")
	}
	if total[true] > 0 {
		parts = append(parts, countOf(met[true], total[true], "valid output")+" accepted")
	}
	v.summarise(checkInvalid, "%s", strings.Join(parts, ", "))
}

func (v *verifier) tryCase(ctx context.Context, c problem.ValidationCase) (miss, error) {
	input, err := v.makeInput(ctx, &test{Test: c.Test})
	if err != nil {
		return miss{}, err
	}
	groups, t := v.problem.GroupsToTry(c), &test{Test: c.Test, input: input}
	var found validation
	for _, t.Group = range groups {
		if found, err = v.validation(ctx, t); err != nil {
			return miss{}, err
		} else if found.Reason == "" {
			break
		}
	}
	switch valid, p := found.Reason == "", v.problem; {
	case c.Output != nil && valid:
		return v.tryOutput(ctx, c)
	case c.Output != nil:
		return miss{Message: "its input is invalid, so the checker was not asked: " + found.Reason, Fix: "correct the input, or remove the output"}, nil
	case !valid:
		return miss{}, nil
	case p.SkipsValidator || len(v.validators) < len(p.Validators):
		return miss{Message: "no validator that judge can run refuses it", Fix: "try it with a tool that runs the other validators", Unproven: true}, nil
	case !p.Validates():
		return miss{Message: "there is no validator or spec to refuse it", Fix: p.Advice.AddValidator}, nil
	case len(groups) > 1 && t.Group != "":
		return miss{Message: fmt.Sprintf("it is accepted as an input of group %q", t.Group),
			Fix: "make the validator or the spec refuse it; if it breaks only one group's rules, move it to " + problem.InvalidDir + "/GROUP/"}, nil
	case p.InputSpec == nil:
		return miss{Message: "it is accepted as an input", Fix: "make the validator refuse it"}, nil
	}
	return miss{Message: "it is accepted as an input", Fix: "make the validator or the spec refuse it"}, nil
}

func (v *verifier) tryOutput(ctx context.Context, c problem.ValidationCase) (miss, error) {
	switch {
	case !v.answersAreOutputs():
		return miss{Message: "not tried, because the problem is " + v.suite.Kind.Name(), Fix: "remove it, and add a solution that behaves so", Unproven: true}, nil
	case c.Answer == nil && !v.suite.Solves():
		return miss{Message: "not tried, because nothing gives the answer to its input", Fix: "add " + display.Escape(c.Name) + ".ans, or a reference", Unproven: true}, nil
	}
	stored, err := v.suite.Input(ctx, problem.Test{Name: c.Name, Group: c.Group, Input: c.Output}) // read as any stored file is
	if err != nil {
		return miss{}, err
	}
	key, err := v.outputKey(ctx, c, stored.Input)
	if err != nil {
		return miss{}, err
	}
	return memo.Do(v.stepCache, key, func() (miss, error) {
		tc, err := v.suite.Load(ctx, c.Test)
		if err != nil {
			return miss{}, err
		}
		switch got, err := v.checkOutput(ctx, tc, stored.Input); {
		case err != nil || (got.Verdict == result.AC) == c.Right:
			return miss{}, err
		case c.Right:
			return miss{Message: "it is rejected as an output: " + got.Message, Fix: "make the checker accept it, or remove it if it is wrong"}, nil
		}
		return miss{Message: "it is accepted as an output", Fix: "make the checker reject it, or remove it if it is right"}, nil
	})
}

func (v *verifier) outputKey(ctx context.Context, c problem.ValidationCase, output testcase.Data) (string, error) {
	checker, err := v.suite.CheckerKey(ctx)
	if err != nil {
		return "", err
	}
	content, err := v.resultCache.ContentKey(ctx, c.Test)
	if err != nil {
		return "", err
	}
	digest, err := output.Digest()
	return memo.Key(checkInvalid, fmt.Sprint(c.Right), checker, content, suite.RulesKey(c.Rules), digest), err
}
