package catalog

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/judge/judge/internal/program/kit"
	"github.com/judge/judge/problems"
)

const config = "time_limit = 1\nreference = 'builtin:x/solve'\n"

func builtin(id, alias string) kit.Builtin {
	return kit.Builtin{ID: id, Files: fstest.MapFS{
		"problem.toml": {Data: []byte(config + "aliases = ['" + alias + "']")},
		"tests/1.in":   {},
	}}
}

// setUp writes files into a new working folder. Content after "->" makes a link.
func setUp(t testing.TB, files map[string]string) Catalog {
	t.Chdir(t.TempDir())
	for name, content := range files {
		err := os.MkdirAll(filepath.Dir(name), 0o755)
		if target, link := strings.CutPrefix(content, "->"); link && err == nil {
			err = os.Symlink(target, name)
		} else if err == nil {
			err = os.WriteFile(name, []byte(content), 0o644)
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	return Catalog{Dir: "problems", Builtins: []kit.Builtin{builtin("boss", "1"), builtin("knights", "2"), builtin("maze", "3")}}
}

var sampleFiles = map[string]string{
	"boss/problem.toml":            config,
	"local/problem.toml":           config,
	"main.cpp":                     "",
	"problems/boss/notes.txt":      "",
	"problems/knights/tests/2.in":  "",
	"problems/maze/problem.toml":   config,
	"problems/sum/problem.toml":    config + "aliases = ['1000', 'twice']",
	"problems/별/problem.toml":      config + "aliases = ['twice']",
	"problems/broken/problem.toml": "aliases = ['oops']\ntime_limit = true",
	"notepad/problem.toml.txt":     config,
}

func TestFind(t *testing.T) {
	c := setUp(t, sampleFiles)
	for name, want := range map[string]string{
		"boss":               "boss from built-in, 1",
		"BOSS":               "boss from built-in, 1",
		"1":                  "boss from built-in, 1",
		"./boss":             "boss from boss, 0",
		"knights":            "knights from built-in + problems/knights, 2",
		"2":                  "knights from built-in + problems/knights, 2",
		"maze":               "maze from problems/maze, 0",
		"1000":               "sum from problems/sum, 0",
		"\u1107\u1167\u11af": "별 from problems/별, 0",
		"local":              "local from local, 0",
		"local/problem.toml": "local from local, 0",

		"":          "name is empty",
		"knihgts":   `unknown problem "knihgts"; did you mean "knights"?`,
		"zzzzzz":    "`judge list` shows",
		"twice":     "alias of both",
		"oops":      "problems/broken/problem.toml:2: time_limit",
		"main.cpp":  "the problem comes first",
		"./knights": `write "knights" with no slash`,
		"notepad":   "is misnamed",
		".":         "it has no problem.toml",
	} {
		p, err := c.Find(name)
		got := fmt.Sprint(err)
		if err == nil {
			got = fmt.Sprintf("%s from %s, %d", p.ID, p.Origin, len(p.Tests))
		}
		if !strings.Contains(got, want) {
			t.Errorf("%q: got %s; want %s", name, got, want)
		}
	}
}

func TestList(t *testing.T) {
	c := setUp(t, sampleFiles)
	for dir, want := range map[string]string{"problems": "boss knights maze sum 별 1", "": "boss knights maze 0", "absent": "boss knights maze 0"} {
		c.Dir = dir
		found, errs := c.List()
		got := ""
		for _, p := range found {
			got += p.ID + " "
		}
		if got += fmt.Sprint(len(errs)); got != want {
			t.Errorf("in %q: got %s, %v; want %s", dir, got, errs, want)
		}
	}
}

func TestFolderOnDisk(t *testing.T) {
	for _, tc := range []struct{ file, content, want string }{
		{"p/tests/2.in", "->1.in", "2 tests []"},
		{"p/tests/2.in", "->gone.in", "does not exist"},
		{"p/tests/2.in", "->../../outside.in", "leads outside"},
		{"p/tests/loop", "->.", "link that loops"},
		{"p/test/2.in", "", "1 tests [skipped p/test: tests belong in p/tests]"},
		{"p/2.in", "", "1 tests [skipped p/2.in"},
	} {
		t.Run(tc.want, func(t *testing.T) {
			p, err := setUp(t, map[string]string{"outside.in": "", "p/problem.toml": config, "p/tests/1.in": "", tc.file: tc.content}).Find("./p")
			got := fmt.Sprint(err)
			if err == nil {
				got = fmt.Sprint(len(p.Tests), " tests ", p.Warnings)
				if _, err := os.Stat(p.Tests[0].Input.Disk); err != nil {
					t.Error(err)
				}
			}
			if !strings.Contains(got, tc.want) {
				t.Errorf("got %s", got)
			}
		})
	}
}

func TestBuiltinsLoadCleanly(t *testing.T) {
	found, errs := Catalog{Builtins: problems.All()}.List()
	if len(errs) > 0 || len(found) != len(problems.All()) {
		t.Fatalf("got %d problems, %v", len(found), errs)
	}
	for _, p := range found {
		if len(p.Warnings) > 0 || len(p.Tests) == 0 {
			t.Errorf("%s has %d tests, and warnings %q", p.ID, len(p.Tests), p.Warnings)
		}
	}
}

func BenchmarkFind(b *testing.B) {
	files := map[string]string{"problems/10000-tests/problem.toml": config}
	for i := range 10_000 {
		name := fmt.Sprint("problems/10000-tests/tests/", i)
		files[name+".in"], files[name+".ans"] = "", ""
	}
	c := setUp(b, files)
	c.Builtins = problems.All()
	names := []string{"10000-tests"}
	for _, p := range c.Builtins {
		names = append(names, p.ID)
	}
	for _, name := range names {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				if _, err := c.Find(name); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
