package verify

import (
	"context"
	"fmt"
	"slices"

	"github.com/judge/judge/internal/base/display"
	"github.com/judge/judge/internal/grade/testcase"
	"github.com/judge/judge/internal/problem"
	"github.com/judge/judge/internal/program/memo"
	"github.com/judge/judge/internal/result"
)

// A miss says how a file of invalid/ failed to be refused. The zero miss is none.
type miss struct{ Message, Fix string }

// runInvalid checks that all in invalid/ is refused.
func (v *verifier) runInvalid(ctx context.Context) {
	cases := v.problem.Invalid
	if len(cases) == 0 {
		return
	}
	tests := make([]*test, len(cases))
	for i, c := range cases {
		tests[i] = &test{Test: c.Test, index: i}
	}
	refused := 0
	step[miss]{
		doing: "trying " + problem.InvalidDir + "/",
		work:  func(t *test) (miss, error) { return v.tryInvalid(ctx, cases[t.index]) },
		apply: func(t *test, m miss, err error) {
			file := t.Input.Path
			if output := cases[t.index].Output; output != nil {
				file = output.Path
			}
			switch {
			case err != nil:
				v.reportError(checkInvalid, file, t, err)
			case m != miss{}:
				v.report(Warning, checkInvalid, file, t, m.Message, m.Fix)
			default:
				refused++
			}
		},
	}.run(ctx, v, tests)
	v.summarise(checkInvalid, "%s refused", countOf(refused, len(cases), "case"))
}

func (v *verifier) tryInvalid(ctx context.Context, c problem.Invalid) (miss, error) {
	input, err := v.makeInput(ctx, &test{Test: c.Test})
	if err != nil {
		return miss{}, err
	}
	// With no group of its own, an input is valid if it could be a test of any.
	groups, t := v.groupNames(), &test{Test: c.Test, input: input}
	if c.Group != "" {
		groups = []string{c.Group}
	}
	var found validation
	for _, t.Group = range groups {
		if found, err = v.validation(ctx, t); err != nil {
			return miss{}, err
		} else if found.Reason == "" {
			break
		}
	}
	switch valid := found.Reason == ""; {
	case c.Output != nil && valid:
		return v.tryWrongOutput(ctx, c)
	case c.Output != nil:
		return miss{"its input is invalid, so the checker was not asked: " + found.Reason, "correct the input, or remove the output"}, nil
	case valid && !v.problem.Validates():
		return miss{"there is no validator or spec to refuse it", v.problem.Advice.AddValidator}, nil
	case valid && len(groups) > 1 && t.Group != "":
		return miss{fmt.Sprintf("it is accepted as an input of group %q", t.Group),
			"make the validator or the spec refuse it; if it breaks only one group's rules, move it to " + problem.InvalidDir + "/GROUP/"}, nil
	case valid:
		return miss{"it is accepted as an input", "make the validator or the spec refuse it"}, nil
	}
	return miss{}, nil
}

// groupNames returns the groups that have tests or are declared, or else just "".
func (v *verifier) groupNames() (names []string) {
	for _, g := range slices.Backward(v.problem.Groups) { // the last is the likeliest to accept an input
		names = append(names, g.Name)
	}
	for _, t := range v.tests {
		if !slices.Contains(names, t.Group) {
			names = append(names, t.Group)
		}
	}
	if names == nil {
		return []string{""}
	}
	return names
}

func (v *verifier) tryWrongOutput(ctx context.Context, c problem.Invalid) (miss, error) {
	switch {
	case !v.answersAreOutputs():
		return miss{"not tried, because the problem is " + v.suite.Kind.Name(), "remove it, and add a wrong solution that behaves so"}, nil
	case c.Answer == nil && !v.suite.Solves():
		return miss{"not tried, because nothing gives the answer to its input", "add " + display.Escape(c.Name) + ".ans, or a reference"}, nil
	}
	stored, err := v.suite.Input(ctx, problem.Test{Name: c.Name, Group: c.Group, Input: c.Output}) // read as any stored file is
	if err != nil {
		return miss{}, err
	}
	key, err := v.wrongOutputKey(ctx, c, stored.Input)
	if err != nil {
		return miss{}, err
	}
	return memo.Do(v.stepCache, key, func() (miss, error) {
		tc, err := v.suite.Load(ctx, c.Test)
		if err != nil {
			return miss{}, err
		}
		if got, err := v.checkOutput(ctx, tc, stored.Input); err != nil || got.Verdict != result.AC {
			return miss{}, err
		}
		return miss{"it is accepted as an output", "make the checker reject it, or remove it if it is right"}, nil
	})
}

func (v *verifier) wrongOutputKey(ctx context.Context, c problem.Invalid, output testcase.Data) (string, error) {
	checker, err := v.suite.CheckerKey(ctx)
	if err != nil {
		return "", err
	}
	content, err := v.resultCache.ContentKey(ctx, c.Test)
	if err != nil {
		return "", err
	}
	digest, err := output.Digest()
	return memo.Key("rejects", checker, content, digest), err
}
