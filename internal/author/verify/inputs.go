package verify

import (
	"bytes"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/judge/judge/internal/program/kit"
	"github.com/judge/judge/internal/program/memo"
)

type bound = kit.Bound

type validity struct {
	Reason string  `json:",omitempty"` // why the input is invalid
	Bounds []bound `json:",omitempty"`
}

func (v *verifier) validate(ctx context.Context) {
	validators := v.problem.Validators
	if len(validators) == 0 {
		return
	}
	var keys []string
	for i := range validators {
		key, err := v.suite.ProgramKey(ctx, "validator", &validators[i])
		if err != nil {
			v.failed(checkInputs, validators[i].Name, nil, err)
			return
		}
		keys = append(keys, key)
	}
	v.sweep(ctx, filter(slices.Concat(v.tests, v.trials), usable), sweep{doing: "validating inputs", step: func(t *test) bool {
		key := memo.Key("valid", memo.Key(keys...), memo.Key(v.problem.Group(t.Group).ValidatorArgs...), t.input.Digest,
			fmt.Sprintf("%q %s", t.Rules.ValidatorArgs, v.problem.ValidatorProtocol))
		found, err := memo.Do(v.facts, key, func() (validity, error) { return v.validateOne(ctx, t) })
		switch {
		case err != nil:
			v.failed(checkInputs, validators[0].Name, t, err)
		case found.Reason != "":
			t.usable = false
			fix := "correct the input, or the validator if the input is allowed"
			if t.Generator != nil {
				fix = "correct the generator or its arguments, or the validator if the input is allowed"
			}
			v.report(Fault, checkInputs, t.source(), t, "the input is invalid: "+found.Reason, fix)
		default:
			t.valid, t.bounds = true, found.Bounds
		}
		return err != nil
	}})

	valid := filter(v.tests, func(t *test) bool { return t.valid })
	summary := share(len(valid), len(v.tests), "input") + " valid"
	if len(valid) == len(v.tests) && v.checkBounds() {
		summary += ", and every bound reached"
	}
	v.summarise(checkInputs, "%s", summary)
}

func (v *verifier) validateOne(ctx context.Context, t *test) (found validity, err error) {
	tc, err := v.suite.Input(ctx, t.Test)
	if err != nil {
		return found, err
	}
	if found.Reason, err = v.suite.Validate(ctx, tc, t.Group); err != nil || found.Reason != "" {
		return found, err
	}
	for _, b := range v.suite.Builder.Builtins {
		if strings.HasPrefix(v.problem.Validators[0].Builtin, b.ID+"/") {
			var text bytes.Buffer
			if err = tc.Input.Copy(ctx, &text); err == nil {
				found.Bounds, err = kit.Validate(text.Bytes(), b.Validate)
			}
		}
	}
	return found, err
}

// checkBounds warns of each end of a range that no test reaches. It reports
// whether the validator names ranges, and all their ends are reached.
func (v *verifier) checkBounds() bool {
	reached := map[string]bound{}
	for _, t := range v.tests {
		for _, b := range t.bounds {
			old := reached[b.Name]
			reached[b.Name] = bound{AtMin: old.AtMin || b.AtMin, AtMax: old.AtMax || b.AtMax}
		}
	}
	all := len(reached) > 0
	for name, b := range reached {
		for end, ok := range map[string]bool{"least": b.AtMin, "greatest": b.AtMax} {
			if !ok {
				all = false
				v.report(Warning, checkInputs, v.problem.Validators[0].Name, nil, fmt.Sprintf("no test has %s at its %s value", name, end), "add a test that does")
			}
		}
	}
	return all
}
