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

// scoreTolerance allows for rounding in a sum of points.
const scoreTolerance = 1e-6

// runSolutions judges the reference, and then each file in solutions/.
func (v *verifier) runSolutions(ctx context.Context) []Solution {
	p := v.problem
	if len(filter(v.tests, usable)) == 0 {
		return []Solution{}
	}
	solutions := slices.Clone(p.Solutions)
	if ref := p.Reference; ref != nil {
		solutions = slices.DeleteFunc(solutions, func(s problem.Solution) bool { return s.Program.Path == ref.Path && hasVerdict(s.Expect, result.AC) })
		solutions = slices.Insert(solutions, 0, problem.Solution{Program: *ref, Expect: []string{string(result.AC)}})
	}
	rows := make([]Solution, len(solutions))
	inParallel(solutions, func(i int, s problem.Solution) { rows[i] = v.runSolution(ctx, s, i == 0 && p.Reference != nil) })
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
		v.summarise(checkSolutions, "%s got the expected verdict", countOf(ok, listed, "solution"))
	}
	if slowest != nil {
		v.summarise(checkTimeLimit, "right solutions use at most %.0f%% of it", math.Ceil(float64(100*slowest.CPU/slowest.TimeLimit)))
	}
	return rows
}

// runSolution returns the zero Solution for one that is skipped.
func (v *verifier) runSolution(ctx context.Context, s problem.Solution, reference bool) Solution {
	row := Solution{File: s.Program.Name, Reference: reference, Expected: s.Expect, Tally: Tally{Verdict: result.Skip, Skipped: len(v.tests)}, Groups: []GroupResult{}}
	check, role := checkSolutions, "solution"
	if reference {
		check, role = checkReference, "reference"
	}
	prog, err := v.suite.Builder.OpenOptional(ctx, s.Program)
	if err != nil && s.Optional {
		v.reportNotRun(check, row.File, err)
		return Solution{}
	}
	var r *run
	if err == nil {
		r, err = v.newRun(ctx, prog, v.suite.LimitsFor(prog.Language()))
	}
	if errors.As(err, new(*program.CompileError)) {
		if row.Verdict, row.OK = result.CE, hasVerdict(s.Expect, result.CE); !row.OK && s.Optional && prog.Language() == "csharp" {
			v.report(Warning, check, row.File, nil, "not run: Mono cannot compile it, which may be because it is written for .NET",
				"see the error with judge run; for .NET, change [csharp] in languages.toml")
			return Solution{}
		} else if !row.OK {
			v.report(Fault, check, row.File, nil, suite.ProgramError(role, &s.Program, err).Error(), "correct it")
		}
		return row
	}
	if err != nil {
		v.reportError(check, row.File, nil, err)
		return row
	}

	inParallel(splitBy(filter(v.tests, usable), group), func(_ int, tests []*test) {
		v.judge(ctx, r, tests, func(c result.Case) bool { return mayStopAt(s, c) && !v.gradesEveryTest(tests) })
	})
	row.Tally, row.TimeLimit = countVerdicts(r.cases), result.Millis(r.limits.Time.Microseconds())/1000
	row.Groups, row.allowanceIDs = v.groupResults(r.cases), v.suite.Builder.Languages.AllowanceIDs(prog.Language())
	for _, c := range r.cases {
		row.CPU = max(row.CPU, c.CPU)
	}
	if row.OK = v.checkSolution(ctx, s, r, check, &row); row.OK {
		v.checkMargin(ctx, r, row.Verdict)
	}
	return row
}

// mayStopAt reports whether a case counts towards skipping the rest of its group. An
// expected score needs every test, and a required verdict may come in the last.
func mayStopAt(s problem.Solution, c result.Case) bool {
	return overLimit(c) && s.Score == nil && (len(s.Required) == 0 || hasVerdict(s.Required, c.Verdict))
}

// checkExpected returns whether a solution did as expected, and reports why not.
func (v *verifier) checkExpected(ctx context.Context, s problem.Solution, r *run, check string) bool {
	file, complete := s.Program.Name, len(filter(v.tests, usable)) == len(v.tests)
	if at := slices.IndexFunc(r.errs, func(err error) bool { return err != nil }); at >= 0 {
		v.reportError(check, file, v.tests[at], r.errs[at])
		return false
	}
	at, wanted := verdictMismatch(s, r.cases)
	switch {
	case wanted == nil && s.Score != nil && complete:
		score := grade.Score(ctx, v.suite, v.problem, r.cases)
		if score < s.Score[0]-scoreTolerance || score > s.Score[1]+scoreTolerance {
			v.report(Fault, check, file, nil, fmt.Sprintf("expected a score from %v to %v, got %v", s.Score[0], s.Score[1], score), "correct it, or the score that is expected")
			return false
		}
		return true
	case wanted == nil:
		return true
	case at < 0 && !complete:
		return false // an excluded test may be the one that catches it
	case at < 0 && s.Advisory:
		v.report(Fault, check, file, nil, "it passes every test", "add a test that catches it, which `judge stress` can find, or rename it if it is right")
		return false
	case at < 0:
		v.report(Fault, check, file, nil, "no test gives it "+strings.Join(wanted, " or "), "add a test that catches it, or rename it for the verdict that it deserves")
		return false
	}
	t, c := v.tests[at], r.cases[at]
	fix := "correct it, or rename it for the verdict that it deserves"
	switch {
	case c.Verdict == result.TLE && hasVerdict(s.Expect, result.AC):
		fix = "make it faster, or raise " + v.problem.Advice.TimeLimitOrAllowance
	case c.Verdict == result.MLE && hasVerdict(s.Expect, result.AC):
		fix = "make it use less, or raise " + v.problem.Advice.MemoryLimit
	case check == checkReference:
		fix = "correct it; it must give an accepted output every time"
	}
	if c.Verdict == result.TLE {
		r.results.Forget(ctx, t.Test) // the machine may have been busy
	}
	v.report(Fault, check, file, t, fmt.Sprintf("expected %s, got %s: %s", strings.Join(wanted, " or "), c.Verdict, c.Message), fix)
	return false
}

// verdictMismatch returns nil if the cases have the verdicts that a solution expects.
// Otherwise it returns those wanted, and the case that is wrong, or -1 if one is missing.
func verdictMismatch(s problem.Solution, cases []result.Case) (at int, wanted []string) {
	if s.PartialIsAC {
		cases = slices.Clone(cases)
		for i, c := range cases {
			if c.Verdict == result.WA && c.Credit > 0 {
				cases[i].Verdict = result.AC
			}
		}
	}
	if len(s.Expect) > 0 && !hasVerdict(s.Expect, countVerdicts(cases).Verdict) {
		return slices.IndexFunc(cases, func(c result.Case) bool { return c.Verdict.Failed() }), s.Expect
	}
	forbidden := func(c result.Case) bool { return c.Verdict != result.Skip && !hasVerdict(s.Permitted, c.Verdict) }
	if at := slices.IndexFunc(cases, forbidden); at >= 0 && len(s.Permitted) > 0 {
		return at, s.Permitted
	}
	if len(s.Required) > 0 && !slices.ContainsFunc(cases, func(c result.Case) bool { return hasVerdict(s.Required, c.Verdict) }) {
		return -1, s.Required
	}
	return -1, nil
}
