package verify

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"syscall"

	"github.com/judge/judge/internal/base/display"
	"github.com/judge/judge/internal/program"
)

// A note is a finding about at most one test. Notes that differ only in their
// tests and messages become one finding.
type note struct {
	level        Level
	check, file  string
	test         *test
	message, fix string
}

func (v *verifier) report(level Level, check, file string, t *test, message, fix string) {
	v.mu.Lock()
	defer v.mu.Unlock()
	v.pending = append(v.pending, note{level, check, file, t, message, fix})
}

// retract takes back what the present stage has reported of some tests.
func (v *verifier) retract(tests []*test) {
	v.mu.Lock()
	defer v.mu.Unlock()
	v.pending = slices.DeleteFunc(v.pending, func(n note) bool { return slices.Contains(tests, n.test) })
}

// failed reports an error: the problem's fault, unless it is the machine's.
func (v *verifier) failed(check, file string, t *test, err error) {
	if missing, ok := errors.AsType[*program.MissingToolError](err); ok {
		v.report(Unchecked, check, file, nil, "cannot use "+missing.Language+": "+missing.Cause, missing.Fix)
	} else if errors.As(err, new(syscall.Errno)) {
		v.report(Unchecked, check, file, t, err.Error(), "fix that on this machine, and verify again")
	} else {
		v.report(Fault, check, file, t, err.Error(), "fix the program that failed")
	}
}

func (v *verifier) summarise(check, format string, args ...any) {
	v.mu.Lock()
	defer v.mu.Unlock()
	v.summaries[check] = fmt.Sprintf(format, args...)
}

func (n note) at() int {
	if n.test == nil {
		return -1
	}
	return n.test.at
}

func (v *verifier) findings() []Finding {
	slices.SortFunc(v.notes, func(a, b note) int {
		return cmp.Or(
			cmp.Compare(slices.Index(levels, a.level), slices.Index(levels, b.level)),
			cmp.Compare(slices.Index(checks, a.check), slices.Index(checks, b.check)),
			cmp.Compare(a.at(), b.at()), strings.Compare(a.file, b.file), strings.Compare(a.message, b.message))
	})
	findings := []Finding{}
	index := map[note]int{}
	for _, n := range v.notes {
		kind := n
		if kind.test = nil; n.test != nil {
			kind.message = ""
		}
		i, ok := index[kind]
		if !ok {
			i, index[kind] = len(findings), len(findings)
			findings = append(findings, Finding{Level: n.level, Check: n.check, File: n.file, Message: n.message, Fix: n.fix})
			findings[i].hidden = n.test != nil && v.problem.Group(n.test.Group).Hidden
		}
		if f := &findings[i]; n.test != nil && !slices.Contains(f.Tests, n.test.Name) {
			f.Tests = append(f.Tests, n.test.Name)
		}
	}
	return findings
}

func (v *verifier) checks(findings []Finding) []Check {
	var list []Check
	for _, name := range checks {
		c := Check{Name: name, Status: OK, Summary: v.summaries[name]}
		if i := slices.IndexFunc(findings, func(f Finding) bool { return f.Check == name }); i >= 0 {
			first, _, _ := strings.Cut(findings[i].Message, "\n")
			c.Status, c.Summary = findings[i].Level, cmp.Or(c.Summary, first)
		}
		if c.Status != OK || c.Summary != "" {
			list = append(list, c)
		}
	}
	return list
}

// source names the file that a test's input comes from.
func (t *test) source() string {
	if t.Input != nil {
		return t.Input.Path
	}
	return t.Generator.Program.Name
}

// checkerName names what decides whether an output is right.
func (v *verifier) checkerName() string {
	if tools := v.suite.Tools(); len(tools) > 0 {
		return tools[0].Program.Name
	}
	return v.problem.Advice.CheckerFile
}

// share says "12 tests", or "9 of 12 tests".
func share(part, of int, noun string) string {
	whole := display.Count(of, noun)
	if part == of {
		return whole
	}
	return fmt.Sprint(part, " of ", whole)
}
