package testcaseac

import (
	"fmt"
	"path"
	"slices"
	"strings"
	"testing/fstest"

	"github.com/judge/judge/internal/problem"
)

const (
	// A generator's seeds count from 0. The repository requires a rejected solution to
	// fail within the first 100, so a problem with such solutions needs them all.
	fewSeeds, allSeeds = 20, 100

	// maxSeed is the largest seed that the site gives a generator.
	maxSeed = 999_999_999
)

func (r *reader) tests() error {
	p := r.Problem
	if r.OutputOnly {
		const name = "no-input"
		p.Tests = []problem.Test{{Name: name, Input: &problem.File{FS: fstest.MapFS{name: {}}, Path: name}}}
		return nil
	}
	r.fixedTests()
	r.generatedTests()
	switch all := len(p.Tests); {
	case all == 0:
		r.Warn("there is no generator and no fixed test, so only `judge solve` and `judge stress --from FILE` can use the problem")
	case p.Reference == nil:
		answered := func(t problem.Test) bool { return t.Answer != nil }
		p.Unanswered = slices.DeleteFunc(slices.Clone(p.Tests), answered)
		p.Tests = slices.DeleteFunc(p.Tests, func(t problem.Test) bool { return !answered(t) })
	}
	return nil
}

// fixedTests adds the samples, the other stored inputs and then those of the
// single generators.
func (r *reader) fixedTests() {
	var samples, rest []problem.Test
	for _, file := range r.files[input] {
		t := problem.Test{Name: strings.TrimSuffix(file, ".in"), Input: r.File(file), Answer: r.answer(strings.Replace(file, ".in", ".out", 1))}
		if _, taken := slices.BinarySearch(r.files[input], t.Name); taken {
			t.Name = file
		}
		if strings.HasPrefix(file, "sample") {
			t.Name, t.Group = path.Join(problem.SampleGroup, t.Name), problem.SampleGroup
			samples = append(samples, t)
		} else {
			rest = append(rest, t)
		}
	}
	for _, file := range r.usable(r.files[singleGenerator]) {
		g := &problem.Generator{Name: file, Program: r.program(file), Count: 1}
		rest = append(rest, problem.Test{Name: file, Generator: g, Answer: r.answer(file + ".out")})
	}
	r.Problem.Tests = append(samples, rest...)
}

func (r *reader) answer(name string) *problem.File {
	if _, ok := slices.BinarySearch(r.files[answer], name); ok {
		return r.File(name)
	}
	return nil
}

func (r *reader) generatedTests() {
	p, count := r.Problem, fewSeeds
	if len(r.files[rejected]) > 0 {
		count = allSeeds
	}
	for _, file := range r.usable(r.files[generator]) {
		p.Generators = append(p.Generators, problem.Generator{
			Name: file, Program: r.program(file), Args: []string{problem.SeedMark}, Count: count, MaxSeed: maxSeed,
		})
	}
	for i, g := range p.Generators {
		for seed := range count {
			p.Tests = append(p.Tests, problem.Test{Name: fmt.Sprint(g.Name, "-", seed), Generator: &p.Generators[i], Seed: seed})
		}
	}
}
