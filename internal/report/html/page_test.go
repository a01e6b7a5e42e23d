package html_test

import (
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/judge/judge/internal/base/testenv"
	"github.com/judge/judge/internal/report/html"
	"github.com/judge/judge/internal/result"
)

func TestInChromium(t *testing.T) { usePage(t, startChromium(t)) }
func TestInFirefox(t *testing.T)  { usePage(t, startFirefox(t)) }

// usePage runs every case in one browser, which is slow to start.
func usePage(t *testing.T, d driver) {
	for name, use := range map[string]func(browser){
		"sorts and filters":         sortsAndFilters,
		"keeps its state":           keepsItsState,
		"marks judge errors":        marksJudgeErrors,
		"counts the best of two":    countsTheBestOfTwo,
		"paginates rows":            paginatesRows,
		"shows an empty batch":      showsAnEmptyBatch,
		"marks the difference":      marksTheDifference,
		"shows the diagnosis":       showsTheDiagnosis,
		"shows tests":               showsTests,
		"keeps hidden tests hidden": keepsHiddenTestsHidden,
		"keeps text as text":        keepsTextAsText,
		"allows only its own code":  allowsOnlyItsOwnCode,
		"shows a real run":          showsARealRun,
		"shows feedback":            showsFeedback,
		"shows the class":           showsTheClass,
		"fits a phone":              fitsAPhone,

		"sorts by a visible column":       sortsByAVisibleColumn,
		"keeps filters over a reload":     keepsFiltersOverAReload,
		"follows links":                   followsLinks,
		"turns to the first row":          turnsToTheFirstRow,
		"shows the figures that match":    showsTheFiguresThatMatch,
		"shows only figures that apply":   showsOnlyFiguresThatApply,
		"is readable on a phone":          isReadableOnAPhone,
		"keeps faded results readable":    keepsFadedResultsReadable,
		"draws only real trailing spaces": drawsOnlyRealTrailingSpaces,
	} {
		t.Run(name, func(t *testing.T) { use(browser{t, d}) })
	}
}

func showsARealRun(br browser) {
	testenv.Need(br, "python3")
	dir := br.TempDir()
	judge, report := filepath.Join(dir, "judge"), filepath.Join(dir, "run.html")
	if out, err := exec.Command("go", "build", "-o", judge, "../../../cmd/judge").CombinedOutput(); err != nil {
		br.Fatalf("%v\n%s", err, out)
	}
	const problem = "../../../examples/problems/maxsum"
	run := exec.Command(judge, "run", problem, problem+"/solutions/wa_empty_stretch.py", "--no-shrink", "--report", "html="+report)
	run.Env = append(os.Environ(), "JUDGE_CACHE="+filepath.Join(dir, "cache"), "GITHUB_ACTIONS=", "JUDGE_WAIT=1")
	if out, err := run.CombinedOutput(); run.ProcessState.ExitCode() != 1 {
		br.Fatalf("%v\n%s", err, out)
	}
	br.visit("file://" + report)
	br.await("#detail")
	br.want(".failure h2", "✗WA on small/all-negative")
	br.want("[data-pane=Input] .line", "3", "-4 -2 -7")
	br.want("mark", "-2", "0")
	br.want("#groups b", "20 / 20", "20 / 30", "0 / 50")
}

func TestWriteReportsAFailedWrite(t *testing.T) {
	r, w := io.Pipe()
	r.Close()
	if err := html.Write(w, smallBatch()); !errors.Is(err, io.ErrClosedPipe) {
		t.Errorf("got %v", err)
	}
}

// largeBatch has five problems of 240 tests, all run, and a failure in every third
// submission.
func largeBatch(submissions int) *result.Batch {
	random := rand.New(rand.NewPCG(1, 2))
	numbers := func(n int) string {
		var text strings.Builder
		for range n {
			fmt.Fprintln(&text, random.IntN(1e6))
		}
		return text.String()
	}
	tests := make([]string, 240)
	for i := range tests {
		tests[i] = fmt.Sprint("large/random-", i+1)
	}
	b := result.New()
	for i := range submissions {
		s := submission(fmt.Sprint("student ", i/5), fmt.Sprint("problem-", i%5), result.AC, 100)
		s.Result.Cases = make([]result.Case, len(tests))
		for j, name := range tests {
			s.Result.Cases[j] = result.Case{Name: name, Verdict: result.AC, CPU: result.Millis(random.ExpFloat64() * 20), MemoryKiB: 1024 + 4*random.Int64N(500)}
		}
		if i%3 == 0 {
			c := &s.Result.Cases[random.IntN(len(tests))]
			s.Verdict, s.Score, c.Verdict = result.WA, float64(random.IntN(100)), result.WA
			c.Failure = &result.Failure{Input: fullExcerpt(numbers(150)), Expected: markedExcerpt("", numbers(30), 1), Got: markedExcerpt("", numbers(30), 1)}
		}
		b.Submissions = append(b.Submissions, s)
	}
	return b
}

// BenchmarkPage uses a page of 5,000 submissions, and loads one of 50 to compare.
func BenchmarkPage(b *testing.B) {
	br := browser{b, startChromium(b)}
	batch := largeBatch(5000)
	large, size := save(b, batch)
	small, _ := save(b, largeBatch(50))
	layOut := func(view string) {
		br.await(view)
		eval[int](br, "document.body.offsetHeight")
	}
	load := func(pageURL string) func() {
		return func() {
			br.visit(pageURL)
			layOut("#board h1")
		}
	}
	click := func(selector, view string) func() {
		return func() {
			eval[bool](br, "document.querySelector('"+selector+"').click(), true")
			layOut(view)
		}
	}
	write := func() {
		if err := html.Write(io.Discard, batch); err != nil {
			b.Fatal(err)
		}
	}
	ms := testenv.Race(b, write, load(small), load(large), click("[data-sort=name]", "#board h1"), click("a.result", "#detail h1"))
	for i, unit := range []string{"write-ms", "load-50-ms", "load-ms", "sort-ms", "open-ms"} {
		b.ReportMetric(ms[i], unit)
	}
	b.ReportMetric(ms[2]/ms[1], "load/load-50")
	b.ReportMetric(float64(size)/1e6, "MB")
}
