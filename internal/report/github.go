package report

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/judge/judge/internal/base/display"
	"github.com/judge/judge/internal/result"
)

// What GitHub Actions takes from one step.
const (
	annotationsPerLevel = 10
	annotationBytes     = 4000
	summaryBytes        = 1 << 20
)

// StepSummary writes as much of Markdown as fits a summary that holds used bytes.
// GitHub drops all of one that is too large.
func StepSummary(w io.Writer, b *result.Batch, used int64) error {
	return markdown(w, b, int(max(0, summaryBytes-used)))
}

// A Checkout says where submissions are, for annotations to point at them.
type Checkout struct {
	Workspace string // the repository's root
	Dir       string // what submissions' paths are relative to
}

// Annotations returns the workflow commands for a book, a line each. The judge's
// faults and compile errors are errors; caveats and other failures are warnings.
func (c Checkout) Annotations(b *result.Batch, caveats []string) string {
	var out strings.Builder
	counts, left := map[string]int{}, 0
	annotate := func(level string, describe func() (properties, message string)) {
		if counts[level]++; counts[level] > annotationsPerLevel {
			left++
			return
		}
		properties, message := describe()
		fmt.Fprintf(&out, "::%s %s::%s\n", level, properties, commandText(clip(display.EscapeLines(message), annotationBytes)))
	}
	for _, caveat := range caveats {
		annotate("warning", func() (string, string) { return "title=judge", caveat })
	}
	for _, faults := range []bool{true, false} {
		for i := range b.Submissions {
			s := &b.Submissions[i]
			verdict, level := standing(s), "warning"
			if verdict == result.AC || (verdict == result.JE) != faults {
				continue
			}
			if verdict == result.JE || verdict == result.CE {
				level = "error"
			}
			annotate(level, func() (string, string) {
				title := fmt.Sprintf("%s on %s: %s", verdict, s.Problem, s.Path)
				return c.place(s) + "title=" + commandProperty(clip(display.Escape(title), 250)), details(s)
			})
		}
	}
	if left > 0 {
		fmt.Fprintf(&out, "::notice title=judge::%d more than a step can annotate; see its summary\n", left)
	}
	return out.String()
}

// place returns the properties that point at a submission, if it is in the workspace.
func (c Checkout) place(s *result.Submission) string {
	file, line := s.Path, ""
	if !filepath.IsAbs(file) {
		file = filepath.Join(c.Dir, file)
	}
	if s.Verdict == result.CE {
		file, line = firstError(s.CompileOutput, file)
	}
	root, file := resolved(c.Workspace), resolved(file)
	name, err := filepath.Rel(root, file)
	if file == "" || err != nil || !filepath.IsLocal(name) {
		return ""
	}
	if line != "" {
		line = "line=" + line + ","
	}
	return "file=" + commandProperty(name) + "," + line
}

// resolved returns the real path of a file, or "" if there is no such file.
func resolved(path string) string {
	path, err := filepath.Abs(path)
	if err == nil {
		path, err = filepath.EvalSymlinks(path)
	}
	if err != nil {
		return ""
	}
	return path
}

// firstError finds the first error that a compiler places in the submission own,
// a file or a folder. It believes no other path, since #line can name any.
func firstError(output, own string) (file, line string) {
	places := regexp.MustCompile(`^(?:` +
		` *--> (.+?):(\d+):\d+` + // rustc
		`| *File "(.+)", line (\d+).*` + // python
		`|Sorry: .*\((.+), line (\d+)\)` + // python, on indentation
		`|(\S.*?):(\d+)(?::\d+)?(?:: .*|:?)` + // gcc, clang, go, javac and node
		`)$`)
	asides := regexp.MustCompile(`^In file included from |:\d+: (?:warning|note): `)
	inWarning := false // rustc gives the level on the line before the place
	for text := range strings.Lines(output) {
		text = strings.TrimRight(text, "\r\n")
		if strings.HasPrefix(text, "warning") || strings.HasPrefix(text, "error") {
			inWarning = text[0] == 'w'
		}
		m := places.FindStringSubmatch(text)
		if m == nil || asides.MatchString(text) || inWarning && m[1] != "" {
			continue
		}
		if file := ownFile(own, m[1]+m[3]+m[5]+m[7]); file != "" {
			return file, m[2] + m[4] + m[6] + m[8]
		}
	}
	return own, ""
}

// ownFile returns the file of the submission own that a compiler calls name, or "".
func ownFile(own, name string) string {
	if info, err := os.Stat(own); err != nil || !info.IsDir() {
		if filepath.Base(name) == filepath.Base(own) {
			return own
		}
		return ""
	}
	for more := true; more; _, name, more = strings.Cut(name, "/") {
		file := filepath.Join(own, name)
		if info, err := os.Stat(file); err == nil && !info.IsDir() && filepath.IsLocal(name) {
			return file
		}
	}
	return ""
}

func commandText(text string) string {
	return strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A", "##[", `##\u005b`).Replace(text)
}

func commandProperty(text string) string {
	return strings.NewReplacer(":", "%3A", ",", "%2C").Replace(commandText(text))
}

// A CommandEscaper rewrites a stream so that GitHub's runner finds no command in it: no
// "::" at the start of a line, and no "##[" anywhere. It spells the last character
// as \u003a or \u005b, which leaves the meaning of JSON as it was.
type CommandEscaper struct {
	begun  bool // the line has had more than blanks
	colon  bool // and that was one colon
	hashes int
}

// Escape returns the next piece of the stream, rewritten.
func (d *CommandEscaper) Escape(p []byte) []byte {
	out := make([]byte, 0, len(p))
	for _, c := range p {
		if c == ':' && d.colon || c == '[' && d.hashes >= 2 {
			out = fmt.Appendf(out, `\u%04x`, c)
		} else {
			out = append(out, c)
		}
		d.colon = c == ':' && !d.begun
		// The runner trims Unicode's blanks too, so only ASCII begins a line.
		d.begun = c != '\n' && c != '\r' && (d.begun || ' ' < c && c < 0x7f)
		if d.hashes++; c != '#' {
			d.hashes = 0
		}
	}
	return out
}
