package interactive

import (
	"fmt"
	"io"
	"os/exec"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/judge/judge/internal/base/testenv"
	"github.com/judge/judge/internal/grade/protocol"
	st "github.com/judge/judge/internal/grade/suite/suitetest"
	"github.com/judge/judge/internal/problem"
	"github.com/judge/judge/internal/program"
	"github.com/judge/judge/runner"
)

func newSession(b *program.Builder, prog, interactor *program.Program) Session {
	empty := io.NewSectionReader(strings.NewReader(""), 0, 0)
	limits := runner.Limits{CPU: 20 * time.Second, Wall: 30 * time.Second, Memory: 32 << 20, Output: 1 << 20}
	return Session{
		Program: prog, Limits: limits, Input: empty, Answer: empty,
		Interactor: protocol.Tool{Tool: problem.Tool{Protocol: problem.Testlib}, Role: "interactor", Built: interactor, Limits: limits, Cache: b.Cache},
	}
}

func TestWhoEndsFirstDecidesTheVerdict(t *testing.T) {
	b := st.Builder(t)
	for _, c := range []struct {
		name, program, interactor    string
		rejectedFirst, programFailed bool
		credit                       float64
	}{
		{"accepted", "echo 1", "read x", false, false, 1},
		{"rejected, then hangs", "echo 1; exec sleep 60", "read x; exit 1", true, false, 0},
		{"accepted, then crashes", "echo 1; read x; exit 3", "read x", false, true, 1},
		{"crashes, then rejected at EOF", "exit 3", "read x; exit 1", false, true, 0},
		{"reads to the end of its input", "cat", "echo 1; exec >&-; read x", false, false, 1},
		{"crashes at the end of its input", "cat >/dev/null; exit 3", "exec >&-; read x; exit 1", false, true, 0},
		{"crashes as the interactor leaves", "cat >/dev/null; exit 3", "exec >&-; sleep 0.3; exit 1", true, false, 0},
		{"closes its output, then crashes", "exec >&-; sleep 0.1; exit 3", "read x; exit 1", false, true, 0},
		{"closes its input", "exec <&-; sleep 0.1; echo 1", "echo 1; echo 2; read x", false, false, 1},
		{"writes to a closed input", "read x; echo 1; echo 2", "exec <&-; echo 1; sleep 0.1", false, false, 1},
		{"exits, then rejected at EOF", "exit 0", "read x; exit 1", false, false, 0},
	} {
		t.Run(c.name, func(t *testing.T) {
			s := newSession(b, st.Program(t, b, "a.sh", st.Sh+c.program), st.Program(t, b, "interactor.sh", st.Sh+c.interactor))
			o, err := s.Run(t.Context())
			st.Must(t, err)
			defer o.Close()
			if o.RejectedFirst != c.rejectedFirst || o.ProgramFailed() != c.programFailed || o.Check.Credit != c.credit {
				t.Errorf("RejectedFirst is %t, the run %+v, the check %+v", o.RejectedFirst, o.Run, o.Check)
			}
		})
	}
}

// A writerFunc is called for each write.
type writerFunc func()

func (f writerFunc) Write(p []byte) (int, error) { f(); return len(p), nil }

func TestInteractorThatCrashesOnceRejectsButNeverAccepts(t *testing.T) {
	b := st.Builder(t)
	prog := st.Program(t, b, "a.sh", st.Sh+"read x <say; echo >&2; echo $x")
	interactor := st.Program(t, b, "interactor.sh", st.Sh+`echo unread; read x; [ $x = crash ] && kill -SEGV $$; [ $x = right ]`)
	for later, wantErr := range map[string]bool{"wrong": false, "right": true, "crash": true} {
		say := &fstest.MapFile{Data: []byte("crash\n"), Mode: 0o644}
		s := newSession(b, prog, interactor)
		s.Files, s.Stderr = fstest.MapFS{"say": say}, writerFunc(func() { say.Data = []byte(later + "\n") })
		o, err := s.Run(t.Context())
		if (err != nil) != wantErr || err == nil && o.Check.Credit != 0 {
			t.Errorf("a crash, and then %s: got %+v, %v", later, o, err)
		}
		if err == nil {
			o.Close()
		}
	}
}

func TestHangingToolIsAnError(t *testing.T) {
	b := st.Builder(t)
	s := newSession(b, st.Program(t, b, "a.sh", st.Sh+"exec cat"), st.Program(t, b, "hang.sh", st.Sh+"exec sleep 60"))
	s.Limits.Wall, s.Interactor.Limits.Wall = 200*time.Millisecond, 300*time.Millisecond
	_, asInteractor := s.Run(t.Context())
	_, asChecker := s.Interactor.Check(t.Context(), s.Input, s.Input, s.Input)
	for _, err := range []error{asInteractor, asChecker} {
		if err == nil || !strings.Contains(err.Error(), "hang.sh failed: over the wall limit") {
			t.Errorf("got %v", err)
		}
	}
}

