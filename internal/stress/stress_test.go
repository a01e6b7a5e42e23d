package stress

import (
	"bufio"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
	"time"

	"github.com/judge/judge/internal/grade"
	"github.com/judge/judge/internal/grade/suite"
	st "github.com/judge/judge/internal/grade/suite/suitetest"
	"github.com/judge/judge/internal/grade/testcase"
	"github.com/judge/judge/internal/problem"
	"github.com/judge/judge/internal/program/kit"
	"github.com/judge/judge/internal/result"
)

// echo is a built-in problem, so its programs need no process. An input is one number,
// which is also the answer. The reference fails on 13.
var echo = kit.Builtin{
	ID:       "echo",
	Files:    fstest.MapFS{"solve.go": {}},
	Validate: func(r *kit.Reader) { r.Ints(kit.Field{Name: "n", Min: 1, Max: 999_999}) },
	Solve: func(in io.Reader, out io.Writer) error {
		var n int
		if _, err := fmt.Fscan(in, &n); err != nil || n == 13 {
			return errors.New("unlucky")
		}
		_, err := fmt.Fprintln(out, n)
		return err
	},
	Generate: func(r *kit.Rand, args []string, out *bufio.Writer) (err error) {
		switch args[0] {
		case "crash":
			return errors.New("crashed")
		case "constant":
			_, err = fmt.Fprintln(out, 5)
		case "invalid":
			_, err = fmt.Fprintln(out, 0)
		case "short":
			_, err = fmt.Fprintln(out, r.Int(100, 999))
		default:
			_, err = fmt.Fprintln(out, r.Int(100_000, 999_999))
		}
		return err
	},
}

const (
	withReference = "reference = 'builtin:echo/solve'\n"
	withValidator = "validator = 'builtin:echo/validate'\n"
	complete      = withReference + withValidator
)

// generators declares one generator of echo for each name.
func generators(names ...string) (config string) {
	for _, name := range names {
		config += fmt.Sprintf("[[generator]]\nname = %q\nprogram = 'builtin:echo/generate'\nargs = [%[1]q, '{seed}']\ncount = 0\n", name)
	}
	return config
}

// echoSuite loads a problem. files alternates paths and contents.
func echoSuite(t *testing.T, config string, files ...string) *suite.Suite {
	all := st.Files{"problem.toml": "time_limit = 5\n" + config}
	for pair := range slices.Chunk(files, 2) {
		all[pair[0]] = pair[1]
	}
	return suite.New(st.Problem(t, all), st.Builder(t, echo))
}

// scripted returns a session whose program is a function of the input.
func scripted(t *testing.T, tests *suite.Suite, jobs int, program func(n int) result.Case) *session {
	s := newSession(tests, st.Program(t, tests.Builder, "unused.sh", st.Sh), Options{Grade: grade.Options{Jobs: jobs}, Budget: time.Minute, Seed: 1})
	s.capture = func(ctx context.Context, _ problem.Limits, tc testcase.Case, _ int64) (result.Case, []byte, error) {
		text, err := tc.Input.ReadAll(ctx)
		var n int
		_, _ = fmt.Sscan(string(text), &n) // an empty input is 0
		return program(n), nil, err
	}
	return s
}

var (
	ac  = result.Case{Verdict: result.AC}
	wa  = result.Case{Verdict: result.WA}
	tle = result.Case{Verdict: result.TLE}
)

func re(exitCode int) result.Case {
	return result.Case{Verdict: result.RE, Message: fmt.Sprint("exit code ", exitCode), Failure: &result.Failure{ExitCode: exitCode}}
}

// failsIf returns a program that gets WA where wrong says so.
func failsIf(wrong func(n int) bool) func(int) result.Case {
	return func(n int) result.Case {
		if wrong(n) {
			return wa
		}
		return ac
	}
}

func given(n int) *Given { return &Given{Name: "given", Input: testcase.Bytes(fmt.Appendln(nil, n))} }

// wantText checks that got contains want, or is empty if want is.
func wantText(t *testing.T, got []string, want string) {
	t.Helper()
	if text := strings.Join(got, "\n"); !strings.Contains(text, want) || want == "" && text != "" {
		t.Errorf("got %q, want %q", text, want)
	}
}

func TestCheck(t *testing.T) {
	answered := []string{"tests/1.in", "1", "tests/1.ans", "1"}
	for name, tc := range map[string]struct {
		config string
		files  []string
		given  bool
		want   string
	}{
		"only a generator":       {withReference + generators("long"), nil, false, ""},
		"only stored tests":      {"", answered, false, ""},
		"only a given input":     {withReference, nil, true, ""},
		"nothing":                {withReference, nil, false, "has no tests"},
		"given and no reference": {"", answered, true, ""},
		"no tests or reference":  {"", nil, false, "has no tests"},
	} {
		t.Run(name, func(t *testing.T) {
			var got []string
			if err := Check(echoSuite(t, tc.config, tc.files...), tc.given); err != nil {
				got = []string{err.Error()}
			}
			wantText(t, got, tc.want)
		})
	}
}

