package protocol

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/judge/judge/internal/problem"
	"github.com/judge/judge/runner"
)

// An ICPC output validator's exit codes.
const (
	icpcAccepted = 42
	icpcWrong    = 43
)

// parseICPC interprets an ICPC validator's exit code and feedback files.
func parseICPC(code int, message string, read func(name string) (string, bool), maxScore float64) (CheckResult, error) {
	switch code {
	case icpcAccepted:
	case icpcWrong:
		return CheckResult{Credit: 0, Message: message}, nil
	default:
		return CheckResult{}, fmt.Errorf("exit code %d, where the icpc protocol has 42 to accept and 43 to reject", code)
	}
	score, hasScore := read("score.txt")
	multiplier, hasMultiplier := read("score_multiplier.txt")
	result := CheckResult{Credit: 1, Message: message}
	var err error
	switch {
	case maxScore == problem.Unscored:
	case hasScore && hasMultiplier:
		err = errors.New("it wrote both score.txt and score_multiplier.txt; write one")
	case hasScore:
		result.Credit, err = parseCredit(score, cmp.Or(maxScore, 1), maxScoreHint)
	case hasMultiplier:
		result.Credit, err = parseCredit(multiplier, 1, "score_multiplier.txt holds a fraction")
	}
	return result, err
}

// keptScore returns the score of an output that a validator has accepted, or nil if it gave none.
func keptScore(read func(name string) (string, bool), maxScore float64) (*float64, error) {
	text, ok := read("score.txt")
	factor := 1.0
	if !ok && maxScore > 0 {
		text, ok = read("score_multiplier.txt")
		factor = maxScore
	}
	if !ok {
		return nil, nil
	}
	score, err := strconv.ParseFloat(text, 64)
	if err != nil || math.IsNaN(score) || math.IsInf(score, 0) {
		return nil, fmt.Errorf("its score %.40q is not a number", text)
	}
	return new(score * factor), nil
}

// checkFeedback returns an error if a file that decides the verdict is not a regular one. The
// copy of the feedback folder would lack it, and the output would be accepted in full.
func checkFeedback(scratch *os.Root) error {
	for _, name := range []string{nextPassName, "score.txt", "score_multiplier.txt"} {
		if info, err := scratch.Lstat(feedbackName + "/" + name); err == nil && !info.Mode().IsRegular() {
			return fmt.Errorf("its %s is a link, a folder or a pipe; write a regular file", name)
		}
	}
	return nil
}

// A feedbackDir is the path of the feedback folder, copied out of a finished run.
type feedbackDir string

// read returns the start of a file, and whether there is one.
func (f feedbackDir) read(name string) (string, bool) {
	file, err := os.Open(filepath.Join(string(f), name))
	if err != nil {
		return "", false
	}
	defer file.Close()
	text, _ := io.ReadAll(io.LimitReader(file, maxMessageBytes)) // a score that is cut off is refused later
	return strings.TrimSpace(string(text)), true
}

// message joins the validator's message files. It adds what the validator printed if
// there are none, or if the exit code is not a verdict. What earlier passes wrote is left out.
func (f feedbackDir) message(printed string, run runner.Result, pass *Pass) string {
	var parts []string
	for _, name := range []string{"judgemessage.txt", "teammessage.txt", "judgeerror.txt"} {
		text, _ := f.read(name)
		if text = pass.added(name, text); text != "" && !slices.Contains(parts, text) {
			parts = append(parts, text)
		}
	}
	if parts == nil || run.ExitCode != icpcAccepted && run.ExitCode != icpcWrong {
		parts = append(parts, printed)
	}
	return strings.TrimSpace(strings.Join(parts, "\n"))
}
