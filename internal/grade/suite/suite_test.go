package suite

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"testing/fstest"
	"time"

	"github.com/judge/judge/internal/base/testenv"
	st "github.com/judge/judge/internal/grade/suite/suitetest"
	"github.com/judge/judge/internal/grade/testcase"
	"github.com/judge/judge/internal/problem"
	"github.com/judge/judge/internal/program"
	"github.com/judge/judge/internal/program/cache"
	"github.com/judge/judge/internal/program/kit"
	"github.com/judge/judge/problems"
)

func text(t *testing.T, d testcase.Data) string {
	t.Helper()
	var b strings.Builder
	st.Must(t, d.Copy(t.Context(), &b))
	if digest, err := d.Digest(); d.Size() != int64(b.Len()) || err != nil || digest != digestOfText(t, b.String()) {
		t.Fatalf("size %d and digest %q (%v) do not fit the %d bytes", d.Size(), digest, err, b.Len())
	}
	return b.String()
}

func digestOfText(t *testing.T, s string) string {
	digest, err := digestOf(strings.NewReader(s))
	st.Must(t, err)
	return digest
}

func load(t *testing.T, s *Suite, i int) (input, answer string) {
	t.Helper()
	tc, err := s.Load(t.Context(), s.Problem.Tests[i])
	st.Must(t, err)
	return text(t, tc.Input), text(t, tc.Answer)
}

func TestStoredTestsArriveClean(t *testing.T) {
	b := st.Builder(t)
	for _, lines := range []int{0, 1, smallSize} {
		want := strings.Repeat("1\n", lines)
		for name, saved := range map[string]string{
			"clean": want,
			"bom":   "\xef\xbb\xbf" + strings.Repeat("1\r\n", lines),
			"utf16": "\xff\xfe" + strings.Repeat("1\x00\r\x00\n\x00", lines),
		} {
			p := st.Problem(t, st.Files{"problem.toml": "time_limit = 1", "tests/1.in": saved, "tests/1.ans": saved})
			embedded := problem.File{FS: fstest.MapFS{"in": {Data: []byte(saved)}}, Path: "in"}
			p.Tests = append(p.Tests, problem.Test{Input: &embedded, Answer: &embedded})
			s := New(p, b)
			for i, test := range p.Tests {
				if in, ans := load(t, s, i); in != want || ans != want {
					t.Errorf("%s, %d lines: got %.20q and %.20q", name, lines, in, ans)
				}
				in, err := s.Input(t.Context(), test)
				st.Must(t, err)
				path, err := s.Path(t.Context(), in.Input)
				st.Must(t, err)
				if got, err := os.ReadFile(path); err != nil || string(got) != want || (path == test.Input.Disk) != (name == "clean" && i == 0) {
					t.Errorf("%s, %d lines: %s holds %.20q, %v", name, lines, path, got, err)
				}
			}
		}
	}
}

func TestEditOfALargeTestIsSeen(t *testing.T) {
	filler := strings.Repeat("\n", smallSize)
	p := st.Problem(t, st.Files{"problem.toml": "time_limit = 1\nreference = 'ref.sh'", "ref.sh": st.Sh + "head -n 1", "tests/1.in": ""})
	b, file, past := st.Builder(t), p.Tests[0].Input.Disk, time.Now().Add(-time.Hour)
	for _, first := range []string{"11\n", "22\n", "3\r\n"} {
		// Neither the size nor the modification time gives the edit away.
		st.Must(t, errors.Join(os.WriteFile(file, []byte(first+filler), 0o644), os.Chtimes(file, past, past)))
		time.Sleep(40 * time.Millisecond) // only the digest of an older file is cached
		if _, answer := load(t, New(p, b), 0); answer != strings.ReplaceAll(first, "\r", "") {
			t.Errorf("%q was answered with %q", first, answer)
		}
	}
}

// counted returns a problem with one small and one large generated test, whose
// answers repeat them, and the number of calls to its programs.
func counted(t *testing.T) (*Suite, *atomic.Int32) {
	calls := new(atomic.Int32)
	builtin := kit.Builtin{
		ID: "sum",
		Files: fstest.MapFS{"solve.go": {}, "problem.toml": {Data: []byte(`time_limit = 1
			reference = "builtin:sum/solve"
			generator = [{name = "a", program = "builtin:sum/generate", args = ["3"], count = 1},
				{name = "b", program = "builtin:sum/generate", args = ["100000"], count = 1}]`)}},
		Generate: func(_ *kit.Rand, args []string, out *bufio.Writer) error {
			calls.Add(1)
			n, _ := strconv.Atoi(args[0])
			_, err := out.WriteString(strings.Repeat("x", n))
			return err
		},
		Solve: func(in io.Reader, out io.Writer) error {
			calls.Add(1)
			_, err := io.Copy(out, in)
			return err
		},
	}
	p, err := problem.Load(builtin.Files, "sum", "")
	st.Must(t, err)
	return New(p, st.Builder(t, builtin)), calls
}

