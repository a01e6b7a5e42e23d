// Package receive takes problems from the Competitive Companion browser extension,
// which posts one JSON object for each to a port on this machine.
package receive

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"strings"
	"unicode"

	"github.com/judge/judge/internal/base/display"
)

const (
	maxTests = 1000
	maxText  = 2000 // bytes of a title or an address

	defaultMillis, maxMillis       = 2000, 24 * 60 * 60 * 1000
	defaultMebibytes, maxMebibytes = 256, 1 << 20
)

// A page is a problem as the extension sends it.
type page struct {
	Name, Group, URL       string
	Interactive            bool
	TimeLimit, MemoryLimit float64 // in ms and MB
	Tests                  []struct{ Input, Output string }
	Input, Output          struct{ Type, FileName, Pattern string }
	Batch                  struct {
		ID   string
		Size int
	}

	warnings []string
}

// parse reads a request's body. What it returns always makes a problem that loads.
func parse(body []byte) (*page, error) {
	p := new(page)
	if err := json.Unmarshal(body, p); err != nil {
		return nil, fmt.Errorf("it is not Competitive Companion's JSON: %w", err)
	}
	p.Name, p.Group, p.URL = oneLine(p.Name), oneLine(p.Group), oneLine(p.URL)
	p.Name = cmp.Or(p.Name, p.URL)
	switch {
	case p.Name == "":
		return nil, errors.New("it has neither a name nor a url")
	case len(p.Tests) > maxTests:
		return nil, fmt.Errorf("it has more than %d tests", maxTests)
	}
	if p.TimeLimit < 1 || p.TimeLimit > maxMillis {
		p.TimeLimit = defaultMillis
		p.warn("the page gave no usable time limit, so problem.toml says %d ms", defaultMillis)
	}
	if p.MemoryLimit < 1 || p.MemoryLimit > maxMebibytes {
		p.MemoryLimit = defaultMebibytes
		p.warn("the page gave no usable memory limit, so problem.toml says %d MiB", defaultMebibytes)
	}
	p.TimeLimit, p.MemoryLimit = math.Round(p.TimeLimit), math.Ceil(p.MemoryLimit)
	switch {
	case p.Interactive:
		p.warn("it is interactive, so its samples are in examples/ and are no tests; add an [interactor] and tests to judge it")
	case len(p.Tests) == 0:
		p.warn("the page has no tests; add some with `judge add`")
	}
	if in := p.Input; in.Type != "" && in.Type != "stdin" {
		p.warn("the site gives the input in the file %.60q, but judge gives it on stdin", cmp.Or(in.FileName, in.Pattern))
	}
	if out := p.Output; out.Type != "" && out.Type != "stdout" {
		p.warn("the site takes the output from the file %.60q, but judge takes it from stdout", out.FileName)
	}
	return p, nil
}

func (p *page) warn(format string, args ...any) {
	p.warnings = append(p.warnings, fmt.Sprintf(format, args...))
}

func oneLine(text string) string {
	words := strings.FieldsFunc(text, func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) })
	return strings.TrimSpace(string(display.Head([]byte(strings.Join(words, " ")), maxText)))
}
