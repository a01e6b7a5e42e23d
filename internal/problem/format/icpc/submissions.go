package icpc

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/judge/judge/internal/problem"
)

const rulesFile = "submissions/submissions.yaml"

// A rule is an entry of submissions.yaml, or what a folder's name implies.
type rule struct {
	Permitted  words       `yaml:"permitted"`
	Required   words       `yaml:"required"`
	Score      words       `yaml:"score"`
	Language   string      `yaml:"language"`
	Entrypoint string      `yaml:"entrypoint"`
	Timing     string      `yaml:"use_for_time_limit"`
	Unknown    unknownKeys `yaml:",inline"`
}

// folderRule returns the rule that a folder's name implies, which is empty for an unknown name.
func (r *reader) folderRule(name string) rule {
	var permitted, required string
	switch name {
	case "accepted":
		permitted = "AC"
	case "wrong_answer":
		permitted, required = "AC WA", "WA"
	case "time_limit_exceeded":
		if permitted, required = "AC TLE", "TLE"; r.legacy {
			permitted = "AC WA TLE"
		}
	case "run_time_error":
		if permitted, required = "AC RTE", "RTE"; r.legacy {
			permitted = "AC WA TLE RTE"
		}
	case "brute_force":
		permitted, required = "AC TLE RTE", "TLE RTE"
	case "rejected", "partially_accepted":
		permitted, required = "AC WA TLE RTE", "WA TLE RTE"
	}
	return rule{Permitted: strings.Fields(permitted), Required: strings.Fields(required)}
}

// verdicts translates the format's and DOMjudge's verdicts. The format has no
// verdict for memory or output: a program that breaks those limits has crashed.
func verdicts(names []string) (all []string, err error) {
	for _, name := range names {
		switch strings.ReplaceAll(strings.ToUpper(name), "_", "-") {
		case "AC", "CORRECT", "ACCEPTED":
			all = append(all, "AC")
		case "WA", "WRONG-ANSWER", "NO-OUTPUT", "PRESENTATION-ERROR":
			all = append(all, "WA")
		case "TLE", "TIMELIMIT", "TIME-LIMIT-EXCEEDED":
			all = append(all, "TLE")
		case "RTE", "RUN-ERROR", "RUN-TIME-ERROR", "MEMORY-LIMIT":
			all = append(all, "RE", "MLE", "OLE")
		case "OUTPUT-LIMIT":
			all = append(all, "OLE")
		case "COMPILER-ERROR":
			all = append(all, "CE")
		default:
			return nil, fmt.Errorf("%.40q is no verdict; use AC, WA, TLE or RTE", name)
		}
	}
	return all, nil
}

func (r *reader) readSubmissions() error {
	var rules map[string]rule
	folders, err := r.list("submissions")
	if err != nil || len(folders) == 0 {
		return err
	}
	if _, err := r.readYAML(rulesFile, &rules, nil); err != nil {
		return err
	}
	globs := slices.Sorted(maps.Keys(rules))
	patterns := make([]*regexp.Regexp, len(globs))
	for i, glob := range globs {
		if patterns[i], err = compileGlob(glob); err != nil {
			return r.Errorf(rulesFile, "%.60q is no pattern; check its braces", glob)
		}
		for _, key := range slices.Sorted(maps.Keys(rules[glob].Unknown)) {
			if key != "authors" && key != "model_solution" {
				r.WarnVerify(rulesFile, "%.60q under %.60q is not checked: rules on messages and on single tests are not supported", key, glob)
			}
		}
	}
	for _, f := range folders {
		entries, err := r.list(f.Path)
		if err != nil {
			return err
		}
		base := r.folderRule(f.Name)
		own := rules[f.Name] // it replaces the folder's defaults, whereas other rules add to them
		own.Permitted, own.Required = firstSet(own.Permitted, base.Permitted), firstSet(own.Required, base.Required)
		for _, e := range slices.DeleteFunc(entries, isNotProgram) {
			matched := []rule{own}
			for i, glob := range globs {
				if glob != f.Name && patterns[i].MatchString(f.Name+"/"+e.Name) {
					matched = append(matched, rules[glob])
				}
			}
			if err := r.readSubmission(f.Name, e, matched); err != nil {
				return err
			}
		}
	}
	return nil
}

// compileGlob matches the paths that a glob names, and all below them.
func compileGlob(glob string) (*regexp.Regexp, error) {
	var b strings.Builder
	depth := 0
	for _, c := range strings.TrimSuffix(glob, "/") {
		switch {
		case c == '*':
			b.WriteString("[^/]*")
		case c == '{':
			depth++
			b.WriteString("(?:")
		case c == '}' && depth > 0:
			depth--
			b.WriteString(")")
		case c == ',' && depth > 0:
			b.WriteString("|")
		default:
			b.WriteString(regexp.QuoteMeta(string(c)))
		}
	}
	return regexp.Compile("^" + b.String() + "(?:/|$)")
}

