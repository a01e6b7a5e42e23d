// Package receive takes problems from the Competitive Companion browser extension,
// which posts one JSON message for each to a port on this machine.
//
// A [Server] refuses any request that a web page could have sent, and makes a problem
// folder from each message, unless that problem is already there.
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
	"github.com/judge/judge/internal/problem"
)

const (
	maxTests = 1000
	maxText  = 2000 // bytes of a title or a URL

	defaultMillis, maxMillis       = 2000, 24 * 60 * 60 * 1000
	defaultMebibytes, maxMebibytes = 256, 1 << 20
)

// A message is a problem as the extension sends it.
type message struct {
	Name, Group, URL       string
	Interactive            bool
	TimeLimit, MemoryLimit float64 // in ms and MB
	Tests                  []struct{ Input, Output string }
	Input, Output          struct{ Type, FileName, Pattern string }
	Batch                  struct {
		ID   string
		Size int
	}

	files    problem.IO
	warnings []string
}

// parse reads a request's body. What it returns always makes a problem that loads.
func parse(body []byte) (*message, error) {
	m := new(message)
	if err := json.Unmarshal(body, m); err != nil {
		return nil, fmt.Errorf("it is not Competitive Companion's JSON: %w", err)
	}
	m.Name, m.Group, m.URL = oneLine(m.Name), oneLine(m.Group), oneLine(m.URL)
	m.Name = cmp.Or(m.Name, m.URL)
	switch {
	case m.Name == "":
		return nil, errors.New("it has neither a name nor a url")
	case len(m.Tests) > maxTests:
		return nil, fmt.Errorf("it has more than %d tests", maxTests)
	}
	if m.TimeLimit < 1 || m.TimeLimit > maxMillis {
		m.TimeLimit = defaultMillis
		m.warn("the page gave no usable time limit, so problem.toml says %d ms", defaultMillis)
	}
	if m.MemoryLimit < 1 || m.MemoryLimit > maxMebibytes {
		m.MemoryLimit = defaultMebibytes
		m.warn("the page gave no usable memory limit, so problem.toml says %d MiB", defaultMebibytes)
	}
	m.TimeLimit, m.MemoryLimit = math.Round(m.TimeLimit), math.Ceil(m.MemoryLimit)
	switch {
	case m.Interactive:
		m.warn("it is interactive, so its samples are in examples/ and are no tests; add an [interactor] and tests to judge it")
	case len(m.Tests) == 0:
		m.warn("the page has no tests; add some with `judge add`")
	}
	m.chooseFiles()
	return m, nil
}

// chooseFiles takes the files that the page names in place of stdin and stdout.
func (m *message) chooseFiles() {
	var files problem.IO
	switch in := m.Input; in.Type {
	case "file":
		files.Input = in.FileName
	case "regex":
		m.warn("the site names its input files by the pattern %.60q, so judge gives the input on stdin; "+
			"if your program opens a file, set input_file to its name in problem.toml", in.Pattern)
	}
	if m.Output.Type == "file" {
		files.Output = m.Output.FileName
	}
	switch err := files.Check(); {
	case !files.UsesFiles():
	case m.Interactive:
		m.warn("the site names files, but an interactor talks to a program on stdin and stdout")
	case err != nil:
		m.warn("judge will use stdin and stdout, and not the site's files: %v", err)
	default:
		m.files = files
		m.warn("the site uses files, so programs must %s; to use stdin and stdout, remove the file names from problem.toml", files)
	}
}

func (m *message) warn(format string, args ...any) {
	m.warnings = append(m.warnings, fmt.Sprintf(format, args...))
}

func oneLine(text string) string {
	words := strings.FieldsFunc(text, func(r rune) bool { return unicode.IsSpace(r) || unicode.IsControl(r) })
	return strings.TrimSpace(string(display.Head([]byte(strings.Join(words, " ")), maxText)))
}
