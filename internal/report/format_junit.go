package report

import (
	"bufio"
	"encoding/xml"
	"errors"
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"

	"github.com/judge/judge/internal/base/display"
	"github.com/judge/judge/internal/result"
)

const (
	maxJUnitSize    = 28_000_000 // GitLab refuses 30 MB
	maxJUnitMessage = 200
)

// writeJUnit writes a test suite for each submission and a test case for each test, and
// a skipped case for each absent person. If that is too large,
// each submission is one test case, and the failures' bodies share
// the bytes that are left.
func writeJUnit(w io.Writer, b *result.Batch) error {
	j := junit{b: b, perTest: true, maxBody: maxJUnitSize}
	if j.write(&sizeLimit{left: maxJUnitSize}) == nil {
		return j.write(w)
	}
	withoutBodies := &sizeLimit{left: maxJUnitSize}
	j.perTest, j.maxBody = false, 0
	if j.write(withoutBodies) == nil {
		j.maxBody = withoutBodies.left / max(1, len(b.Submissions))
	}
	return j.write(w)
}

// A sizeLimit discards what is written to it, and fails once that is too much.
type sizeLimit struct{ left int }

func (l *sizeLimit) Write(p []byte) (int, error) {
	if l.left -= len(p); l.left < 0 {
		return 0, errors.New("too large")
	}
	return len(p), nil
}

type junit struct {
	b       *result.Batch
	perTest bool
	maxBody int // bytes in the body of one failure
}

// singleCase reports whether s is written as one test case, as it must be for a CE.
func (j junit) singleCase(s *result.Submission) bool {
	return !j.perTest || len(s.Cases()) == 0 || s.Verdict != result.AC && s.FirstFailure() == nil
}

// totals returns the attributes that sum up absent people and submissions, and the CPU time.
func (j junit) totals(absent int, submissions ...result.Submission) (attributes string, cpu result.Millis) {
	tests, failures, errs, skipped := absent, 0, 0, absent
	count := func(v result.Verdict) {
		tests++
		switch {
		case v == result.JE:
			errs++
		case v == result.Skip:
			skipped++
		case v != result.AC:
			failures++
		}
	}
	for _, s := range submissions {
		s := s.Unpacked()
		singleCase := j.singleCase(s)
		if singleCase {
			count(reportedVerdict(s))
		}
		for _, c := range s.Cases() {
			if cpu += c.CPU; !singleCase {
				count(c.Verdict)
			}
		}
	}
	return fmt.Sprintf(`tests="%d" failures="%d" errors="%d" skipped="%d" time="%s"`, tests, failures, errs, skipped, seconds(cpu)), cpu
}

func (j junit) write(to io.Writer) error {
	w := bufio.NewWriterSize(to, 1<<16)
	totals, _ := j.totals(len(j.b.Absent), j.b.Submissions...)
	fmt.Fprintf(w, "%s<testsuites name=\"judge\" %s>\n", xml.Header, totals)
	paths, classes := nameSet{}, nameSet{}
	for i := range j.b.Submissions {
		s := j.b.Submissions[i].Unpacked()
		// Jenkins shows only what follows the last dot of a class's name.
		j.suite(w, s, paths.unique(s.Path), classes.unique(strings.ReplaceAll(s.Path, ".", "_")))
		if _, err := w.WriteString("  </testsuite>\n"); err != nil {
			return err
		}
	}
	if len(j.b.Absent) > 0 {
		totals, _ := j.totals(len(j.b.Absent))
		fmt.Fprintf(w, "  <testsuite name=\"%s\" %s>\n", paths.unique("absent"), totals)
		class, names := classes.unique("absent"), nameSet{}
		for _, p := range j.b.Absent {
			fmt.Fprintf(w, "    <testcase classname=\"%s\" name=\"%s\" time=\"0.000\"><skipped message=\"%s\"/></testcase>\n", class, names.unique(p.String()), noSubmission)
		}
		fmt.Fprintln(w, "  </testsuite>")
	}
	fmt.Fprintln(w, "</testsuites>")
	return w.Flush()
}

