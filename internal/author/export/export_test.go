package export

import (
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/judge/judge/internal/grade/kind"
	"github.com/judge/judge/internal/grade/suite"
	st "github.com/judge/judge/internal/grade/suite/suitetest"
)

func newSuite(t *testing.T, changes st.Files) *suite.Suite {
	files := st.Files{
		"problem.toml": "time_limit = 1\nreference = 'ref.sh'\n[[generator]]\nname = 'g'\nprogram = 'gen.sh'\ncount = 1\ngroup = 'big'",
		"gen.sh":       st.Sh + "echo a$1", "ref.sh": st.Sh + "tr a A",
		"tests/sample/1.in": "a\r\n", "tests/sample/1.out": "stored\n",
	}
	maps.Copy(files, changes)
	return suite.New(st.Problem(t, files), st.Builder(t))
}

func expect(t *testing.T, dir string, want st.Files) {
	t.Helper()
	entries, err := os.ReadDir(dir)
	st.Must(t, err)
	got := st.Files{}
	for _, entry := range entries {
		content, _ := os.ReadFile(filepath.Join(dir, entry.Name())) // a folder shows as empty
		got[entry.Name()] = string(content)
	}
	if !maps.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestWritesEveryTestAndCanBeRepeated(t *testing.T) {
	s, dir := newSuite(t, nil), filepath.Join(t.TempDir(), "new", "out")
	for range 2 {
		st.Must(t, Tests(t.Context(), s, dir, 2))
		expect(t, dir, st.Files{"sample-1.in": "a\n", "sample-1.ans": "stored\n", "big-g-1.in": "a1\n", "big-g-1.ans": "A1\n"})
	}
}

func TestRefusalLeavesTheFolderAsItWas(t *testing.T) {
	for _, tc := range []struct {
		changes, before st.Files
		want            string
		conflict        bool
	}{
		{st.Files{"tests/sample-1.in": "b\n"}, nil, `would both be written as "sample-1.in"`, true},
		{nil, st.Files{"big-g-1.ans": "mine", "sample-1.in": "a\n"}, "already exists with other content", true},
		{st.Files{"ref.sh": st.Sh + "exit 1"}, nil, "ref.sh failed on test big/g-1", false},
	} {
		top := st.Write(t, tc.before)
		dir := top
		if tc.before == nil {
			dir = filepath.Join(top, "new", "out")
		}
		err := Tests(t.Context(), newSuite(t, tc.changes), dir, 1)
		if _, conflict := errors.AsType[*ConflictError](err); conflict != tc.conflict || !strings.Contains(fmt.Sprint(err), tc.want) {
			t.Errorf("got %v, want %q", err, tc.want)
		}
		expect(t, top, tc.before)
	}
}

type otherKind struct{ kind.Kind }

func (otherKind) Name() string { return "two-player" }

func TestAKindThatNoFormatHoldsIsRefused(t *testing.T) {
	s := newSuite(t, nil)
	s.Kind = otherKind{s.Kind}
	if _, err := Judge(t.Context(), s, t.TempDir(), 1); !errors.As(err, new(*ConflictError)) || !strings.Contains(err.Error(), "two-player") {
		t.Errorf("got %v", err)
	}
}
