package export

import (
	"slices"
	"strings"

	"github.com/judge/judge/internal/problem"
)

var allICPCVerdicts = []string{"AC", "RTE", "TLE", "WA"}

var verdictFolders = map[string]string{"AC": "accepted", "WA": "wrong_answer", "TLE": "time_limit_exceeded", "RTE": "run_time_error"}

// icpcVerdicts translates verdicts into ICPC's four. There, exceeding the memory or
// the output limit is a run-time error.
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

// addSubmissions adds each solution to the folder for its verdict.
func (e *exporter) addSubmissions() error {
	solutions, rules := slices.Clone(e.problem.Solutions), yamlMap{}
	accepted := slices.ContainsFunc(solutions, func(s problem.Solution) bool { return slices.Equal(s.Expect, []string{"AC"}) })
	reference := e.problem.Reference
	isReference := func(s problem.Solution) bool {
		return s.Program.Builtin == reference.Builtin && s.Program.Path == reference.Path
	}
	switch {
	case reference == nil && !accepted:
		e.warn("the problem has no accepted solution, which an ICPC package needs; add one to submissions/accepted/")
	case reference == nil, reference.Builtin != "" && accepted:
	case !slices.ContainsFunc(solutions, isReference):
		solutions = append(solutions, problem.Solution{Program: *reference, Expect: []string{"AC"}})
	}
	for _, s := range solutions {
		b, err := e.readICPCProgram(s.Program)
		verdicts := icpcVerdicts(s.Expect)
		switch {
		case err != nil:
			e.warn("left out a solution: %v", err)
			continue
		case verdicts == nil:
			e.warn("left out %s: an ICPC package has no folder for the verdict %s", s.Program.Name, strings.Join(s.Expect, " or "))
			continue
		case b.lang == "executable":
			e.warn("%s is not a source in a known language, so other tools may skip it", s.Program.Name)
		case !b.isFlat() && len(b.Files) > 1:
			e.warn("%s has subfolders or file names that ICPC does not allow, so other tools may not build it", s.Program.Name)
		}
		b.nameAfterClass()
		folderOf := e.submissionFolder
		if e.legacy {
			folderOf = e.legacyFolderOf
		}
		folder, required := folderOf(s, verdicts)
		if e.legacy && (folder == "rejected" || folder == "mixed") {
			e.warn("a legacy package has no folder for a solution with several verdicts, so other tools skip submissions/%s/", folder)
		}
		name := strings.TrimPrefix(e.addProgram(b, "submissions/"+folder+"/"+safeName(b.name, true)), "submissions/")
		own := yamlMap{}
		if folder != "accepted" {
			// judge's verdict is that of the first failed test, so later tests may get any.
			rules[folder] = yamlMap{"permitted": allICPCVerdicts}
			if len(s.Permitted) > 0 {
				own["permitted"] = icpcVerdicts(s.Permitted)
			}
		}
		if s.Score != nil {
			own["score"] = s.Score[:]
		}
		if folder == "rejected" || folder == "mixed" || folder == "partially_accepted" {
			own["required"] = required
		}
		if len(own) > 0 {
			rules[name] = own
		}
	}
	if len(rules) == 0 {
		return nil
	}
	return e.addYAML("submissions/submissions.yaml", rules)
}

// submissionFolder returns the folder for a solution that may get these verdicts, and
// the verdicts of which some test must give one.
func (e *exporter) submissionFolder(s problem.Solution, verdicts []string) (folder string, required []string) {
	folder, required = "rejected", icpcVerdicts(s.Required)
	switch {
	case slices.Contains(verdicts, "AC"):
		folder = "mixed"
	case e.problem.Scored() && e.givesScores() && !s.PartialIsAC && verdicts[len(verdicts)-1] == "WA":
		// A partly right output is WA in judge, but AC in an ICPC package.
		folder, verdicts, required = "mixed", append([]string{"AC"}, verdicts...), nil
	}
	if required == nil || len(verdicts) == 1 {
		required = verdicts
	}
	if len(required) == 1 && (folder != "mixed" || len(verdicts) == 1) {
		folder = verdictFolders[required[0]]
	}
	return folder, required
}
