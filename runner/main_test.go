package runner

import (
	"bytes"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/judge/judge/internal/base/testenv"
	"github.com/judge/judge/runner/internal/sandbox"
	"github.com/judge/judge/runner/internal/view"
)

const mib = 1 << 20

// subjectVariable passes the built subject to a re-executed test binary.
const subjectVariable = "RUNNER_TEST_SUBJECT"

var buildDir string

func TestMain(m *testing.M) {
	var err error
	if buildDir, err = os.MkdirTemp("", "runner-test-"); err != nil {
		panic(err)
	}
	code := m.Run()
	os.RemoveAll(buildDir)
	os.Exit(code)
}

var buildSubject = sync.OnceValues(func() (string, error) {
	exe := filepath.Join(buildDir, "subject")
	args := []string{"-O0", "-pthread", "-o", exe, "testdata/subject.c"}
	if runtime.GOOS == "linux" {
		args = append(args, "-static")
	}
	if out, err := exec.Command("gcc", args...).CombinedOutput(); err != nil {
		return "", fmt.Errorf("%w: %s", err, out)
	}
	return exe, os.Chmod(buildDir, 0o755)
})

// subject returns the path of testdata/subject.c, built.
func subject(t testing.TB) string {
	t.Helper()
	if exe := os.Getenv(subjectVariable); exe != "" {
		return exe
	}
	testenv.Need(t, "gcc")
	exe, err := buildSubject()
	if err != nil {
		testenv.Missing(t, "gcc cannot build a static program: "+err.Error())
	}
	return exe
}

// A setup is one way in which a machine can run programs.
type setup struct {
	name string
	sandbox.Config
}

var setups = []setup{
	{"full", sandbox.Config{Level: sandbox.Full}},
	{"full-polled", sandbox.Config{Level: sandbox.Full, NoCgroup: true}},
	{"full-userns", sandbox.Config{Level: sandbox.Full, NoRoot: true}},
	{"basic", sandbox.Config{Level: sandbox.Basic}},
	{"basic-old-polled", sandbox.Config{Level: sandbox.Basic, MaxLandlock: 1, NoCgroup: true}},
	{"none", sandbox.Config{Level: sandbox.None, NoCgroup: true}},
	{"posix", sandbox.Config{Level: sandbox.None, NoHelper: true}},
}

func named(name string) setup {
	return setups[slices.IndexFunc(setups, func(s setup) bool { return s.name == name })]
}

func (s setup) contained() bool { return s.Level != sandbox.None }

// exact reports whether short runs and single threads are measured.
func (s setup) exact() bool { return !s.NoHelper && runtime.GOOS == "linux" }

func (s setup) open(t testing.TB, hidden ...string) *Runner {
	t.Helper()
	pool, err := sandbox.Open(s.Config)
	if err != nil {
		testenv.Missing(t, fmt.Sprintf("%s is not available: %v", s.name, err))
	}
	r := &Runner{isolation: Isolation(s.Level), pool: pool, views: view.NewMaker()}
	r.Hide(hidden...)
	t.Cleanup(func() {
		if err := r.Close(); err != nil {
			t.Error(err)
		}
	})
	return r
}

// each runs a test under the setups that want picks, or all if it is nil. With
// -short, it leaves out the variants of each level.
func each(t *testing.T, want func(setup) bool, test func(*testing.T, setup, *Runner)) {
	for _, s := range setups {
		if testing.Short() && s.name != string(s.Level) {
			continue
		}
		if want == nil || want(s) {
			t.Run(s.name, func(t *testing.T) {
				t.Parallel()
				test(t, s, s.open(t))
			})
		}
	}
}

func mode(t testing.TB, args ...any) Command {
	c := Command{Args: []string{subject(t)}, Limits: Limits{Wall: time.Minute}}
	for _, arg := range args {
		c.Args = append(c.Args, fmt.Sprint(arg))
	}
	return c
}

// run returns a command's result, and its stdout and stderr together.
func run(t testing.TB, r *Runner, c Command) (Result, string) {
	t.Helper()
	var out bytes.Buffer
	if c.Stdout == nil {
		c.Stdout, c.Stderr = &out, &out
	}
	res, err := r.Run(t.Context(), c)
	if err != nil {
		t.Fatalf("%q: %v", c.Args, err)
	}
	return res, out.String()
}

func write(t testing.TB, path, content string, perm os.FileMode) string {
	t.Helper()
	if err := os.Chmod(testenv.Write(t, path, content), perm); err != nil {
		t.Fatal(err)
	}
	return path
}

func openFile(t testing.TB, path string) *os.File {
	t.Helper()
	f, err := os.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { f.Close() })
	return f
}

func pipe(t testing.TB) (r, w *os.File) {
	t.Helper()
	r, w, err := os.Pipe()
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { r.Close(); w.Close() })
	return r, w
}
