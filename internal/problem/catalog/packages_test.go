package catalog

import (
	"archive/zip"
	"bytes"
	"fmt"
	"os"
	"runtime/debug"
	"strings"
	"testing"
)

func writeZip(t testing.TB, dir string) {
	var file bytes.Buffer
	z := zip.NewWriter(&file)
	err := z.AddFS(os.DirFS(dir))
	if err == nil {
		err = z.Close()
	}
	if err == nil {
		err = os.WriteFile(dir+".zip", file.Bytes(), 0o644)
	}
	if err != nil {
		t.Fatal(err)
	}
}

func TestPackages(t *testing.T) {
	c := setUp(t, map[string]string{
		"problems/sum/test/1.in": "", "problems/sum/test/1.out": "",
		"problems/boss/1.in": "", "problems/boss/1.out": "",
		"problems/maze/problem.xml": "", "problems/maze/tests/2.in": "",
		"problems/own/problem.toml": config, "problems/own/problem.xml": "",
		"problems/packed/problem.toml": config, "problems/packed/tests/1.in": "",
		"problems/notes/a.txt": "", "problems/bad.kpp": "text",
		"leak/1.in": "->../problems/boss/1.in", "leak/1.out": "",
	})
	writeZip(t, "problems/packed")
	if err := os.RemoveAll("problems/packed"); err != nil {
		t.Fatal(err)
	}
	for name, want := range map[string]string{
		"SUM":               "problems/sum, plain folder, by default 2 s and 1 GiB: 1 []",
		"problems/sum/test": "problems/sum/test, plain folder",
		"boss":              `built-in: 1 [skipped "problems/boss"`,
		"maze":              `built-in: 1 [skipped "problems/maze"`,
		"problems/boss":     "problems/boss, plain folder",
		"own":               "problems/own: 0",
		"packed":            "problems/packed.zip, zip file: 1",
		"packd":             `did you mean "packed"?`,
		"summ":              `did you mean "sum"?`,
		"notes":             "is not a problem",
		"bad":               "is no zip file",
		"./leak":            "leads outside",
	} {
		p, err := c.Find(name)
		got := fmt.Sprint(err)
		if err == nil {
			got = fmt.Sprintf("%s: %d %v", p.Origin, len(p.Tests), p.Warnings)
		}
		if !strings.Contains(got, want) {
			t.Errorf("%q: got %s; want %s", name, got, want)
		}
	}
}

func TestCollection(t *testing.T) {
	files := map[string]string{"clone/README.md": "", "clone/backend/main.go": ""}
	for i := 1000; i < 1200; i++ {
		dir := fmt.Sprint("clone/testcase/boj/", i)
		files[dir+"/metadata.yaml"], files[dir+"/sample_1.in"], files[dir+"/sample_1.out"] = "title: Sum\ntimeLimitMs: 1000\n", "", ""
	}
	c := setUp(t, files)
	for _, c.Dir = range []string{"clone", "clone/testcase", "clone/testcase/boj"} {
		if p, err := c.Find("1100"); err != nil || p.Dir != "clone/testcase/boj/1100" {
			t.Errorf("in %s: got %v, %v", c.Dir, p, err)
		}
		index, err := c.Index()
		if err != nil {
			t.Fatal(err)
		}
		for word, want := range map[string]string{"1199": "1199", "1200": "", "backend": "", "1": "boss"} {
			if id, _ := index.ID(word); id != want {
				t.Errorf("in %s: %q resolves to %q; want %q", c.Dir, word, id, want)
			}
		}
		listed, errs := c.List()
		if few := c.Starting("110"); len(listed) != 203 || len(errs) > 0 || len(c.Starting("")) != 203 || len(few) != 10 || few[0].Title != "Sum" {
			t.Errorf("in %s: listed %d, %v; completed %v", c.Dir, len(listed), errs, few)
		}
	}
}

func TestNothingStaysOpen(t *testing.T) {
	c := setUp(t, map[string]string{
		"common/testlib.h": "", "third_party/testlib/testlib.h": "",
		"problems/good/problem.toml": config, "problems/checker/info.toml": "broken", "problems/site/metadata.yaml": "[",
	})
	writeZip(t, "problems/checker")
	defer debug.SetGCPercent(debug.SetGCPercent(-1)) // a finalizer would hide a leak
	countOpen := func() int {
		open, err := entryNames("/dev/fd")
		if err != nil {
			t.Fatal(err)
		}
		return len(open)
	}
	before := countOpen()
	if found := c.Starting(""); len(found) != 4 {
		t.Errorf("completed %v", found)
	}
	if _, err := c.Find("problems/checker.zip"); err == nil {
		t.Error("a broken zip file loaded")
	}
	if after := countOpen(); after > before {
		t.Errorf("%d files were left open", after-before)
	}
}

// BenchmarkOpenPackage opens packages of 1,000 tests, each within 50 ms.
func BenchmarkOpenPackage(b *testing.B) {
	files := map[string]string{
		"icpc/problem.yaml": "name: Sum\n", "icpc/.timelimit": "1",
		"polygon/problem.xml": `<problem><judging><testset><time-limit>1000</time-limit><memory-limit>268435456</memory-limit><tests>` +
			strings.Repeat(`<test method="manual"/>`, 1000) + `</tests></testset></judging></problem>`,
	}
	for i := 1; i <= 1000; i++ {
		for _, pattern := range []string{"plain/%d.in", "plain/%d.out", "polygon/tests/%02d", "polygon/tests/%02d.a", "icpc/data/secret/%d.in", "icpc/data/secret/%d.ans"} {
			files[fmt.Sprintf(pattern, i)] = "1\n"
		}
	}
	c := setUp(b, files)
	for _, dir := range []string{"plain", "polygon", "icpc"} {
		writeZip(b, dir)
		for _, name := range []string{dir, dir + ".zip"} {
			b.Run(name, func(b *testing.B) {
				for b.Loop() {
					if p, err := c.Find("./" + name); err != nil || len(p.Tests) != 1000 {
						b.Fatal("not all tests were found: ", err)
					}
				}
			})
		}
	}
}
