package grade

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"runtime"
	"slices"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/judge/judge/internal/problem"
	"github.com/judge/judge/internal/result"
)

// half stands for a WA that earns half of its test's worth.
const half result.Verdict = "half"

// randomProblem returns a few groups of a few tests, and a verdict for each test.
func randomProblem(rng *rand.Rand) (*problem.Problem, []result.Verdict) {
	p := &problem.Problem{}
	names, scored := []string{"sample", ""}, rng.IntN(4) > 0
	for i := range rng.IntN(5) {
		g := problem.Group{Name: fmt.Sprint("g", i), ScorePerTest: rng.IntN(3) == 0}
		if scored && rng.IntN(4) > 0 {
			g.Points = float64(1 + rng.IntN(50))
		}
		for _, earlier := range names {
			if earlier != "" && rng.IntN(3) == 0 {
				g.Requires = append(g.Requires, earlier)
			}
		}
		p.Groups, names = append(p.Groups, g), append(names, g.Name)
	}
	// Any group may include any other, as long as that makes no cycle.
	includable := []string{"sample", "undeclared"}
	for _, i := range rng.Perm(len(p.Groups)) {
		g := &p.Groups[i]
		for _, other := range includable {
			if rng.IntN(5) == 0 {
				g.Includes = slices.Concat(g.Includes, []string{other}, p.Group(other).Includes)
			}
		}
		slices.Sort(g.Includes)
		g.Includes, includable = slices.Compact(g.Includes), append(includable, g.Name)
	}
	var verdicts []result.Verdict
	failing := []result.Verdict{result.WA, result.WA, half, half, half, half, result.TLE, result.TLE, result.RE, result.RE, result.MLE, result.JE}
	for _, group := range append(names, "undeclared") {
		count := 1 + rng.IntN(3)
		if p.Group(group).Includes != nil {
			count--
		}
		for i := range count {
			p.Tests = append(p.Tests, problem.Test{Name: fmt.Sprint(group, "/", i), Group: group})
			verdicts = append(verdicts, result.AC)
			if rng.IntN(6) == 0 {
				verdicts[len(verdicts)-1] = failing[rng.IntN(len(failing))]
			}
		}
	}
	return p, verdicts
}

// modelScore scores the verdicts by the book.
func modelScore(p *problem.Problem, verdicts []result.Verdict) float64 {
	share := func(group string) float64 {
		passed, all, least := 0.0, 0.0, 1.0
		for i, t := range p.Tests {
			if t.Group == group || slices.Contains(p.Group(group).Includes, t.Group) {
				all++
				earned := map[result.Verdict]float64{result.AC: 1, half: 0.5}[verdicts[i]]
				passed, least = passed+earned, min(least, earned)
			}
		}
		if p.Group(group).ScorePerTest {
			return passed / all
		}
		return least
	}
	var open func(group string) bool
	open = func(group string) bool {
		return !slices.ContainsFunc(p.Group(group).Requires, func(r string) bool { return share(r) < 1 || !open(r) })
	}
	if !p.Scored() && !slices.ContainsFunc(verdicts, func(v result.Verdict) bool { return v != result.AC }) {
		return 100
	}
	var total float64
	for _, g := range p.Groups {
		if open(g.Name) {
			total += g.Points * share(g.Name)
		}
	}
	return total
}

// modelRun runs a test if the verdict is open, or if its failure would lower the
// best score that is still within reach.
func modelRun(p *problem.Problem, verdicts []result.Verdict) []result.Verdict {
	seen, hoped := slices.Repeat([]result.Verdict{result.Skip}, len(verdicts)), slices.Repeat([]result.Verdict{result.AC}, len(verdicts))
	for i := 0; i < len(verdicts) && !slices.Contains(seen, result.JE); i++ {
		feared := slices.Clone(hoped)
		feared[i] = result.WA
		if !slices.ContainsFunc(seen, result.Verdict.Failed) || modelScore(p, feared) < modelScore(p, hoped) {
			seen[i], hoped[i] = verdicts[i], verdicts[i]
		}
	}
	return seen
}

