package protocol

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/judge/judge/internal/problem"
	"github.com/judge/judge/runner"
)

// An ICPC output validator's exit codes.
const (
	icpcAccepted = 42
	icpcWrong    = 43
)

// icpcRuling reads how an ICPC validator exited, and the files that it left.
func icpcRuling(code int, said string, read func(name string) (string, bool), maxScore float64) (CheckResult, error) {
	switch code {
	case icpcAccepted:
	case icpcWrong:
		return CheckResult{0, said}, nil
	default:
		return CheckResult{}, fmt.Errorf("exit code %d, where the icpc protocol has 42 to accept and 43 to reject", code)
	}
	score, scored := read("score.txt")
	multiplier, multiplied := read("score_multiplier.txt")
	_, again := read("nextpass.in")
	ruling := CheckResult{1, said}
	var err error
	switch {
	case again:
		err = errors.New("it wrote nextpass.in, and judge runs only one pass")
	case maxScore == problem.Unscored:
	case scored && multiplied:
		err = errors.New("it wrote both score.txt and score_multiplier.txt; write one")
	case scored:
		ruling.Credit, err = share(score, cmp.Or(maxScore, 1), setMaxScore)
	case multiplied:
		ruling.Credit, err = share(multiplier, 1, "score_multiplier.txt holds a share")
	}
	return ruling, err
}

// feedback is the path of a feedback folder that has been fetched from a run.
type feedback string

// read returns the start of a file, and whether there is one.
func (f feedback) read(name string) (string, bool) {
	file, err := os.Open(filepath.Join(string(f), name))
	if err != nil {
		return "", false
	}
	defer file.Close()
	text, _ := io.ReadAll(io.LimitReader(file, keptBytes)) // a score that is cut off is refused later
	return strings.TrimSpace(string(text)), true
}

// message joins the validator's messages. What it printed stands in for them, and
// follows them if it gave no ruling.
func (f feedback) message(printed string, run runner.Result) string {
	var parts []string
	for _, name := range []string{"judgemessage.txt", "teammessage.txt", "judgeerror.txt"} {
		if text, _ := f.read(name); text != "" && !slices.Contains(parts, text) {
			parts = append(parts, text)
		}
	}
	if parts == nil || run.ExitCode != icpcAccepted && run.ExitCode != icpcWrong {
		parts = append(parts, printed)
	}
	return strings.TrimSpace(strings.Join(parts, "\n"))
}
