package verify

import (
	"context"
	"fmt"
	"math"
	"path"
	"slices"
	"sync/atomic"
	"time"

	"github.com/judge/judge/internal/problem"
	"github.com/judge/judge/internal/program/memo"
)

// trialSeeds try a generator that makes no tests, across the range it may get.
var trialSeeds = []int{1, 2, 3, 1_000_003, math.MaxInt32}

type inputFacts struct {
	Digest string
	Size   int64
}

func (v *verifier) makeInputs(ctx context.Context) {
	for i := range v.problem.Generators {
		if g := &v.problem.Generators[i]; g.Count == 0 {
			for _, seed := range trialSeeds {
				seed = min(seed, g.LastSeed())
				t := problem.Test{Name: fmt.Sprint(path.Join(g.Group, g.Name), "-", seed), Group: g.Group, Generator: g, Seed: seed}
				v.trials = append(v.trials, &test{Test: t, at: len(v.tests) + len(v.trials)})
			}
		}
	}
	each(split(slices.Concat(v.tests, v.trials), (*test).source), func(_ int, tests []*test) {
		reached := v.sweep(ctx, tests, sweep{doing: "making inputs", step: func(t *test) bool {
			err := v.makeInput(ctx, t)
			if t.usable = err == nil; err != nil && t.Input != nil {
				v.failed(checkInputs, t.source(), t, err)
			} else if err != nil {
				v.failed(checkGenerators, t.source(), t, err)
			}
			return err != nil
		}})
		for _, t := range tests[len(reached):] {
			t.usable = false
		}
	})
}

func (v *verifier) makeInput(ctx context.Context, t *test) (err error) {
	if t.key, err = v.suite.InputKey(ctx, t.Test); err != nil {
		return err
	}
	t.input, err = memo.Do(v.facts, memo.Key("input", t.key), func() (inputFacts, error) {
		tc, err := v.suite.Input(ctx, t.Test)
		if err != nil {
			return inputFacts{}, err
		}
		t.made = time.Now()
		digest, err := tc.Input.Digest()
		return inputFacts{digest, tc.Input.Size()}, err
	})
	return err
}

// regenerate makes every generated input a second time.
func (v *verifier) regenerate(ctx context.Context) {
	tests := filter(slices.Concat(v.tests, v.trials), func(t *test) bool { return t.Generator != nil && t.input.Digest != "" })
	if len(tests) == 0 {
		return
	}
	// srand(time(0)) repeats itself within a second. That clock may lag by a tick.
	for _, t := range tests {
		if t.Generator.Program.Builtin == "" && ctx.Err() == nil {
			time.Sleep(time.Until(t.made.Truncate(time.Second).Add(time.Second + 20*time.Millisecond)))
		}
	}
	var same atomic.Int64
	v.sweep(ctx, tests, sweep{doing: "making inputs again", step: func(t *test) bool {
		again, err := memo.Do(v.facts, memo.Key("again", t.key), func() (string, error) {
			input, err := v.suite.Generate(ctx, t.Test)
			if err != nil {
				return "", err
			}
			return input.Digest()
		})
		switch {
		case err != nil:
			v.failed(checkGenerators, t.source(), t, err)
		case again != t.input.Digest:
			v.report(Fault, checkGenerators, t.source(), t, "two runs with the same arguments printed different inputs",
				"seed the random source from {seed}, and use no clock, address or hash order")
		default:
			same.Add(1)
		}
		return err != nil
	}})
	v.summarise(checkGenerators, "%s came out the same twice", share(int(same.Load()), len(tests), "input"))
}
