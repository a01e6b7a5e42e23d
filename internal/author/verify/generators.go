package verify

import (
	"context"
	"fmt"
	"math"
	"path"
	"slices"
	"time"

	"github.com/judge/judge/internal/problem"
	"github.com/judge/judge/internal/program/memo"
)

// extraSeeds try a generator that makes no tests, across the range that a search may use.
var extraSeeds = []int{1, 2, 3, 1_000_003, math.MaxInt32}

// clockLag is how far time(0) may be behind the precise clock: a tick or two.
const clockLag = 20 * time.Millisecond

type inputInfo struct {
	Digest string // "" if the input could not be made
	Size   int64
}

// makeInputs reads or generates each input. Each file has its own count of failures.
func (v *verifier) makeInputs(ctx context.Context) {
	for i := range v.problem.Generators {
		if g := &v.problem.Generators[i]; g.Count == 0 {
			for _, seed := range extraSeeds {
				seed = min(seed, g.LastSeed())
				t := problem.Test{Name: fmt.Sprint(path.Join(g.Group, g.Name), "-", seed), Group: g.Group, Generator: g, Seed: seed}
				v.extraInputs = append(v.extraInputs, &test{Test: t, index: len(v.tests) + len(v.extraInputs), usable: true})
			}
		}
	}
	s := step[inputInfo]{
		doing: "making inputs",
		work:  func(t *test) (inputInfo, error) { return v.makeInput(ctx, t) },
		apply: func(t *test, input inputInfo, err error) {
			if t.input, t.usable = input, err == nil; err != nil && t.Input != nil {
				v.reportError(checkInputs, t.file(), t, err)
			} else if err != nil {
				v.reportError(checkGenerators, t.file(), t, err)
			}
		},
	}
	inParallel(splitBy(slices.Concat(v.tests, v.extraInputs), (*test).file), func(_ int, tests []*test) { exclude(s.run(ctx, v, tests)) })
}

func (v *verifier) makeInput(ctx context.Context, t *test) (_ inputInfo, err error) {
	if t.inputKey, err = v.suite.InputKey(ctx, t.Test); err != nil {
		return inputInfo{}, err
	}
	return memo.Do(v.stepCache, memo.Key("input", t.inputKey), func() (inputInfo, error) {
		tc, err := v.suite.Input(ctx, t.Test)
		if err != nil {
			return inputInfo{}, err
		}
		t.madeAt = time.Now()
		digest, err := tc.Input.Digest()
		return inputInfo{digest, tc.Input.Size()}, err
	})
}

// regenerate checks that every generated input comes out the same a second time.
func (v *verifier) regenerate(ctx context.Context) {
	tests := filter(slices.Concat(v.tests, v.extraInputs), func(t *test) bool { return t.Generator != nil && t.input.Digest != "" })
	if len(tests) == 0 {
		return
	}
	for _, t := range tests {
		if t.Generator.Spec == nil && t.Generator.Program.Builtin == "" && ctx.Err() == nil { // srand(time(0)) repeats itself within a second
			time.Sleep(time.Until(t.madeAt.Truncate(time.Second).Add(time.Second + clockLag)))
		}
	}
	same := 0
	step[string]{
		doing: "making inputs again",
		work: func(t *test) (string, error) {
			return memo.Do(v.stepCache, memo.Key("again", t.inputKey), func() (string, error) {
				input, err := v.suite.Generate(ctx, t.Test)
				if err != nil {
					return "", err
				}
				return input.Digest()
			})
		},
		apply: func(t *test, digest string, err error) {
			switch {
			case err != nil:
				v.reportError(checkGenerators, t.file(), t, err)
			case digest != t.input.Digest:
				v.report(Fault, checkGenerators, t.file(), t, "two runs with the same arguments printed different inputs",
					"seed the random source from {seed}, and use no clock, address or hash order")
			default:
				same++
			}
		},
	}.run(ctx, v, tests)
	v.summarise(checkGenerators, "%s came out the same twice", countOf(same, len(tests), "input"))
}
