package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/judge/judge/internal/base/testenv"
)

var (
	judge       string // the installed binary
	sharedCache string // for tests that neither damage the cache nor need an empty one
	repository  string
)

func TestMain(m *testing.M) {
	_ = os.Unsetenv("GITHUB_ACTIONS") // or the tests' failing programs would annotate the job
	_ = os.Setenv("JUDGE_WAIT", "1")  // or a header's build would outlive its test
	if err := installAndRun(m); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

// installAndRun tests what users get from go install, not a test binary.
func installAndRun(m *testing.M) error {
	dir, err := os.MkdirTemp("", "judge-test-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(dir)
	judge, sharedCache = filepath.Join(dir, "bin", "judge"), filepath.Join(dir, "cache")
	if repository, err = filepath.Abs("../.."); err != nil {
		return err
	}
	install := exec.Command("go", "install", "-buildvcs=false", ".")
	install.Env = append(os.Environ(), "GOBIN="+filepath.Dir(judge))
	if out, err := install.CombinedOutput(); err != nil {
		return fmt.Errorf("go install: %w\n%s", err, out)
	}
	m.Run()
	return nil
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// skipIfShort starts each test that takes over about a second.
func skipIfShort(t *testing.T) {
	t.Helper()
	if testing.Short() {
		t.Skip("too slow for -short")
	}
}

func TestScript(t *testing.T) {
	testscript.Run(t, scriptParams("testdata/script"))
}

// scriptParams sets up the scripts in dir as testdata/script/README describes.
func scriptParams(dir string) testscript.Params {
	return testscript.Params{
		Dir:                 dir,
		RequireExplicitExec: true,
		RequireUniqueNames:  true,
		Setup: func(env *testscript.Env) error {
			env.Values["t"] = env.T()
			env.Setenv("PATH", filepath.Dir(judge)+string(os.PathListSeparator)+env.Getenv("PATH"))
			env.Setenv("HOME", os.Getenv("HOME")) // toolchains may live there
			for _, name := range []string{"RUSTUP_HOME", "CARGO_HOME", "PYENV_ROOT", "JAVA_HOME"} {
				if value, ok := os.LookupEnv(name); ok {
					env.Setenv(name, value)
				}
			}
			env.Setenv("XDG_CONFIG_HOME", filepath.Join(env.WorkDir, ".config"))
			env.Setenv("JUDGE_CACHE", sharedCache)
			env.Setenv("JUDGE_WAIT", "1")
			env.Setenv("REPO", repository)
			return filepath.WalkDir(env.WorkDir, func(path string, _ fs.DirEntry, err error) error {
				if err == nil && filepath.Ext(path) == ".sh" {
					err = os.Chmod(path, 0o755)
				}
				return err
			})
		},
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"exits": exits, "json": jsonField, "need": need, "problem": writeProblem,
			"text": safeText, "unescape": unescape,
		},
	}
}

func need(ts *testscript.TestScript, _ bool, commands []string) {
	testenv.Need(ts.Value("t").(testing.TB), commands...)
}

func exits(ts *testscript.TestScript, _ bool, args []string) {
	err := ts.Exec(args[1], args[2:]...)
	code := 0
	if exit, ok := errors.AsType[*exec.ExitError](err); ok {
		code = exit.ExitCode()
	} else {
		ts.Check(err)
	}
	if strconv.Itoa(code) != args[0] {
		ts.Fatalf("exit code %d, want %s", code, args[0])
	}
}

func jsonField(ts *testscript.TestScript, negated bool, args []string) {
	var value any
	decoder := json.NewDecoder(strings.NewReader(ts.ReadFile("stdout")))
	decoder.UseNumber()
	ts.Check(decoder.Decode(&value))
	if _, err := decoder.Token(); err != io.EOF {
		ts.Fatalf("stdout holds more than one JSON document")
	}
	if object, _ := value.(map[string]any); object["schema"] != json.Number("1") {
		ts.Fatalf("the document's schema is not 1")
	}
	got := strings.Join(lookup(value, strings.Split(args[0], ".")), " ")
	if regexp.MustCompile("(?s)^(?:"+args[1]+")$").MatchString(got) == negated {
		ts.Fatalf("%s is %q", args[0], got)
	}
}

// lookup returns the values at a path of keys and indexes, where * is every element.
func lookup(value any, path []string) []string {
	if len(path) == 0 {
		return []string{fmt.Sprint(value)}
	}
	var found []string
	switch v := value.(type) {
	case map[string]any:
		found = lookup(v[path[0]], path[1:])
	case []any:
		for i, element := range v {
			if path[0] == "*" || path[0] == strconv.Itoa(i) {
				found = append(found, lookup(element, path[1:])...)
			}
		}
	}
	return found
}

func writeProblem(ts *testscript.TestScript, _ bool, args []string) {
	for name, content := range map[string]string{
		"problem.toml":       "time_limit = 2\n" + strings.Join(args[1:], "\n") + "\n",
		"tests/sample/1.in":  "1 2\n",
		"tests/sample/1.ans": "3\n",
	} {
		path := ts.MkAbs(filepath.Join("problems", args[0], name))
		if _, err := os.Stat(path); err != nil {
			ts.Check(os.MkdirAll(filepath.Dir(path), 0o755))
			ts.Check(os.WriteFile(path, []byte(content), 0o644))
		}
	}
}

func safeText(ts *testscript.TestScript, _ bool, files []string) {
	for _, name := range files {
		if text := ts.ReadFile(name); !utf8.ValidString(text) || regexp.MustCompile(`[^\P{Cc}\n\t]`).MatchString(text) {
			ts.Fatalf("%s holds invalid UTF-8 or a control character: %q", name, text)
		}
	}
}

func unescape(ts *testscript.TestScript, _ bool, args []string) {
	content, err := strconv.Unquote(`"` + strings.ReplaceAll(args[1], `"`, `\"`) + `"`)
	ts.Check(err)
	path := ts.MkAbs(args[0])
	ts.Check(os.MkdirAll(filepath.Dir(path), 0o755))
	ts.Check(os.WriteFile(path, []byte(content), 0o644))
}