func TestMadeOnceAndRepaired(t *testing.T) {
	s, calls := counted(t)
	check := func(when string, want int32) {
		t.Helper()
		var all sync.WaitGroup
		for range 4 {
			all.Go(func() {
				for _, test := range s.Problem.Tests {
					if _, err := New(s.Problem, s.Builder).Load(t.Context(), test); err != nil {
						t.Error(err)
					}
				}
			})
		}
		all.Wait()
		for i, n := range []int{3, 100000} {
			if in, ans := load(t, s, i); in != strings.Repeat("x", n) || ans != in {
				t.Errorf("%s: got %.9q and %.9q", when, in, ans)
			}
		}
		if got := calls.Swap(0); got != want {
			t.Errorf("%s: %d calls, want %d", when, got, want)
		}
	}
	_, err := s.Digest(t.Context())
	if err != nil || calls.Load() != 0 {
		t.Fatalf("the digest took %d calls: %v", calls.Load(), err)
	}
	check("cold", 4)
	check("warm", 0)
	st.Must(t, filepath.WalkDir(s.Builder.Cache.Root(), func(path string, d fs.DirEntry, err error) error {
		if err == nil && (d.Name() == "data" || strings.HasSuffix(path, ".r")) {
			err = os.WriteFile(path, []byte("damaged"), 0o644)
		}
		return err
	}))
	check("damaged", 4)

	large, err := s.Input(t.Context(), s.Problem.Tests[1])
	st.Must(t, errors.Join(err, os.RemoveAll(s.Builder.Cache.Root())))
	if got := text(t, large.Input); len(got) != 100000 {
		t.Errorf("after the cache was deleted: %d bytes", len(got))
	}
}

func TestAdHocInputs(t *testing.T) {
	s, _ := counted(t)
	for _, lines := range []int{0, 2, adHocSize} {
		input, err := s.Read(t.Context(), strings.NewReader(strings.Repeat("1\r\n", lines)))
		st.Must(t, err)
		solved, err := s.Solve(t.Context(), testcase.Case{Input: input})
		st.Must(t, err)
		if got := text(t, solved.Answer); got != strings.Repeat("1\n", lines) {
			t.Errorf("%d lines: got %d bytes, %.20q", lines, len(got), got)
		}
	}
}

const generated = "time_limit = 1\nreference = 'ref.sh'\n[[generator]]\nname = 'g'\nprogram = 'gen.sh'\ncount = 2\nargs = ['{seed}', 'a b']\n"

func generatedFiles(changes st.Files) st.Files {
	files := st.Files{"problem.toml": generated, "gen.sh": st.Sh + "echo $1 $2", "ref.sh": st.Sh + "tr a A", "tests/1.in": "a\n"}
	maps.Copy(files, changes)
	return files
}

func TestAllThatShapesATestIsInItsKeyAndInTheDigest(t *testing.T) {
	b, digests := st.Builder(t), map[string]bool{}
	for _, tc := range []struct {
		changes st.Files
		answer  string
		fresh   bool // the digest is a new one
	}{
		{nil, "2 A b\n", true},
		{nil, "2 A b\n", false}, // in another folder
		{st.Files{"tests/1.in": "\xef\xbb\xbfa\r\n", "statement.md": "Hello"}, "2 A b\n", false},
		{st.Files{"tests/1.in": "b\n"}, "2 A b\n", true},
		{st.Files{"tests/1.ans": "A\n"}, "2 A b\n", true},
		{st.Files{"gen.sh": st.Sh + "echo $2"}, "A b\n", true},
		{st.Files{"ref.sh": st.Sh + "tr b B"}, "2 a B\n", true},
		{st.Files{"problem.toml": strings.Replace(generated, "a b", "a c", 1)}, "2 A c\n", true},
		{st.Files{"problem.toml": "memory_limit = 99\n" + generated}, "2 A b\n", true},
		{st.Files{"problem.toml": generated + "[checker]\nkind = 'lines'"}, "2 A b\n", true},
		{st.Files{"problem.toml": generated + "[language.python]\ntime_factor = 2"}, "2 A b\n", true},
		{st.Files{"problem.toml": generated + "[[group]]\nname = 'x'\npoints = 1"}, "2 A b\n", true},
	} {
		s := New(st.Problem(t, generatedFiles(tc.changes)), b)
		digest, err := s.Digest(t.Context())
		st.Must(t, err)
		if _, answer := load(t, s, 2); answer != tc.answer || digests[digest] == tc.fresh {
			t.Errorf("%q: answer %q, digest seen before: %t", tc.changes, answer, digests[digest])
		}
		digests[digest] = true
	}
}