func TestRedact(t *testing.T) {
	const groups = "group = [{name = 'secret', hidden = true}]\n"
	for _, tc := range []struct {
		group string
		flaky bool
	}{{"open", false}, {"secret", false}, {"secret", true}} {
		tests, runs := echoSuite(t, complete+groups, "tests/"+tc.group+"/1.in", "765432\n"), 0
		s := scripted(t, tests, 1, func(n int) result.Case {
			if runs++; n != 765432 {
				return ac
			}
			c := re(1)
			if tc.flaky {
				c = re(runs)
			}
			c.Message, c.Failure.Stderr.Text = "read 765432", "765432"
			return c
		})
		r := s.stress(t.Context())
		r.Redact()
		r.Redact()
		data, _ := r.Data.ReadAll(t.Context())
		text, err := json.Marshal([]any{r, r.Case, string(data)})
		st.Must(t, err)
		hidden := tc.group == "secret"
		if strings.Contains(string(text), "765432") == hidden || (r.InputPath == "") != hidden || r.Verdict != result.RE || r.Flaky != tc.flaky ||
			hidden && strings.Count(string(text), "so it is not shown") != 1 {
			t.Errorf("%+v: got %s", tc, text)
		}
	}
}

// An input that is sampled from a hidden group's generator is hidden, and so is any that
// replaces a hidden one.
func TestEitherSourceHides(t *testing.T) {
	s := scripted(t, echoSuite(t, complete+"group = [{name = 'secret', hidden = true}]", "tests/secret/1.in", "1"), 1, nil)
	open, secret := &attempt{Case: wa}, &attempt{Case: wa, source: source{group: "secret"}}
	for _, pair := range [][2]*attempt{{open, secret}, {secret, open}} {
		if s.report(t.Context(), pair[0], pair[1]); !s.result.Case.Hidden {
			t.Errorf("shrinking from group %q to %q is not hidden", pair[0].source.group, pair[1].source.group)
		}
	}
}

func TestRunWithARealProgram(t *testing.T) {
	tests := echoSuite(t, complete+generators("short"))
	prog := st.Program(t, tests.Builder, "sol.sh", st.Sh+"read n; echo $((n < 50 ? n : 0))")
	r, err := Run(t.Context(), tests, prog, Options{Seed: 1})
	st.Must(t, err)
	if !r.Found || !r.Shrunk || r.Verdict != result.WA || r.Input != "50\n" || r.Expected != "50\n" || r.Got != "0\n" || r.OriginalBytes != 4 {
		t.Errorf("got %+v", r)
	}
}

// This needs neither a reference nor a validator.
func TestSmallerFindsAStoredTest(t *testing.T) {
	tests := echoSuite(t, "", "tests/1.in", "99999\n", "tests/1.ans", "1\n", "tests/2.in", "5\n", "tests/2.ans", "0\n", "tests/3.in", "77\n", "tests/3.ans", "1\n")
	prog := st.Program(t, tests.Builder, "sol.sh", st.Sh+"echo 0")
	run, err := grade.Run(t.Context(), tests, prog, grade.Options{})
	st.Must(t, err)
	var r *Result
	for try := 0; r == nil && try < 10; try++ { // it gives up soon on a busy machine
		r = Smaller(t.Context(), tests, prog, grade.Options{}, run)
	}
	if r == nil || r.Source != "test 3" || r.Input != "77\n" || r.Shrunk {
		t.Errorf("got %+v", r)
	}
}

func TestSmallerShrinksWithinAGuess(t *testing.T) {
	tests := echoSuite(t, withReference, "tests/1.in", "1\n", "tests/2.in", "99999\n")
	prog := st.Program(t, tests.Builder, "sol.sh", st.Sh+"read n; echo $((n < 50 ? n : 0))")
	run, err := grade.Run(t.Context(), tests, prog, grade.Options{})
	st.Must(t, err)
	var r *Result
	for try := 0; r == nil && try < 10; try++ { // it gives up soon on a busy machine
		r = Smaller(t.Context(), tests, prog, grade.Options{}, run)
	}
	if r == nil || !r.Shrunk || r.Validated || r.Guess == "" || !strings.HasSuffix(r.OriginalPath, "2.in") {
		t.Errorf("got %+v", r)
	}
}
