package verify

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"syscall"

	"github.com/judge/judge/internal/base/display"
	"github.com/judge/judge/internal/grade/suite"
	"github.com/judge/judge/internal/problem"
	"github.com/judge/judge/internal/program"
	"github.com/judge/judge/internal/spec"
)

// report adds a finding about test t, or with nil about no single test. The message is
// this package's own words, and then perhaps ": " and what a program said. Only the own
// words are shown for a hidden test. Use reportError for text from another package.
func (v *verifier) report(level Level, check, file string, t *test, message, fix string) {
	f := Finding{Level: level, Check: check, File: file, Message: message, Fix: fix, test: t}
	if v.hidden(t) {
		f.redacted, _, _ = strings.Cut(message, ": ")
	}
	v.add(f)
}

func (v *verifier) reportError(check, file string, t *test, err error) {
	v.add(v.errorFinding(check, file, t, err))
}

// reportNotRun warns of a package's program that judge cannot tell how to build.
func (v *verifier) reportNotRun(check, file string, err error) {
	cause, _, _ := strings.Cut(err.Error(), "; ") // its advice is for the command line
	fix := "add its language to languages.toml, if it is one that judge lacks"
	if missing, ok := errors.AsType[*program.MissingToolError](err); ok {
		fix = missing.Fix
	}
	v.report(Warning, check, file, nil, "not run: "+cause, fix)
}

// errorFinding reports an error as a fault of the problem, unless the machine is the cause.
func (v *verifier) errorFinding(check, file string, t *test, err error) Finding {
	if missing, ok := errors.AsType[*program.MissingToolError](err); ok {
		return Finding{Level: Unchecked, Check: check, File: file, Message: "cannot use " + missing.Language + ": " + missing.Cause, Fix: missing.Fix}
	}
	f := Finding{Level: Fault, Check: check, File: file, Message: err.Error(), Fix: "correct the program that failed", test: t}
	if errors.As(err, new(suite.DrawError)) {
		f.Fix = "correct the spec, or the group's constraints"
	}
	if errors.As(err, new(spec.LimitError)) {
		f.File, f.Fix = v.problem.SpecFile.Name, "simplify the spec, and leave the costly rule to a validator"
	}
	if errors.As(err, new(syscall.Errno)) {
		f.Level, f.Fix = Unchecked, "correct that on this machine, and verify again"
	}
	if v.hidden(t) { // no part of an error is safe: it may start with a generator's arguments
		f.redacted = "an error on a hidden test, whose text is not shown"
	}
	return f
}

func (v *verifier) hidden(t *test) bool { return t != nil && v.problem.Group(t.Group).Hidden }

func (v *verifier) add(f Finding) {
	v.mu.Lock()
	defer v.mu.Unlock()
	v.findings = append(v.findings, f)
}

func (v *verifier) hasFault(check string) bool {
	v.mu.Lock()
	defer v.mu.Unlock()
	return slices.ContainsFunc(v.findings, func(f Finding) bool { return f.Check == check && f.Level == Fault })
}

// soften makes a warning of each finding about a bad_ solution. The release
// ignored those files, and a problem that it called sound stays so.
func (v *verifier) soften() {
	for i, f := range v.findings {
		advisory := slices.ContainsFunc(v.problem.Solutions, func(s problem.Solution) bool { return s.Advisory && s.Program.Name == f.File })
		if advisory && (f.Check == checkSolutions || f.Check == checkTimeLimit) {
			v.findings[i].Level = Warning
		}
	}
}

func (v *verifier) summarise(check, format string, args ...any) {
	v.mu.Lock()
	defer v.mu.Unlock()
	v.summaries[check] = fmt.Sprintf(format, args...)
}

// merge sorts findings, the most severe first, and joins those that differ only in their
// test and message. The first test's message is kept, and the others add only a name.
func merge(findings []Finding) []Finding {
	testIndex := func(f Finding) int { return cmp.Or(f.test, &test{index: -1}).index }
	slices.SortFunc(findings, func(a, b Finding) int {
		return cmp.Or(
			cmp.Compare(slices.Index(levels, a.Level), slices.Index(levels, b.Level)),
			cmp.Compare(slices.Index(checks, a.Check), slices.Index(checks, b.Check)),
			cmp.Compare(testIndex(a), testIndex(b)), strings.Compare(a.File, b.File), strings.Compare(a.Message, b.Message))
	})
	merged, index := []Finding{}, map[[5]string]int{}
	for _, f := range findings {
		key := [5]string{string(f.Level), f.Check, f.File, f.Fix}
		if f.test == nil {
			key[4] = f.Message
		}
		i, ok := index[key]
		if !ok {
			i, index[key] = len(merged), len(merged)
			merged = append(merged, f)
		}
		if m := &merged[i]; f.test != nil && !slices.Contains(m.Tests, f.test.Name) {
			m.Tests = append(m.Tests, f.test.Name)
		}
	}
	return merged
}

// listChecks sums up each check. One with no summary takes the first line of its first finding.
func listChecks(summaries map[string]string, findings []Finding) (list []Check) {
	for _, name := range checks {
		c := Check{Name: name, Status: OK, Summary: summaries[name]}
		if i := slices.IndexFunc(findings, func(f Finding) bool { return f.Check == name }); i >= 0 {
			if c.Status = findings[i].Level; c.Summary == "" {
				c.Summary, _, _ = strings.Cut(findings[i].Message, "\n")
				c.redacted = findings[i].redacted
			}
		}
		if c.Status != OK || c.Summary != "" {
			list = append(list, c)
		}
	}
	return list
}

// countOf says "12 tests", or "9 of 12 tests".
func countOf(part, whole int, noun string) string {
	if part == whole {
		return display.Count(whole, noun)
	}
	return fmt.Sprint(part, " of ", display.Count(whole, noun))
}
