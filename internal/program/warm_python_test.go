package program

import (
	"testing"

	"github.com/judge/judge/internal/base/testenv"
)

func TestWarmPython(t *testing.T) {
	testenv.Need(t, "python3")
	p, err := tryOpen(newBuilder(t, ""), write(t, "a.py", "import sys, random\nprint(input(), sys.argv[1:])\n"))
	if err != nil {
		t.Fatal(err)
	}
	w := newWarmProgram(t, p)
	if got, want := w.warm("x\n", "a", ""), w.fresh("x\n", "a", ""); got != want {
		t.Errorf("got %+v, want %+v", got, want)
	}
}
