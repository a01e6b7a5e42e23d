package report

import (
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/judge/judge/internal/base/display"
	"github.com/judge/judge/internal/base/fsutil"
	"github.com/judge/judge/internal/result"
)

// The limits of GitHub Actions on one step.
const (
	maxAnnotationsPerLevel = 10
	maxAnnotationBytes     = 4000
	maxSummaryBytes        = 1 << 20
)

// StepSummary writes as much of the Markdown report as fits in a step summary that
// already holds used bytes. GitHub drops a summary that is too large.
func StepSummary(w io.Writer, b *result.Batch, used int64) error {
	return writeMarkdownWithin(w, b, int(max(0, maxSummaryBytes-used)))
}

// A Checkout says where submissions are, for annotations to point at them.
type Checkout struct {
	Workspace string // the repository's root
	Dir       string // what submissions' paths are relative to
}

// Annotations returns the workflow commands for a batch, one on each line. JE and CE
// are annotated as errors; other failures, and the given warnings, as warnings; the
// absent as a notice.
func (c Checkout) Annotations(b *result.Batch, warnings []string) string {
	var out strings.Builder
	counts, omitted := map[string]int{}, 0
	annotate := func(level string, describe func() (properties, message string)) {
		if counts[level]++; counts[level] > maxAnnotationsPerLevel {
			omitted++
			return
		}
		properties, message := describe()
		fmt.Fprintf(&out, "::%s %s::%s\n", level, properties, escapeCommandData(truncate(display.EscapeLines(message), maxAnnotationBytes)))
	}
	for _, warning := range warnings {
		annotate("warning", func() (string, string) { return "title=judge", warning })
	}
	for _, wantJE := range []bool{true, false} { // JEs first, so that the limit does not drop them
		for i := range b.Submissions {
			s := &b.Submissions[i]
			verdict, level := reportedVerdict(s), "warning"
			if verdict == result.AC || (verdict == result.JE) != wantJE {
				continue
			}
			if verdict == result.JE || verdict == result.CE {
				level = "error"
			}
			annotate(level, func() (string, string) {
				title := fmt.Sprintf("%s on %s: %s", verdict, s.Problem, withLateness(s.Path, s))
				return c.location(s) + "title=" + escapeCommandProperty(truncate(display.Escape(title), 250)), failureDetails(s)
			})
		}
	}
	if len(b.Absent) > 0 {
		var names []string
		for _, p := range b.Absent {
			names = append(names, p.String())
		}
		annotate("notice", func() (string, string) { return "title=judge", noSubmission + ": " + listFirst(names, 50) })
	}
	if omitted > 0 {
		fmt.Fprintf(&out, "::notice title=judge::%d more than a step can annotate; see its summary\n", omitted)
	}
	return out.String()
}

// location returns the properties that point at a submission, if it is in the workspace.
func (c Checkout) location(s *result.Submission) string {
	file, line := s.Path, ""
	if !filepath.IsAbs(file) {
		file = filepath.Join(c.Dir, file)
	}
	if s.Verdict == result.CE {
		file, line = firstError(s.CompileOutput, file)
	} else if d := s.Diagnosis; d != nil && d.Line > 0 {
		if faulty := submissionFile(file, d.File); faulty != "" {
			file, line = faulty, strconv.Itoa(d.Line)
		}
	}
	root, _ := fsutil.RealPath(c.Workspace)
	file, _ = fsutil.RealPath(file)
	name, err := filepath.Rel(root, file)
	if file == "" || err != nil || !filepath.IsLocal(name) {
		return ""
	}
	if line != "" {
		line = "line=" + line + ","
	}
	// An unusual space stays, or GitHub would not find the file.
	name = escapeCommandProperty(name)
	if !utf8.ValidString(name) || strings.ContainsFunc(name, func(r rune) bool { return !unicode.IsGraphic(r) }) {
		name = display.Escape(name)
	}
	return "file=" + name + "," + line
}

// firstError finds the first compiler error that lies in the submission, which is a
// file or a folder. It ignores other paths, since #line can name any.
func firstError(output, submission string) (file, line string) {
	locations := regexp.MustCompile(`^(?:` +
		` *--> (.+?):(\d+):\d+` + // rustc
		`| *File "(.+)", line (\d+).*` + // python
		`|Sorry: .*\((.+), line (\d+)\)` + // python, on indentation
		`|(\S.*?):(\d+)(?::\d+)?(?:: .*|:?)` + // gcc, clang, go, javac and node
		`)$`)
	notErrors := regexp.MustCompile(`^In file included from |:\d+: (?:warning|note): `)
	inWarning := false // rustc gives the level on the line before the location
	for text := range strings.Lines(output) {
		text = strings.TrimRight(text, "\r\n")
		if strings.HasPrefix(text, "warning") || strings.HasPrefix(text, "error") {
			inWarning = text[0] == 'w'
		}
		m := locations.FindStringSubmatch(text)
		if m == nil || notErrors.MatchString(text) || inWarning && m[1] != "" {
			continue
		}
		if file := submissionFile(submission, m[1]+m[3]+m[5]+m[7]); file != "" {
			return file, m[2] + m[4] + m[6] + m[8]
		}
	}
	return submission, ""
}

// submissionFile returns the file of the submission that a compiler calls name, or "".
func submissionFile(submission, name string) string {
	if info, err := os.Stat(submission); err != nil || !info.IsDir() {
		if filepath.Base(name) == filepath.Base(submission) {
			return submission
		}
		return ""
	}
	for more := true; more; _, name, more = strings.Cut(name, "/") {
		file := filepath.Join(submission, name)
		if info, err := os.Stat(file); err == nil && !info.IsDir() && filepath.IsLocal(name) {
			return file
		}
	}
	return ""
}

func escapeCommandData(text string) string {
	return strings.NewReplacer("%", "%25", "\r", "%0D", "\n", "%0A", "##[", `##\u005b`).Replace(text)
}

func escapeCommandProperty(text string) string {
	return strings.NewReplacer(":", "%3A", ",", "%2C").Replace(escapeCommandData(text))
}

// A CommandEscaper rewrites a stream so that GitHub's runner finds no command in it: no
// "::" at the start of a line, and no "##[" anywhere. It writes the last character
// as \u003a or \u005b, which leaves the meaning of JSON as it was.
type CommandEscaper struct {
	started bool // the line has more than whitespace so far
	colon   bool // and that is one colon
	hashes  int  // consecutive # just before
}

// Escape returns the next piece of the stream, rewritten.
func (e *CommandEscaper) Escape(p []byte) []byte {
	out := make([]byte, 0, len(p))
	for _, c := range p {
		if c == ':' && e.colon || c == '[' && e.hashes >= 2 {
			out = fmt.Appendf(out, `\u%04x`, c)
		} else {
			out = append(out, c)
		}
		e.colon = c == ':' && !e.started
		// The runner trims Unicode whitespace too, so only visible ASCII starts a line.
		e.started = c != '\n' && c != '\r' && (e.started || ' ' < c && c < 0x7f)
		if e.hashes++; c != '#' {
			e.hashes = 0
		}
	}
	return out
}