func TestEndlessQuestionsAreTheProgramsFault(t *testing.T) {
	if testing.Short() {
		t.Skip("waits for limits")
	}
	const replies = "while read x; do sleep 0.01; echo no; done; exit 1"
	b := st.Builder(t)
	for _, c := range []struct{ name, program, interactor string }{
		{"never reads", "exec yes", replies},
		{"never reads, and is slow", "while :; do echo 1; sleep 0.002; done", replies},
		{"gets no replies", "exec yes", "while read x; do sleep 0.01; done; exit 1"},
		{"reads each reply", "while :; do echo 1; read x; done", replies},
		{"crashes far ahead", "seq 20000; exit 3", replies},
	} {
		t.Run(c.name, func(t *testing.T) {
			t.Parallel()
			s := newSession(b, st.Program(t, b, "a.sh", st.Sh+c.program), st.Program(t, b, "interactor.sh", st.Sh+c.interactor))
			s.Limits.Wall, s.Interactor.Limits.Wall = 300*time.Millisecond, 4*time.Second
			o, err := s.Run(t.Context())
			st.Must(t, err)
			defer o.Close()
			if !o.ProgramFailed() || c.name == "reads each reply" && !o.Endless {
				t.Errorf("got %+v", o)
			}
		})
	}
}

func TestProgramNeedNotWaitForASlowInteractorToRead(t *testing.T) {
	if testing.Short() {
		t.Skip("waits for limits")
	}
	b := st.Builder(t)
	s := newSession(b, st.Program(t, b, "a.sh", st.Sh+"head -c 3000000 /dev/zero; read x"),
		st.Program(t, b, "interactor.sh", st.Sh+"for i in $(seq 30); do sleep 0.1; head -c 100000 >/dev/null; done; echo 1"))
	s.Limits.Wall = time.Second
	o, err := s.Run(t.Context())
	st.Must(t, err)
	defer o.Close()
	if o.ProgramFailed() || !o.Check.Accepted() {
		t.Errorf("got %+v", o)
	}
}

func TestInteractorOutOfMemory(t *testing.T) {
	if testing.Short() {
		t.Skip("runs Python out of memory four times")
	}
	testenv.Need(t, "python3")
	b := st.Builder(t)
	endless := st.Program(t, b, "a.sh", st.Sh+"exec head -c 200000000 /dev/zero")
	o, err := newSession(b, endless, st.Program(t, b, "reads.py", "input()\nexit(1)")).Run(t.Context())
	st.Must(t, err)
	defer o.Close()
	if !o.ProgramFailed() || o.Run.Status != runner.OutputLimit {
		t.Errorf("an endless line: got %+v", o.Run)
	}
	_, err = newSession(b, endless, st.Program(t, b, "allocates.py", "x = b'x' * 200_000_000")).Run(t.Context())
	if err == nil || !strings.Contains(err.Error(), "memory limit") {
		t.Errorf("an interactor that allocates too much: got %v", err)
	}
}

func TestTranscriptKeepsBothEnds(t *testing.T) {
	r := newRecorder(0)
	fmt.Fprint(r.writer(fromProgram), "? ")
	fmt.Fprint(r.writer(fromInteractor), strings.Repeat("별", 1000)+"\n")
	fmt.Fprint(r.writer(fromProgram), "1\n")
	for i := 3; i <= 100; i++ {
		fmt.Fprintln(r.writer(fromProgram), i)
	}
	fmt.Fprint(r.writer(fromInteractor), "bye")
	tr := r.transcript()
	if tr.Total != 101 || len(tr.Lines) != firstLines+lastLines {
		t.Fatalf("%d lines of %d", len(tr.Lines), tr.Total)
	}
	for i, want := range map[int]string{
		0: "1 program ? 1 false true", 1: "2 interactor " + strings.Repeat("별", 66) + " true true",
		19: "20 program 20 false true", 20: "82 program 82 false true", 39: "101 interactor bye false false",
	} {
		if l := tr.Lines[i]; fmt.Sprintf("%d %s %s %t %t", l.Line, l.From, l.Text, l.Cut, !l.Unended) != want {
			t.Errorf("line %d is %+v, want %s", i, l, want)
		}
	}
}

// pingPong asks if it has arguments, and otherwise answers.
const pingPong = `#include <unistd.h>
int main(int argc, char **argv) {
	char b[2] = "?\n";
	for (int i = 0; i < ROUNDS; i++)
		if (argc > 1 ? write(1, b, 2) != 2 || read(0, b, 2) != 2 : read(0, b, 2) != 2 || write(1, b, 2) != 2) return 1;
	return 0;
}`

// BenchmarkRoundTrip compares a session with the same two programs on bare pipes.
// The target is a ratio of at most 1.5.
func BenchmarkRoundTrip(b *testing.B) {
	const rounds = 20_000
	exe := testenv.CompileC(b, pingPong, fmt.Sprint("-DROUNDS=", rounds))
	builder := st.Builder(b)
	spec, err := program.FromPath(exe)
	st.Must(b, err)
	prog, err := builder.Open(spec)
	st.Must(b, err)
	s := newSession(builder, prog, prog)
	times := testenv.Race(b, func() {
		o, err := s.Run(b.Context())
		st.Must(b, err)
		defer o.Close()
		if o.ProgramFailed() || !o.Check.Accepted() {
			b.Fatalf("%+v", o)
		}
	}, func() {
		asker, answerer := exec.Command(exe, "ask"), exec.Command(exe)
		var err error
		answerer.Stdin, err = asker.StdoutPipe()
		st.Must(b, err)
		asker.Stdin, err = answerer.StdoutPipe()
		st.Must(b, err)
		for _, step := range []func() error{asker.Start, answerer.Start, asker.Wait, answerer.Wait} {
			st.Must(b, step())
		}
	})
	b.ReportMetric(times[0]*1000/rounds, "µs/trip")
	b.ReportMetric(times[0]/times[1], "x-bare-pipes")
}