func (r *reader) readSubmission(folder string, e problem.Entry, rules []rule) error {
	s := problem.Solution{Program: r.Problem.Submission(r.program(e)), Optional: true, PartialIsAC: folder != "partially_accepted"}
	s.Declared = r.declared(folder, e)
	timing := ""
	for _, rule := range rules {
		if err := r.apply(&s, rule); err != nil {
			return err
		}
		if timing = cmp.Or(rule.Timing, timing); e.IsDir && path.Ext(rule.Entrypoint) == ".py" {
			s.Program.Path = path.Join(e.Path, rule.Entrypoint) // its imports are followed
		}
	}
	if s.Expect = s.Permitted; s.Permitted == nil {
		s.Expect = []string{"AC", "WA", "TLE", "RE", "MLE", "OLE"}
	}
	if len(s.Required) > 0 && !slices.Contains(s.Required, "AC") {
		s.Expect = slices.DeleteFunc(slices.Clone(s.Expect), func(v string) bool { return v == "AC" })
	}
	if s.Permitted == nil && s.Required == nil && s.Score == nil {
		s.Expect = nil
	}
	if !e.IsDir && !slices.Contains([]string{"accepted", "wrong_answer", "time_limit_exceeded", "run_time_error"}, folder) {
		if marked := r.expectedResults(e.Path); marked != nil {
			s.Expect, s.Permitted, s.Required, s.Declared.Verdict = marked, nil, nil, ""
		}
	}
	if len(s.Expect) == 0 {
		r.WarnVerify(e.Path, "not run, as neither its folder, submissions.yaml nor @EXPECTED_RESULTS@ gives it a verdict")
		return nil
	}
	switch timing {
	case "":
		s.Timed = s.Permitted != nil && !slices.Contains(s.Permitted, "TLE") && (!r.legacy || folder == "accepted")
	case "lower":
		s.Timed = true
	case "true":
		s.Timed = !slices.Contains(s.Expect, "TLE")
	}
	r.Problem.Solutions = append(r.Problem.Solutions, s)
	return nil
}

// apply narrows what is expected of s by a rule.
func (r *reader) apply(s *problem.Solution, rule rule) error {
	permitted, err := verdicts(rule.Permitted)
	required, err2 := verdicts(rule.Required)
	if err := cmp.Or(err, err2); err != nil {
		return r.Wrap(rulesFile, err)
	}
	if s.Permitted == nil {
		s.Permitted = permitted
	} else if permitted != nil {
		if s.Permitted = intersect(s.Permitted, permitted); len(s.Permitted) == 0 {
			return r.Errorf(rulesFile, "the rules permit %s no verdict at all", s.Program.Name)
		}
	}
	switch both := len(intersect(s.Required, required)); {
	case required == nil:
	case s.Required == nil, both == len(required):
		s.Required = required
	case both < len(s.Required):
		r.WarnVerify(rulesFile, "a second list of required verdicts for %s is not checked", s.Program.Name)
	}
	if rule.Language != "" {
		s.Program.Lang = languageID(rule.Language)
	}
	if len(rule.Score) == 0 {
		return nil
	}
	low, err := parseNumber(rule.Score[0])
	high, err2 := parseNumber(rule.Score[len(rule.Score)-1])
	switch err = cmp.Or(err, err2); {
	case err != nil:
		return r.Errorf(rulesFile, "the score %w", err)
	case r.Problem.Grading == nil || !r.scoring:
		r.WarnVerify(rulesFile, "the score of %s is not checked", s.Program.Name)
	case s.Score == nil:
		s.Score = &[2]float64{low, high}
	default:
		s.Score = &[2]float64{max(low, s.Score[0]), min(high, s.Score[1])}
	}
	return nil
}

func intersect(a, b []string) []string {
	return slices.DeleteFunc(slices.Clone(a), func(v string) bool { return !slices.Contains(b, v) })
}

// expectedResults returns the verdicts that DOMjudge's comment in a source allows.
func (r *reader) expectedResults(file string) []string {
	data, _ := r.ReadText(file) // a file that cannot be read is reported as having no verdict
	_, rest, _ := strings.Cut(strings.ToUpper(string(data)), "@EXPECTED_RESULTS@:")
	line, _, _ := strings.Cut(rest, "\n")
	names := strings.FieldsFunc(line, func(c rune) bool { return (c < 'A' || c > 'Z') && c != '-' && c != '_' })
	allowed, err := verdicts(names)
	if err != nil {
		r.WarnVerify(file, "%v", err)
	}
	return allowed
}
