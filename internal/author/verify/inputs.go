package verify

import (
	"context"
	"fmt"
	"slices"

	"github.com/judge/judge/internal/author/bounds"
	"github.com/judge/judge/internal/grade/suite"
	"github.com/judge/judge/internal/problem"
	"github.com/judge/judge/internal/program/memo"
)

type validation struct {
	Reason string       `json:",omitempty"` // why the input is invalid
	BySpec bool         `json:",omitempty"` // it is the spec that says so
	Goals  bounds.Goals `json:",omitempty"`
}

func (v *verifier) validateInputs(ctx context.Context) {
	p := v.problem
	validators := v.usableValidators(ctx)
	for _, i := range validators {
		key, err := v.suite.ProgramKey(ctx, "validator", &p.Validators[i])
		if err != nil {
			v.reportError(checkInputs, p.Validators[i].Name, nil, err)
			v.validatorErr = err
			return
		}
		v.validatorsKey += key
	}
	if v.validators = validators; len(validators) == 0 && p.InputSpec == nil {
		return
	}
	valid := 0
	step[validation]{
		doing: "validating inputs",
		work:  func(t *test) (validation, error) { return v.validation(ctx, t) },
		apply: func(t *test, found validation, err error) {
			switch {
			case err != nil:
				v.reportError(checkInputs, v.validatorName(), t, err)
			case found.Reason != "":
				t.usable = false
				wrong, judge := "the input", "the validator"
				if t.Generator != nil {
					wrong = "the generator or its arguments"
				}
				if found.BySpec {
					judge = "the spec"
				}
				fix := fmt.Sprintf("correct %s, or %s if the input is allowed", wrong, judge)
				v.report(Fault, checkInputs, t.file(), t, "the input is invalid: "+found.Reason, fix)
			case t.index < len(v.tests): // not an extra input
				valid++
				t.goals = found.Goals
			}
		},
	}.run(ctx, v, filter(slices.Concat(v.tests, v.extraInputs), usable))

	summary := countOf(valid, len(v.tests), "input") + " valid"
	if valid == len(v.tests) {
		summary += v.checkBounds()
	}
	v.summarise(checkInputs, "%s", summary)
}

// usableValidators returns the indexes of the validators to run. An ICPC package may
// have some in languages that judge lacks, which is no fault of the package.
func (v *verifier) usableValidators(ctx context.Context) (usable []int) {
	for i, spec := range v.problem.Validators {
		if v.problem.ValidatorProtocol == problem.ICPC {
			if _, err := v.suite.Builder.OpenOptional(ctx, spec); err != nil {
				v.reportNotRun(checkInputs, spec.Name, err)
				continue
			}
		}
		usable = append(usable, i)
	}
	return usable
}

// validatorName names what decides whether an input is valid.
func (v *verifier) validatorName() string {
	if len(v.validators) > 0 {
		return v.problem.Validators[0].Name
	}
	return v.problem.SpecFile.Name
}

// validation holds a test to the rules of its group, and of each that includes it.
func (v *verifier) validation(ctx context.Context, t *test) (all validation, err error) {
	if v.validatorErr != nil {
		return all, v.validatorErr
	}
	all.Goals = bounds.Goals{}
	all.Reason, err = v.suite.ValidateInEach(t.Group, func(group string) (string, error) {
		found, err := memo.Do(v.stepCache, v.validationKey(t, group), func() (validation, error) { return v.validate(ctx, t, group) })
		all.BySpec = found.BySpec
		all.Goals.Add(found.Goals)
		return found.Reason, err
	})
	return all, err
}

func (v *verifier) validationKey(t *test, group string) string {
	p := v.problem
	key := memo.Key("valid", v.validatorsKey, v.validatorName(), group, memo.Key(p.Group(group).ValidatorArgs...), t.input.Digest,
		fmt.Sprintf("%q %s", t.Rules.ValidatorArgs, p.ValidatorProtocol), suite.RulesKey(t.Rules), bounds.Key(p))
	if rules := p.SpecOf(group); rules != nil {
		key = memo.Key(key, p.SpecFile.Name, rules.Source())
	}
	return key
}

func (v *verifier) validate(ctx context.Context, t *test, group string) (found validation, err error) {
	tc, err := v.suite.Input(ctx, t.Test)
	if err != nil {
		return found, err
	}
	if found.Reason, found.Goals, err = bounds.BySpec(ctx, v.suite, tc, group); err != nil || found.Reason != "" {
		found.BySpec = true
		return found, err
	}
	for _, i := range v.validators {
		var goals bounds.Goals
		if found.Reason, goals, err = bounds.ByValidator(ctx, v.suite, i, tc, group); err != nil || found.Reason != "" {
			break
		}
		found.Goals.Add(goals)
	}
	return found, err
}

// checkBounds warns of each goal that no test reaches. It returns what to add to the summary.
func (v *verifier) checkBounds() string {
	goals := bounds.Goals{}
	for _, t := range v.tests {
		goals.Add(t.goals)
	}
	missed := goals.Missed()
	for _, g := range missed {
		v.report(Warning, checkInputs, g.File, nil, g.Missed(), "add a test that does, or let `judge harden --save` find one")
	}
	switch {
	case len(goals) == 0 && v.problem.InputSpec == nil:
		return "; bounds unchecked, as there is no spec"
	case len(goals) > 0 && len(missed) == 0:
		return ", and every bound reached"
	}
	return ""
}

// findDuplicates warns of each test whose input an earlier one has.
func (v *verifier) findDuplicates() {
	made := filter(v.tests, func(t *test) bool { return t.input.Digest != "" })
	scored := v.problem.Scored()
	for _, same := range splitBy(made, func(t *test) string {
		key := t.input.Digest + suite.RulesKey(problem.Rules{ProgramArgs: t.Rules.ProgramArgs, Files: t.Rules.Files})
		if scored { // each group may need the same input
			return t.Group + "/" + key
		}
		return key
	}) {
		for _, t := range same[1:] {
			const message = "the input is the same as that of "
			f := Finding{Level: Warning, Check: checkTests, File: t.file(), Message: message + same[0].Name, Fix: "remove one of the two", test: t}
			if t.Generator != nil {
				f.Fix = "make the generator use its seed, widen its range or lower its count"
			}
			if v.hidden(t) != v.hidden(same[0]) { // the visible test would give away the hidden one
				f.redacted = message + "another test"
			}
			v.add(f)
		}
	}
}
