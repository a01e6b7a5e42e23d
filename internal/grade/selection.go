package grade

import (
	"fmt"
	"path"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/judge/judge/internal/base/suggest"
	"github.com/judge/judge/internal/problem"
)

// A NoMatchError says that Options.Test selects no test.
type NoMatchError struct {
	Pattern string
	hint    string
}

func (e *NoMatchError) Error() string {
	return fmt.Sprintf("no test matches %q; %s", e.Pattern, e.hint)
}

// selectTests returns the indices of the tests that pattern selects. A test's
// exact name selects it alone, so that any test can be repeated whatever
// characters it holds.
func selectTests(p *problem.Problem, pattern string) ([]int, error) {
	tests := p.Tests
	glob := strings.TrimSuffix(norm.NFC.String(pattern), "/")
	var selected []int
	for i, t := range tests {
		if pattern == "" || norm.NFC.String(t.Name) == glob {
			selected = append(selected, i)
		}
	}
	if selected != nil {
		return selected, nil
	}
	included := map[string]bool{} // by a group that is selected
	for _, g := range p.Groups {
		if selects(glob, norm.NFC.String(g.Name)) {
			for _, name := range g.Includes {
				included[name] = true
			}
		}
	}
	for i, t := range tests {
		if included[t.Group] || selects(glob, norm.NFC.String(t.Name)) {
			selected = append(selected, i)
		}
	}
	if selected == nil {
		return nil, &NoMatchError{pattern, hint(tests, glob)}
	}
	return selected, nil
}

// selects reports whether glob matches a test's name, its group or its own part.
func selects(glob, name string) bool {
	matches := func(s string) bool {
		ok, _ := path.Match(glob, s) // hint reports a malformed glob
		return ok || s == glob
	}
	for s := name; s != "." && s != "/"; s = path.Dir(s) {
		if matches(s) {
			return true
		}
	}
	return matches(path.Base(name))
}

func hint(tests []problem.Test, glob string) string {
	if _, err := path.Match(glob, ""); err != nil {
		return `it is not a valid glob: put \ before a [ that stands for itself`
	}
	var names []string
	for _, t := range tests {
		if t.Group != "" && !slices.Contains(names, t.Group) {
			names = append(names, t.Group)
		}
	}
	for _, t := range tests {
		names = append(names, t.Name)
	}
	if near := suggest.Nearest(strings.TrimRight(glob, "/*"), names); near != "" {
		return fmt.Sprintf("did you mean %q?", near)
	}
	return fmt.Sprintf("the first test is %q", tests[0].Name)
}
