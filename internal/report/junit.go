package report

import (
	"bufio"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"strconv"
	"strings"

	"github.com/judge/judge/internal/base/display"
	"github.com/judge/judge/internal/result"
)

const (
	junitLimit   = 28_000_000 // GitLab refuses 30 MB
	junitMessage = 200
)

// JUnit writes a test suite for each submission and a test case for each test. If
// that is more than a CI system takes, each submission is one test case.
func JUnit(w io.Writer, b *result.Batch) error {
	j := junit{b: b, eachTest: true, room: junitLimit}
	if j.write(&gauge{left: junitLimit}) == nil {
		return j.write(w)
	}
	bare := &gauge{left: junitLimit}
	j.eachTest, j.room = false, 0
	if j.write(bare) == nil {
		j.room = bare.left / max(1, len(b.Submissions))
	}
	return j.write(w)
}

// A gauge is a writer that only fills up.
type gauge struct{ left int }

func (g *gauge) Write(p []byte) (int, error) {
	if g.left -= len(p); g.left < 0 {
		return 0, errors.New("full")
	}
	return len(p), nil
}

type junit struct {
	b        *result.Batch
	eachTest bool
	room     int // bytes for the body of one failure
}

type junitCount struct {
	tests, failures, errors, skipped int
	cpu                              result.Millis
}

func (n *junitCount) add(v result.Verdict) {
	n.tests++
	switch {
	case v == result.JE:
		n.errors++
	case v == result.Skip:
		n.skipped++
	case v != result.AC:
		n.failures++
	}
}

func (n junitCount) String() string {
	return fmt.Sprintf(`tests="%d" failures="%d" errors="%d" skipped="%d" time="%s"`, n.tests, n.failures, n.errors, n.skipped, seconds(n.cpu))
}

// whole reports whether s is one test case, as it is when no test is to blame.
func (j junit) whole(s *result.Submission) bool {
	return !j.eachTest || len(s.Cases) == 0 || s.Verdict != result.AC && s.FirstFailure() == nil
}

func (j junit) count(n *junitCount, s *result.Submission) {
	whole := j.whole(s)
	if whole {
		n.add(standing(s))
	}
	for i := range s.Cases {
		if n.cpu += s.Cases[i].CPU; !whole {
			n.add(s.Cases[i].Verdict)
		}
	}
}

func (j junit) write(to io.Writer) error {
	w := bufio.NewWriterSize(to, 1<<16)
	var all junitCount
	for i := range j.b.Submissions {
		j.count(&all, &j.b.Submissions[i])
	}
	fmt.Fprintf(w, "%s<testsuites name=\"judge\" %v>\n", xml.Header, all)
	paths := names{}
	for i := range j.b.Submissions {
		s := &j.b.Submissions[i]
		j.suite(w, s, paths.unique(s.Path))
		if _, err := w.WriteString("  </testsuite>\n"); err != nil {
			return err
		}
	}
	fmt.Fprintln(w, "</testsuites>")
	return w.Flush()
}

func (j junit) suite(w *bufio.Writer, s *result.Submission, path string) {
	var n junitCount
	j.count(&n, s)
	fmt.Fprintf(w, "  <testsuite name=\"%s\" %v>\n", path, n)
	testcase := func(name string, cpu result.Millis, v result.Verdict, why func() (message, body string)) {
		fmt.Fprintf(w, `    <testcase classname="%s" name="%[1]s: %s" time="%s"`, path, name, seconds(cpu))
		switch v {
		case result.AC:
			fmt.Fprintln(w, "/>")
		case result.Skip:
			fmt.Fprintln(w, "><skipped/></testcase>")
		default:
			tag := "failure"
			if v == result.JE {
				tag = "error"
			}
			message, body := why()
			message = strings.TrimSuffix(string(v)+": "+message, ": ")
			fmt.Fprintf(w, "><%s type=\"%s\" message=\"%s\">%s</%[1]s></testcase>\n",
				tag, xmlLine(string(v)), xmlLine(clip(message, junitMessage)), xmlBody(body, j.room))
		}
	}
	if j.whole(s) {
		testcase(xmlLine(s.Problem), n.cpu, standing(s), func() (string, string) {
			return briefCause(s), number(s.Score) + "/" + number(s.MaxScore) + " points\n" + details(s)
		})
		return
	}
	tests := names{}
	for i := range s.Cases {
		c := &s.Cases[i]
		testcase(tests.unique(c.Name), c.CPU, c.Verdict, func() (string, string) {
			if c.Hidden {
				return "the test is hidden", caseDetails(c)
			}
			message, _, _ := strings.Cut(c.Message, "\n")
			return message, caseDetails(c)
		})
	}
}

// names numbers a name that repeats once it is escaped, as GitLab would drop it.
type names map[string]bool

func (seen names) unique(name string) string {
	name = xmlLine(name)
	free := name
	for n := 2; seen[free]; n++ {
		free = fmt.Sprintf("%s (%d)", name, n)
	}
	seen[free] = true
	return free
}

func seconds(m result.Millis) string { return strconv.FormatFloat(float64(m)/1000, 'f', 3, 64) }

var xmlEscaper = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;", `"`, "&quot;")

// xmlLine escapes an attribute. Package display spells out every character that
// XML 1.0 forbids.
func xmlLine(text string) string { return xmlEscaper.Replace(display.Escape(text)) }

// xmlBody escapes text, and cuts it so that the outcome takes at most room bytes.
func xmlBody(text string, room int) string {
	text = display.EscapeLines(text)
	for size := room; ; size = size * 3 / 4 {
		if body := xmlEscaper.Replace(clip(text, size)); len(body) <= room {
			return body
		}
	}
}
