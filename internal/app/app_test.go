package app

import (
	"io"
	"os"
	"path/filepath"
	"runtime/debug"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/judge/judge/internal/base/display"
	st "github.com/judge/judge/internal/grade/suite/suitetest"
	"github.com/judge/judge/internal/problem"
	"github.com/judge/judge/internal/report"
	"github.com/judge/judge/internal/result"
	"github.com/judge/judge/runner"
)

// A recorder is a UI with no terminal.
type recorder struct {
	mu       sync.Mutex
	warnings []string
}

func (r *recorder) Warn(text string) {
	r.mu.Lock()
	defer r.mu.Unlock()
	r.warnings = append(r.warnings, text)
}

func (*recorder) Using(*problem.Problem) {}
func (*recorder) Delaying(string)        {}
func (*recorder) StartProgress() Progress {
	return report.StartProgress(io.Discard, display.Palette{}, nil)
}

// newApp returns an App in a new working folder, which has the problem "sum" and a class.
func newApp(t *testing.T) (*App, *recorder) {
	t.Setenv("JUDGE_CACHE", t.TempDir())
	t.Chdir(st.Write(t, st.Files{
		"problems/sum/problem.toml":     "time_limit = 5\n[[group]]\nname = 'late'\nhidden = true",
		"problems/sum/tests/late/1.in":  "1 2\n",
		"problems/sum/tests/late/1.ans": "3\n",
		"class/sum/ada.sh":              st.Sh + "echo 3",
		"class/sum/bob.sh":              st.Sh + "echo 4",
	}))
	ui := new(recorder)
	a := New(t.Context(), ui)
	a.Isolation = runner.None
	t.Cleanup(a.Close)
	return a, ui
}

func TestRunKeepsAHiddenFailureAndGradeDoesNot(t *testing.T) {
	a, _ := newApp(t)
	run, err := a.Run(t.Context(), RunOptions{Problem: "sum", Program: "class/sum/bob.sh"})
	st.Must(t, err)
	defer run.Close()
	if c := run.Result.Cases[0]; c.Verdict != result.WA || !c.Hidden || c.Failure.Input.Text != "1 2\n" {
		t.Errorf("run gave %+v", c)
	}

	a.ProblemsGiven = true
	b, err := a.Grade(t.Context(), GradeOptions{Dir: "class"})
	st.Must(t, err)
	if ada, bob := b.Submissions[0], b.Submissions[1].Cases()[0]; ada.Verdict != result.AC || bob.Verdict != result.WA || bob.Failure != nil || bob.Message != "" {
		t.Errorf("grade gave %+v", b.Submissions)
	}
}

func TestGradeTrustsOnlyANamedFolderOfProblems(t *testing.T) {
	a, ui := newApp(t)
	_, err := a.Grade(t.Context(), GradeOptions{Dir: "class", Problem: "sum"})
	warned := slices.ContainsFunc(ui.warnings, func(w string) bool { return strings.Contains(w, "give --problems problems") })
	if !IsUsageError(err) || !warned {
		t.Errorf("got %v, with the warnings %q", err, ui.warnings)
	}
}

// Watch calls Run again and again, and must not rely on the garbage collector.
func TestRunLeavesNoFileOfTheProblemOpen(t *testing.T) {
	a, _ := newApp(t)
	defer debug.SetGCPercent(debug.SetGCPercent(-1))
	openFiles := func() int {
		entries, err := os.ReadDir("/dev/fd")
		st.Must(t, err)
		return len(entries)
	}
	const rounds = 10
	var before int
	for round := range rounds + 1 {
		if round == 1 { // the runner has started
			before = openFiles()
		}
		run, err := a.Run(t.Context(), RunOptions{Problem: "sum", Program: filepath.Join("class", "sum", "ada.sh")})
		st.Must(t, err)
		run.Close()
		if _, err := a.Run(t.Context(), RunOptions{Problem: "sum", Program: "absent.sh"}); !IsUsageError(err) {
			t.Fatalf("a missing program gave %v", err)
		}
	}
	if more := openFiles() - before; more >= rounds {
		t.Errorf("%d more files are open after %d rounds", more, rounds)
	}
}

// With a queue, a time limit is derived after dial has emptied the environment.
func TestGradeNotesTheCredentialFilesBeforeItDials(t *testing.T) {
	a, _ := newApp(t)
	key := filepath.Join(st.Write(t, st.Files{"key": "secret"}), "key")
	t.Setenv("NATS_NKEY", key)
	s, err := a.openBatch(t.Context(), GradeOptions{Dir: "class", Queue: new("")})
	st.Must(t, err)
	if !slices.Contains(s.hide, key) {
		t.Errorf("only %q are hidden from programs", s.hide)
	}
}
