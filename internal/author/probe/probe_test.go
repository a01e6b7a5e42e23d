package probe

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/judge/judge/internal/grade/suite"
	st "github.com/judge/judge/internal/grade/suite/suitetest"
)

func wantFlaws(t *testing.T, flaws []Flaw, err error, want string) {
	t.Helper()
	st.Must(t, err)
	var got []string
	for _, f := range flaws {
		got = append(got, f.Message)
	}
	if all := strings.Join(got, "; "); !regexp.MustCompile("^" + want + "$").MatchString(all) {
		t.Errorf("got %q, want %q", all, want)
	}
}

func TestValidator(t *testing.T) {
	const (
		number = `/^[0-9][0-9]?$/`
		only   = "[^;]*"
	)
	counted := []string{"2\n5\n7\n", "3\n1\n2\n3\n", "1\n4\n"}
	for name, tc := range map[string]struct {
		awk    string
		inputs []string
		want   string
	}{
		"strict":          {`NR == 1 {n = $1} !` + number + ` {bad = 1} END {exit bad || NR != n + 1}`, counted, ""},
		"anything":        {`{}`, counted, only + "nothing but junk"},
		"reads n lines":   {`NR == 1 {n = $1} NR <= n + 1 && !` + number + ` {bad = 1} END {exit bad || NR < n + 1}`, counted, only + "after its end"},
		"counts no lines": {`!` + number + ` {exit 1}`, counted, only + "lacks its last line"},
		"no upper bound":  {`NR == 1 {n = $1} !/^[0-9]+$/ {bad = 1} END {exit bad || NR != n + 1}`, counted, only + "far too large as the first word of its second line"},
		"until the end":   {`!` + number + ` {exit 1}`, []string{"9\n5\n7\n", "30\n1\n", "8\n"}, ""},
		"chance counts":   {`!` + number + ` {exit 1}`, counted[:2], ""},
		"long numbers":    {`!/^[0-9]+$/ || NR > 1 {exit 1}`, []string{"1\n", strings.Repeat("7", 50) + "\n"}, ""},
		"digit strings":   {`!/^[0-9]+$/ || NR > 1 || length > 100 {exit 1}`, []string{"1\n", "22\n"}, ""},
		"free text":       {`/[^ -~]/ || length > 100 {exit 1}`, []string{"1 a\nb\n", "to be\n"}, ""},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			files := st.Files{"problem.toml": "time_limit = 5\nvalidator = 'valid.sh'", "valid.sh": st.Sh + "exec awk '" + tc.awk + "'"}
			for i, input := range tc.inputs {
				files[fmt.Sprint("tests/", i, ".in")] = input
			}
			s := suite.New(st.Problem(t, files), st.Builder(t))
			flaws, err := Validator(t.Context(), s, s.Problem.Tests)
			wantFlaws(t, flaws, err, tc.want)
		})
	}
}

func TestChecker(t *testing.T) {
	// A checker is a condition in awk, on the output's m words o[i] and the answer's n words a[i].
	const (
		prelude = `FILENAME == ARGV[1] {for (i = 1; i <= NF; i++) o[++m] = $i; next} {for (i = 1; i <= NF; i++) a[++n] = $i}
			function small(  i) {for (i = 1; i <= m; i++) if (o[i] !~ /^[1-9]$/) return 0; return 1}
			function distinct(  i, seen) {for (i = 1; i <= m; i++) if (seen[o[i]]++) return 0; return 1}
			function sorted(  i) {for (i = 2; i <= m; i++) if (o[i] < o[i-1]) return 0; return 1}
			function starts(k,  i) {for (i = 1; i <= k; i++) if (o[i] != a[i]) return 0; return 1}`
		ends = "m == n && o[1] == a[1] && o[m] == a[n]"
		near = "m == 1 && o[1] ~ /^[0-9.]+$/ && (o[1] - a[1]) ^ 2 < 100"
		only = "[^;]*"
	)
	paths, reals := []string{"1 2 3 4 6\n", "1 3 4 5 7 8\n", "9\n"}, []string{"0.5\n", "2.25\n"}
	for name, tc := range map[string]struct {
		accepts string
		answers []string
		want    string
	}{
		"exact":           {"m == n && starts(n)", paths, ""},
		"any order":       {"m == n && small() && distinct()", paths, ""},
		"any sorted list": {ends + " && small() && sorted()", paths, ""},
		"wide tolerance":  {near, reals, ""},
		"only the ends":   {ends, paths, only + "the middle of its longest line"},
		"only ranges":     {ends + " && small()", paths, only + "middle is overwritten" + only},
		"not the moves":   {"m == 2 && starts(1)", []string{"3\nRRD\n"}, only + "its second word"},
		"stops reading":   {"starts(n)", paths, only + "after its end"},
		"any prefix":      {"m > 0 && m <= n && starts(m)", paths, only + "cut short"},
		"nan":             {`m == 1 && o[1] == "nan" || ` + near, reals, only + "nan for a number"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			files := st.Files{
				"problem.toml": "time_limit = 5\nchecker = {kind = 'testlib', program = 'check.sh'}",
				"check.sh":     st.Sh + "exec awk '" + prelude + " END {exit !(" + tc.accepts + `)}' "$2" "$3"`,
			}
			for i, answer := range tc.answers {
				files[fmt.Sprint("tests/", i, ".in")], files[fmt.Sprint("tests/", i, ".ans")] = "1\n", answer
			}
			s := suite.New(st.Problem(t, files), st.Builder(t))
			flaws, err := Checker(t.Context(), s, s.Problem.Tests)
			wantFlaws(t, flaws, err, tc.want)
		})
	}
}

// Each word is found where it stands, and no damage fails on any text.
func FuzzDamages(f *testing.F) {
	for _, seed := range []string{"1", "\n 2 3.5\r\n\nab\u00a0c\xff", "1 2 3 4 5 6\n7\n"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, whole string) {
		text := split(whole)
		if same := text.replace(text.words, func(i int) string { return text.words[i].value }); same != whole {
			t.Fatalf("got %q", same)
		}
		if len(text.words) == 0 {
			return
		}
		for _, d := range append(outputDamages(), (&format{lineCounts: []int{2, 2, 2}}).damages()...) {
			d.versions(text)
		}
	})
}