// simulate runs a schedule whose tests end in a shuffled order.
func simulate(t *testing.T, p *problem.Problem, verdicts []result.Verdict, delays []int, jobs int, all bool) *result.Result {
	r := &result.Result{Verdict: result.AC}
	var selected, told []int
	for i, test := range p.Tests {
		r.Cases, selected = append(r.Cases, result.Case{Name: test.Name, Group: test.Group, Verdict: result.Skip}), append(selected, i)
	}
	s := schedule{
		scores: newScorer(p), selected: selected, all: all, cases: r.Cases,
		judge: func(ctx context.Context, at int) result.Case {
			for range delays[at] {
				runtime.Gosched()
			}
			c := result.Case{Name: p.Tests[at].Name, Group: p.Tests[at].Group, Verdict: verdicts[at]}
			if c.Verdict == half {
				c.Verdict, c.Credit = result.WA, 0.5
			}
			if ctx.Err() != nil {
				c.Verdict = result.JE
			}
			return c
		},
		done: func(done int, c *result.Case) {
			if c == &r.Cases[done-1] {
				told = append(told, done-1)
			}
		},
	}
	s.run(t.Context(), jobs)
	if !slices.Equal(told, selected) {
		t.Fatalf("progress was told of %v, want %v", told, selected)
	}
	if c := r.FirstFailure(); c != nil {
		r.Verdict = c.Verdict
	}
	score(r, p, selected)
	return r
}

func verdictsOf(r *result.Result) (verdicts []result.Verdict) {
	for _, c := range r.Cases {
		if c.Credit == 0.5 {
			c.Verdict = half
		}
		verdicts = append(verdicts, c.Verdict)
	}
	return verdicts
}

// skipsExactly reports whether every test that cannot matter is skipped. With includes, all
// the tests of an "each" group may fail before those of a group that it requires, which
// then still run.
func skipsExactly(p *problem.Problem) bool {
	return !slices.ContainsFunc(p.Groups, func(g problem.Group) bool { return g.Includes != nil }) ||
		!slices.ContainsFunc(p.Groups, func(g problem.Group) bool { return g.ScorePerTest && g.Requires != nil })
}

func TestScheduleFollowsTheModelWithAnyJobs(t *testing.T) {
	for seed := range uint64(3000) {
		rng := rand.New(rand.NewPCG(seed, 1))
		p, verdicts := randomProblem(rng)
		for _, all := range []bool{false, true} {
			want := verdicts
			if !all {
				want = modelRun(p, verdicts)
			}
			one := simulate(t, p, verdicts, make([]int, len(verdicts)), 1, all)
			if got := verdictsOf(one); !slices.Equal(got, want) && (all || skipsExactly(p)) {
				t.Fatalf("seed %d, all %t, groups %+v:\n got %v\nwant %v", seed, all, p.Groups, got, want)
			}
			// Skipping never costs a point, unless a JE ended the run.
			if score := modelScore(p, verdicts); (all || !one.JudgeFailed()) && math.Abs(one.Score-score) > 1e-5 {
				t.Fatalf("seed %d, all %t: score %v, want %v", seed, all, one.Score, score)
			}
			jobs := 2 + rng.IntN(12)
			if diff := cmp.Diff(one, simulate(t, p, verdicts, rng.Perm(len(verdicts)), jobs, all)); diff != "" {
				t.Fatalf("seed %d, all %t: %d jobs changed the result:\n%s", seed, all, jobs, diff)
			}
		}
	}
}

func TestMootTestsAreCancelled(t *testing.T) {
	p := &problem.Problem{Tests: make([]problem.Test, 3)}
	started := make(chan struct{})
	s := schedule{
		scores: newScorer(p), selected: []int{0, 1, 2}, cases: slices.Repeat([]result.Case{{Verdict: result.Skip}}, 3),
		done: func(int, *result.Case) {},
		judge: func(ctx context.Context, at int) result.Case {
			if at == 0 {
				<-started
				<-started
				return result.Case{Verdict: result.WA}
			}
			started <- struct{}{}
			<-ctx.Done()
			return result.Case{Verdict: result.JE}
		},
	}
	s.run(t.Context(), 3)
	if got := verdictsOf(&result.Result{Cases: s.cases}); !slices.Equal(got, []result.Verdict{result.WA, result.Skip, result.Skip}) {
		t.Errorf("got %v", got)
	}
}

func TestOnlyTheFirstFailuresKeepExcerpts(t *testing.T) {
	const n = 3 * maxFailures
	s := schedule{
		scores: newScorer(&problem.Problem{Tests: make([]problem.Test, n)}), all: true, cases: make([]result.Case, n),
		done: func(int, *result.Case) {},
		judge: func(context.Context, int) result.Case {
			return result.Case{Verdict: result.WA, Failure: &result.Failure{}}
		},
	}
	for i := range n {
		s.selected = append(s.selected, i)
	}
	s.run(t.Context(), 8)
	for i, c := range s.cases {
		if kept := c.Failure != nil; kept != (i < maxFailures) || c.Verdict != result.WA {
			t.Fatalf("case %d: %+v", i, c)
		}
	}
}
