package add

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"github.com/judge/judge/internal/base/testenv"
	"github.com/judge/judge/internal/grade/suite"
	st "github.com/judge/judge/internal/grade/suite/suitetest"
	"github.com/judge/judge/internal/problem"
)

func TestCleanUpAfterAKilledJudge(t *testing.T) {
	for _, staged := range []string{".judge-add-X/", ".judge-add-X-"} {
		p := &problem.Problem{Dir: t.TempDir()}
		dir := filepath.Join(p.Dir, "tests/g")
		// Test a was put in place whole, and b in part. c.ans is the user's own.
		for _, name := range []string{"a.ans", "a.in", "b.ans", "b.in", "c.ans", "c.in"} {
			testenv.Write(t, filepath.Join(dir, staged+name), "staged")
		}
		for _, name := range []string{"a.ans", "a.in", "b.ans"} {
			st.Must(t, os.Link(filepath.Join(dir, staged+name), filepath.Join(dir, name)))
		}
		testenv.Write(t, filepath.Join(dir, "c.ans"), "staged")

		c := &candidate{Outcome: &Outcome{Status: Withheld}, group: "g", input: []byte("1\n")}
		st.Must(t, store(t.Context(), &suite.Suite{Problem: p}, []*candidate{c}, Options{Group: "g"}))
		entries, err := os.ReadDir(dir)
		st.Must(t, err)
		var got []string
		for _, entry := range entries {
			got = append(got, entry.Name())
		}
		if want := []string{"a.ans", "a.in", "added-1.in", "c.ans"}; !slices.Equal(got, want) {
			t.Errorf("%s: got %q, want %q", staged, got, want)
		}
	}
}
