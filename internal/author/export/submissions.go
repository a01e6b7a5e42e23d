package export

import (
	"slices"
	"strings"

	"github.com/judge/judge/internal/problem"
)

var everyICPCVerdict = []string{"AC", "RTE", "TLE", "WA"}

// icpcVerdicts translates verdicts into ICPC's four. A program that breaks the
// memory or the output limit has crashed.
func icpcVerdicts(verdicts []string) []string {
	var out []string
	for _, v := range verdicts {
		out = append(out, map[string][]string{
			"AC": {"AC"}, "WA": {"WA"}, "TLE": {"TLE"}, "RE": {"RTE"}, "MLE": {"RTE"}, "OLE": {"RTE"},
		}[v]...)
	}
	slices.Sort(out)
	return slices.Compact(out)
}

// submissions files the solutions by verdict.
func (x *plan) submissions() error {
	solutions, rules := slices.Clone(x.p.Solutions), keys{}
	accepted := slices.ContainsFunc(solutions, func(s problem.Solution) bool { return slices.Equal(s.Expect, []string{"AC"}) })
	switch reference := x.p.Reference; {
	case reference == nil && !accepted:
		x.warn("the problem has no accepted solution, which an ICPC package needs; add one to submissions/accepted/")
	case reference == nil, reference.Builtin != "" && accepted:
	case !slices.ContainsFunc(solutions, func(s problem.Solution) bool { return sameProgram(reference, s.Program) }):
		solutions = append(solutions, problem.Solution{Program: *reference, Expect: []string{"AC"}})
	}
	for _, s := range solutions {
		b, err := x.open(s.Program)
		verdicts := icpcVerdicts(s.Expect)
		switch {
		case err != nil:
			x.warn("left out a solution: %v", err)
			continue
		case verdicts == nil:
			x.warn("left out %s: an ICPC package has no folder for the verdict %s", s.Program.Name, strings.Join(s.Expect, " or "))
			continue
		case b.lang == "executable":
			x.warn("%s is no source in a known language, so other tools may pass it over", s.Program.Name)
		}
		folder, required := "rejected", icpcVerdicts(s.Required)
		if slices.Contains(verdicts, "AC") {
			folder = "mixed"
		} else if x.p.Scored() && slices.ContainsFunc(x.tools(), x.mayScore) && !s.PartialIsAC && verdicts[len(verdicts)-1] == "WA" {
			// A partly right output is a wrong answer here, and accepted there.
			folder, verdicts, required = "mixed", append([]string{"AC"}, verdicts...), nil
		}
		if required == nil || len(verdicts) == 1 {
			required = verdicts
		}
		if len(required) == 1 && (folder != "mixed" || len(verdicts) == 1) {
			folder = map[string]string{"AC": "accepted", "WA": "wrong_answer", "TLE": "time_limit_exceeded", "RTE": "run_time_error"}[required[0]]
		}
		name := strings.TrimPrefix(x.put(b, "submissions/"+folder+"/"+plain(b.name, true)), "submissions/")
		own := keys{}
		if folder != "accepted" {
			// A verdict here is that of the first failure, and says nothing of later tests.
			rules[folder] = keys{"permitted": everyICPCVerdict}
			if len(s.Permitted) > 0 {
				own["permitted"] = icpcVerdicts(s.Permitted)
			}
		}
		if s.Score != nil {
			own["score"] = s.Score[:]
		}
		if folder == "rejected" || folder == "mixed" {
			own["required"] = required
		}
		if len(own) > 0 {
			rules[name] = own
		}
	}
	if len(rules) == 0 {
		return nil
	}
	return x.yaml("submissions/submissions.yaml", rules)
}
