package program

import (
	"path"
	"testing"
)

func TestGuessPaths(t *testing.T) {
	t.Setenv("HOME", "/home/ann")
	const script = "here = os.path.dirname(__file__)\nloop = loop + '/x'\n"
	for expression, want := range map[string]string{
		`"/opt/lib")`:                              "/opt/lib",
		`0, here + '/../lib') # not "this"`:        "/a/lib",
		`os.path.join(here, os.pardir))`:           "/a",
		`str(Path(__file__).parent.parent / "l"))`: "/a/l",
		`"../lib")`:                      "../lib",
		`loop)`:                          "/x",
		`f"{here}/../lib"`:               "/a/lib",
		`os.path.join(sys.path[0], "l")`: "/a/b/l",
		`os.path.expanduser("~/lib")`:    "/home/ann/lib",
		`Path.home() / "lib"`:            "/home/ann/lib",
	} {
		if got := guessPaths(expression, script, "/a/b/c.py"); path.Clean(got[0]) != want {
			t.Errorf("%s gives %q, want %q", expression, got, want)
		}
	}
}

func FuzzGuessPaths(f *testing.F) {
	f.Add("a, parents[1], ''", "a = b\nb = a + __file__")
	f.Fuzz(func(t *testing.T, expression, script string) {
		if len(pythonItems(expression)) == 0 || len(guessPaths(expression, script, "/a.py")) == 0 {
			t.Error("no guess")
		}
	})
}