func TestFaultsNameTheProgram(t *testing.T) {
	testenv.Need(t, "gcc")
	b := st.Builder(t)
	for want, changes := range map[string]st.Files{
		"gen.sh 2 'a b' failed on test g-2: exit code 3\nbad \\x1b": {"gen.sh": st.Sh + `echo half; printf 'bad \033' >&2; exit 3`},
		"ref.sh failed on test g-2: over the wall limit":            {"ref.sh": st.Sh + "sleep 5"},
		"ref.c does not compile: ref.c:1:1: error":                  {"ref.c": "}", "problem.toml": strings.Replace(generated, "ref.sh", "ref.c", 1)},
	} {
		s := New(st.Problem(t, generatedFiles(changes)), b)
		s.limits.Wall = 500 * time.Millisecond
		if _, err := s.Input(t.Context(), s.Problem.Tests[0]); err != nil {
			t.Errorf("a stored input needs no program: %v", err)
		}
		for range 2 { // a failure leaves nothing in the cache
			_, err := s.Load(t.Context(), s.Problem.Tests[2])
			if _, ce := errors.AsType[*program.CompileError](err); ce || !strings.Contains(fmt.Sprint(err), want) {
				t.Errorf("got %v, want %q", err, want)
			}
		}
	}
}

func TestValidate(t *testing.T) {
	s := New(st.Problem(t, st.Files{
		"problem.toml": "time_limit = 1\nvalidator = 'v.sh'\n[[group]]\nname = 'small'\nvalidator_args = ['too big']",
		"v.sh":         st.Sh + `read code; [ $code = hang ] && sleep 5; printf %s "$1" >&2; exit $code`,
	}), st.Builder(t))
	s.limits.Wall = 500 * time.Millisecond
	for _, tc := range []struct{ input, group, want string }{
		{"0", "", ""}, {"42", "small", ""}, {"43", "small", "too big"}, {"1", "", "gave no reason: exit code 1"},
	} {
		reason, err := s.Validate(t.Context(), testcase.Case{Input: testcase.Bytes([]byte(tc.input))}, tc.group)
		if err != nil || !strings.HasSuffix(reason, tc.want) || (reason == "") != (tc.want == "") {
			t.Errorf("%+v: got %q, %v", tc, reason, err)
		}
	}
	if reason, err := s.Validate(t.Context(), testcase.Case{Input: testcase.Bytes([]byte("hang"))}, ""); err == nil {
		t.Errorf("a validator that hangs said %q", reason)
	}
}

func builtinSuite(t testing.TB, builtin kit.Builtin) *Suite {
	p, err := problem.Load(builtin.Files, builtin.ID, "")
	st.Must(t, err)
	return New(p, st.Builder(t, builtin))
}

func TestBuiltinAnswersOnlyValidDroppedFiles(t *testing.T) {
	s := builtinSuite(t, problems.All()[0])
	sample, want := load(t, s, 0)
	dir := st.Write(t, st.Files{"tests/typed.in": strings.TrimSpace(strings.ReplaceAll(sample, "\n", " \r\n")), "tests/junk.in": sample + "junk\n"})
	st.Must(t, s.Problem.Extend(os.DirFS(dir), dir))
	find := func(name string) int {
		return slices.IndexFunc(s.Problem.Tests, func(t problem.Test) bool { return t.Name == name })
	}
	if _, answer := load(t, s, find("typed")); answer != want {
		t.Errorf("got %q, want %q", answer, want)
	}
	if _, err := s.Load(t.Context(), s.Problem.Tests[find("junk")]); !strings.Contains(fmt.Sprint(err), "junk.in is not a valid input: line") {
		t.Error(err)
	}
}

// BenchmarkLoad makes, or finds, every test of a built-in on one core.
func BenchmarkLoad(b *testing.B) {
	loadAll := func(b *testing.B, s *Suite) {
		for _, test := range s.Problem.Tests {
			_, err := s.Load(b.Context(), test)
			st.Must(b, err)
		}
	}
	for _, builtin := range problems.All() {
		b.Run(builtin.ID+"/cold", func(b *testing.B) {
			for b.Loop() {
				s := builtinSuite(b, builtin)
				loadAll(b, s)
			}
		})
		b.Run(builtin.ID+"/warm", func(b *testing.B) {
			s := builtinSuite(b, builtin)
			loadAll(b, s)
			for b.Loop() {
				var err error
				s.Builder.Cache, err = cache.Open(filepath.Dir(s.Builder.Cache.Root())) // as a new judge would
				st.Must(b, err)
				loadAll(b, s)
			}
		})
	}
}