func (j junit) suite(w *bufio.Writer, s *result.Submission, path, class string) {
	totals, totalCPU := j.totals(0, *s)
	fmt.Fprintf(w, "  <testsuite name=\"%s\" %s>\n", path, totals)
	if properties := junitProperties(s); properties != "" {
		fmt.Fprintf(w, "    <properties>%s</properties>\n", properties)
	}
	testcase := func(name string, cpu result.Millis, v result.Verdict, describe func() (message, body string)) {
		fmt.Fprintf(w, `    <testcase classname="%s" name="%s: %s" time="%s"`, class, path, name, seconds(cpu))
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
			message, body := describe()
			message = strings.TrimSuffix(string(v)+": "+message, ": ")
			fmt.Fprintf(w, "><%s type=\"%s\" message=\"%s\">%s</%[1]s></testcase>\n",
				tag, xmlAttr(string(v)), xmlAttr(truncate(message, maxJUnitMessage)), xmlBody(body, j.maxBody))
		}
	}
	if j.singleCase(s) {
		testcase(xmlAttr(s.Problem), totalCPU, reportedVerdict(s), func() (string, string) {
			return failureLine(s), formatScore(s.Score, s.MaxScore) + " points\n" + failureDetails(s)
		})
		return
	}
	tests, cases := nameSet{}, s.Cases()
	first := slices.IndexFunc(cases, func(c result.Case) bool { return c.Verdict.Failed() })
	for i := range cases {
		c := &cases[i]
		testcase(tests.unique(c.Name), c.CPU, c.Verdict, func() (string, string) {
			details := caseDetails(c)
			if i == first {
				details = withCauses(details, s)
			}
			if c.Hidden {
				return "the test is hidden", details
			}
			return firstLine(c.Message), details
		})
	}
}

// junitProperties returns the elements for what a submission's path and tests do not say.
func junitProperties(s *result.Submission) (elements string) {
	add := func(name, value string, wanted bool) {
		if wanted {
			elements += fmt.Sprintf(`<property name="%s" value="%s"/>`, name, xmlAttr(value))
		}
	}
	add("author", s.Author, s.ID != "")
	add("id", s.ID, s.ID != "")
	add("late", "true", s.Late)
	if s.Own != nil {
		add("package_result", s.Own.String(), true)
	}
	add("standard", s.Standard, s.Standard != "")
	add("note", strings.ReplaceAll(s.Note, "\n", "; "), s.Note != "" && s.Verdict == result.AC) // a failure's body has it
	return elements
}

// A nameSet counts the uses of each name.
type nameSet map[string]int

// unique escapes name, and numbers it if it repeats, because GitLab drops duplicates.
func (seen nameSet) unique(name string) string {
	name = xmlAttr(name)
	candidate := name
	for seen[candidate] > 0 {
		seen[name]++
		candidate = fmt.Sprintf("%s (%d)", name, seen[name])
	}
	seen[candidate] = 1
	return candidate
}

func seconds(m result.Millis) string { return strconv.FormatFloat(float64(m)/1000, 'f', 3, 64) }

var xmlEscaper = strings.NewReplacer("&", "&amp;", "<", "&lt;", ">", "&gt;", `"`, "&quot;")

// xmlAttr escapes an attribute. Package display escapes every character that
// XML 1.0 forbids.
func xmlAttr(text string) string { return xmlEscaper.Replace(display.Escape(text)) }

// xmlBody escapes text, and cuts it so that the result takes at most maxBody bytes.
func xmlBody(text string, maxBody int) string {
	text = display.EscapeLines(text)
	for size := maxBody; ; size = size * 3 / 4 {
		if body := xmlEscaper.Replace(truncate(text, size)); len(body) <= maxBody {
			return body
		}
	}
}
