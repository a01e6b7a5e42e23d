package verify

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/judge/judge/internal/base/units"
	"github.com/judge/judge/internal/grade"
	"github.com/judge/judge/internal/grade/suite"
	"github.com/judge/judge/internal/problem"
	"github.com/judge/judge/internal/program"
	"github.com/judge/judge/internal/result"
)

// runSolutions judges the reference, and then each file in solutions/.
func (v *verifier) runSolutions(ctx context.Context) []Solution {
	p := v.problem
	if len(filter(v.tests, usable)) == 0 {
		return []Solution{}
	}
	solutions := slices.Clone(p.Solutions)
	if ref := p.Reference; ref != nil {
		solutions = slices.DeleteFunc(solutions, func(s problem.Solution) bool { return s.Program.Path == ref.Path && among(s.Expect, result.AC) })
		solutions = slices.Insert(solutions, 0, problem.Solution{Program: *ref, Expect: []string{string(result.AC)}})
	}
	rows := make([]Solution, len(solutions))
	each(solutions, func(i int, s problem.Solution) { rows[i] = v.runSolution(ctx, s, i == 0 && p.Reference != nil) })
	rows = slices.DeleteFunc(rows, func(row Solution) bool { return row.File == "" })

	ok, listed := 0, 0
	var slowest *Solution
	for i, row := range rows {
		if row.Verdict == result.AC && row.OK && (slowest == nil || row.CPU/row.TimeLimit > slowest.CPU/slowest.TimeLimit) {
			slowest = &rows[i]
		}
		if row.Reference && row.OK {
			v.summarise(checkReference, "accepted, in at most %s of %s", units.Duration(row.CPU.Duration()), units.Duration(row.TimeLimit.Duration()))
		} else if !row.Reference {
			if listed++; row.OK {
				ok++
			}
		}
	}
	if listed > 0 {
		v.summarise(checkSolutions, "%s got the expected verdict", share(ok, listed, "solution"))
	}
	if slowest != nil {
		v.summarise(checkTimeLimit, "right solutions use at most %.0f%% of it", math.Ceil(float64(100*slowest.CPU/slowest.TimeLimit)))
	}
	return rows
}

func (v *verifier) runSolution(ctx context.Context, s problem.Solution, reference bool) Solution {
	row := Solution{File: s.Program.Name, Reference: reference, Expected: s.Expect, Tally: Tally{Verdict: result.Skip, Skipped: len(v.tests)}, Groups: []GroupResult{}}
	check, role := checkSolutions, "solution"
	if reference {
		check, role = checkReference, "reference"
	}
	prog, err := v.suite.Builder.Open(s.Program)
	if err != nil && s.Optional {
		cause, _, _ := strings.Cut(err.Error(), "; ") // its advice is for the command line
		v.report(Warning, check, row.File, nil, "not run: "+cause, "add its language to languages.toml, if it is one that judge lacks")
		return Solution{}
	}
	var r *run
	if err == nil {
		r, err = v.start(ctx, prog, v.problem.LimitsFor(prog.Language()))
	}
	if errors.As(err, new(*program.CompileError)) {
		if row.Verdict, row.OK = result.CE, among(s.Expect, result.CE); !row.OK {
			v.report(Fault, check, row.File, nil, suite.ProgramError(role, &s.Program, err).Error(), "fix it")
		}
		return row
	}
	if err != nil {
		v.failed(check, row.File, nil, err)
		return row
	}

	each(split(filter(v.tests, usable), group), func(_ int, tests []*test) {
		r.judge(ctx, tests, func(verdict result.Verdict) bool {
			// A verdict that some test must give is looked for to the end.
			return verdict == result.JE || costly(verdict) && s.Score == nil && (len(s.Required) == 0 || among(s.Required, verdict))
		})
	})
	row.Tally, row.TimeLimit = tally(r.cases), result.Millis(r.limits.Time.Microseconds())/1000
	for _, tests := range split(v.tests, group) {
		var cases []result.Case
		for _, t := range tests {
			cases, row.CPU = append(cases, r.cases[t.at]), max(row.CPU, r.cases[t.at].CPU)
		}
		row.Groups = append(row.Groups, GroupResult{tests[0].Group, tally(cases)})
	}
	if row.OK = v.holdTo(ctx, s, r, check); row.OK {
		v.checkMargin(ctx, r, row.Verdict)
	}
	return row
}

// holdTo reports whether a run is what its solution promised, and if not why.
func (v *verifier) holdTo(ctx context.Context, s problem.Solution, r *run, check string) bool {
	file := s.Program.Name
	if at := slices.IndexFunc(r.errs, func(err error) bool { return err != nil }); at >= 0 {
		v.failed(check, file, v.tests[at], r.errs[at])
		return false
	}
	at, wanted := breach(s, r.cases)
	switch {
	case wanted == nil && s.Score != nil && len(filter(v.tests, usable)) == len(v.tests):
		const slack = 1e-6
		score := grade.Score(v.problem, r.cases)
		if score < s.Score[0]-slack || score > s.Score[1]+slack {
			v.report(Fault, check, file, nil, fmt.Sprintf("expected a score from %v to %v, got %v", s.Score[0], s.Score[1], score), "correct it, or the score that is expected")
			return false
		}
		return true
	case wanted == nil:
		return true
	case at < 0 && len(filter(v.tests, usable)) < len(v.tests):
		return false // a test that was set aside may be the one that catches it
	case at < 0:
		v.report(Fault, check, file, nil, "no test gives it "+strings.Join(wanted, " or "), "add a test that catches it, or rename it for the verdict that it deserves")
		return false
	}
	t, c := v.tests[at], r.cases[at]
	fix := "correct it, or rename it for the verdict that it deserves"
	switch {
	case c.Verdict == result.TLE && among(s.Expect, result.AC):
		fix = "make it faster, or raise " + v.problem.Advice.TimeLimitOrAllowance
	case c.Verdict == result.MLE && among(s.Expect, result.AC):
		fix = "make it use less, or raise " + v.problem.Advice.MemoryLimit
	case check == checkReference:
		fix = "correct it; it must give an accepted output every time"
	}
	if c.Verdict == result.TLE {
		r.book.Forget(ctx, t.Test) // the machine may have been busy
	}
	v.report(Fault, check, file, t, fmt.Sprintf("expected %s, got %s: %s", strings.Join(wanted, " or "), c.Verdict, c.Message), fix)
	return false
}

// breach returns nil if the cases keep a solution's promise. Otherwise it returns
// the verdicts that were wanted, and the case at fault or -1 if one is lacking.
func breach(s problem.Solution, cases []result.Case) (at int, wanted []string) {
	if s.PartialIsAC {
		cases = slices.Clone(cases)
		for i, c := range cases {
			if c.Verdict == result.WA && c.Credit > 0 {
				cases[i].Verdict = result.AC
			}
		}
	}
	if len(s.Expect) > 0 && !among(s.Expect, tally(cases).Verdict) {
		return slices.IndexFunc(cases, func(c result.Case) bool { return c.Verdict.Failed() }), s.Expect
	}
	forbidden := func(c result.Case) bool { return c.Verdict != result.Skip && !among(s.Permitted, c.Verdict) }
	if at := slices.IndexFunc(cases, forbidden); at >= 0 && len(s.Permitted) > 0 {
		return at, s.Permitted
	}
	if len(s.Required) > 0 && !slices.ContainsFunc(cases, func(c result.Case) bool { return among(s.Required, c.Verdict) }) {
		return -1, s.Required
	}
	return -1, nil
}
