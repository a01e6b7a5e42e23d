package bossroom

import (
	"io"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/judge/judge/internal/program/kit"
)

var invalidInputs = map[string]string{
	"":                    "line 1: expected 3 numbers (N M K), found the end of the input",
	"1 1\nR\nA\n":         "line 1: expected 3 numbers (N M K), found 2",
	"1  1 1\nR\nA\n":      "line 1: numbers must be separated by single spaces, with none at either end of the line",
	"0 1 1\nR\n\n":        `line 1: N must be a whole number from 1 to 200000, found "0"`,
	"200001 1 1\n":        `line 1: N must be a whole number from 1 to 200000, found "200001"`,
	"01 1 1\nR\nA\n":      `line 1: N must be a whole number from 1 to 200000, found "01"`,
	"1 0 1\n\nA\n":        `line 1: M must be a whole number from 1 to 200000, found "0"`,
	"1 200001 1\n":        `line 1: M must be a whole number from 1 to 200000, found "200001"`,
	"1 1 0\nA\n":          `line 1: K must be a whole number from 1 to 26, found "0"`,
	"1 1 27\n":            `line 1: K must be a whole number from 1 to 26, found "27"`,
	"1 2 1\nR\nA\n":       "line 2: expected 2 marks, found 1",
	"1 2 2\nRU\nRUR\nA\n": "line 3: expected 2 marks, found 3",
	"1 2 1\nRu\nA\n":      "line 2: marks must be among RU, found 'u' in column 2",
	"1 2 1\nRU \nA\n":     "line 2: marks must be among RU, found ' ' in column 3",
	"1 1 2\nR\nA\n":       "line 3: marks must be among RU, found 'A' in column 1",
	"1 1 1\nR\n":          "line 3: expected 1 pattern letters, found the end of the input",
	"2 1 1\nR\nA\n":       "line 3: expected 2 pattern letters, found 1",
	"2 1 2\nR\nU\nAC\n":   "line 4: pattern letters must be among AB, found 'C' in column 2",
	"1 1 1\nR\nA":         "line 3: the last line must end with a line break",
	"1 1 1\nR\nA\n\n":     "line 4: expected the end of the input, found another line",
}

func TestValidatorMessages(t *testing.T) {
	for input, want := range invalidInputs {
		if _, err := kit.Validate([]byte(input), validate); err == nil || err.Error() != want {
			t.Errorf("%q: got %v, want %s", input, err, want)
		}
	}
}

var layout = regexp.MustCompile(`^([1-9]\d{0,5}) ([1-9]\d{0,5}) ([1-9]\d?)\n((?:[RU]+\n)+)([A-Z]+)\n$`)

// wellFormed is the statement's input section, written without the kit.
func wellFormed(input string) bool {
	parts := layout.FindStringSubmatch(input)
	if parts == nil {
		return false
	}
	n, _ := strconv.Atoi(parts[1])
	m, _ := strconv.Atoi(parts[2])
	k, _ := strconv.Atoi(parts[3])
	patterns, letters := strings.Fields(parts[4]), parts[5]
	for _, pattern := range patterns {
		if len(pattern) != m {
			return false
		}
	}
	return max(n, m) <= 200_000 && k <= 26 && len(patterns) == k && len(letters) == n &&
		!strings.ContainsFunc(letters, func(c rune) bool { return int(c-'A') >= k })
}

// FuzzValidate checks the validator against the statement and the solvers against
// each other. The reference may accept or reject an invalid input, but not crash.
func FuzzValidate(f *testing.F) {
	for input := range invalidInputs {
		f.Add(input)
	}
	for seed := range 10 {
		f.Add(string(seeded(f, "lasting 1-6 1-6 1-4", seed)))
	}
	f.Fuzz(func(t *testing.T, input string) {
		_, err := kit.Validate([]byte(input), validate)
		if want := wellFormed(input); (err == nil) != want {
			t.Fatalf("%q: well formed: %t, but the validator said %v", input, want, err)
		}
		if err == nil {
			agree(t, []byte(input))
		} else {
			_ = solve(strings.NewReader(input), io.Discard)
		}
	})
}
