package knights

import (
	"strings"
	"testing"

	"github.com/judge/judge/internal/program/kit"
)

// valid is an input with / for each line break.
const valid = "3 2 1/0 0 0/0 1 0/0 0 2/1 1 2 1 5/1 2 1 2 7/2 3/"

func TestValidatorNamesTheBrokenRule(t *testing.T) {
	for _, c := range []struct{ from, to, want string }{
		{"3 2 1/", "2 2 1/", `line 1: L must be a whole number from 3 to 40, found "2"`},
		{"3 2 1/", "41 2 1/", `line 1: L must be a whole number from 3 to 40, found "41"`},
		{"3 2 1/", "3 0 1/", `line 1: N must be a whole number from 1 to 30, found "0"`},
		{"3 2 1/", "3 31 1/", `line 1: N must be a whole number from 1 to 30, found "31"`},
		{"3 2 1/", "3 2 0/", `line 1: Q must be a whole number from 1 to 100, found "0"`},
		{"3 2 1/", "3 2 101/", `line 1: Q must be a whole number from 1 to 100, found "101"`},
		{"0 1 0", "0 3 0", `line 3: cell must be a whole number from 0 to 2, found "3"`},
		{"0 1 0", "0 1", "line 3: expected 3 numbers, found 2"},
		{"1 1 2 1 5", "0 1 2 1 5", `line 5: r must be a whole number from 1 to 3, found "0"`},
		{"1 1 2 1 5", "1 4 2 1 5", `line 5: c must be a whole number from 1 to 3, found "4"`},
		{"1 1 2 1 5", "1 1 0 1 5", `line 5: h must be a whole number from 1 to 3, found "0"`},
		{"1 1 2 1 5", "1 1 2 0 5", `line 5: w must be a whole number from 1 to 3, found "0"`},
		{"1 1 2 1 5", "1 1 2 1 0", `line 5: k must be a whole number from 1 to 100, found "0"`},
		{"1 1 2 1 5", "1 1 2 1 101", `line 5: k must be a whole number from 1 to 100, found "101"`},
		{"1 1 2 1 5", "3 1 2 1 5", "line 5: knight 1 must fit the board, but reaches row 4 of 3"},
		{"1 2 1 2 7", "1 2 1 3 7", "line 6: knight 2 must fit the board, but reaches column 4 of 3"},
		{"1 2 1 2 7", "1 2 3 2 7", "line 6: knight 2 must not start on a wall, but covers one at row 3, column 3"},
		{"1 2 1 2 7", "2 1 1 2 7", "line 6: knights must not overlap, but 1 and 2 both cover row 2, column 1"},
		{"/2 3/", "/3 3/", `line 7: i must be a whole number from 1 to 2, found "3"`},
		{"/2 3/", "/0 3/", `line 7: i must be a whole number from 1 to 2, found "0"`},
		{"/2 3/", "/2 4/", `line 7: d must be a whole number from 0 to 3, found "4"`},
		{"/2 3/", "/", "line 7: expected 2 numbers (i d), found the end of the input"},
		{"/2 3/", "/2 3", "line 7: the last line must end with a line break"},
		{"/2 3/", "/2  3/", "line 7: numbers must be separated by single spaces, with none at either end of the line"},
		{"/2 3/", "/02 3/", `line 7: i must be a whole number from 1 to 2, found "02"`},
		{"/2 3/", "/2 3/1 1/", "line 8: expected the end of the input, found another line"},
	} {
		input := strings.ReplaceAll(strings.Replace(valid, c.from, c.to, 1), "/", "\n")
		if _, err := kit.Validate([]byte(input), validate); err == nil || err.Error() != c.want {
			t.Errorf("%q for %q: got %v, want %q", c.to, c.from, err, c.want)
		}
	}
}

// FuzzValidate checks that no input crashes the validator, and that the solvers
// agree on every input that it lets through.
func FuzzValidate(f *testing.F) {
	f.Add([]byte(strings.ReplaceAll(valid, "/", "\n")))
	for _, shape := range []string{"random 4 5 8 1", "crowd 5 6 16 1", "rejoin 1", "rout 1"} {
		args := strings.Fields(shape)
		f.Add(generated(f, kit.NewRand(args...), args))
	}
	f.Fuzz(func(t *testing.T, input []byte) {
		if _, err := kit.Validate(input, validate); err != nil {
			if !strings.HasPrefix(err.Error(), "line ") {
				t.Errorf("%q names no line", err)
			}
			return
		}
		if got, want := answer(t, solve, input), answer(t, brute, input); got != want {
			t.Errorf("reference %q, brute force %q\n%s", got, want, input)
		}
	})
}
