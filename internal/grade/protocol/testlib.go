package protocol

import (
	"cmp"
	"errors"
	"fmt"
	"strconv"
	"strings"
)

// testlib's exit codes.
const (
	testlibOK        = 0
	testlibWrong     = 1
	testlibMalformed = 2
	testlibFail      = 3
	testlibLeftover  = 4
	testlibPoints    = 7
	testlibEOF       = 8

	// testsysBase is added to the n of "partially correct (n)" in some builds.
	testsysBase = 50
)

const (
	pointsPrefix  = "points "
	partialPrefix = "partially correct ("
)

// testlibRuling reads how a testlib program exited, and what it said.
func testlibRuling(code int, said string, maxScore float64) (CheckResult, error) {
	verdict := testlibVerdict(code, said)
	switch {
	case strings.HasPrefix(verdict, partialPrefix):
		score, message, _ := strings.Cut(verdict[len(partialPrefix):], ")")
		credit, err := share(score, cmp.Or(maxScore, 100), setMaxScore)
		return CheckResult{credit, strings.TrimSpace(message)}, err
	case code == testlibPoints:
		rest, ok := strings.CutPrefix(verdict, pointsPrefix)
		words := strings.Fields(rest)
		if !ok || len(words) == 0 {
			return CheckResult{}, errors.New(`exit code 7 gives a score, but no line of its stderr starts like "points 0.5"`)
		}
		_, message, _ := strings.Cut(rest, words[0])
		credit, err := share(words[0], cmp.Or(maxScore, 1), setMaxScore)
		return CheckResult{credit, strings.TrimSpace(message)}, err
	}
	message := cmp.Or(verdict, said)
	switch code {
	case testlibOK:
		return CheckResult{1, strings.TrimPrefix(message, "ok ")}, nil
	case testlibWrong, testlibMalformed, testlibLeftover, testlibEOF:
		if verdict == "" && crashed(said) {
			return CheckResult{}, fmt.Errorf("it crashed, with exit code %d", code)
		}
		return CheckResult{0, strings.TrimPrefix(message, "wrong answer ")}, nil
	case testlibFail:
		return CheckResult{}, errors.New("exit code 3, which means a fault in the test or its answer")
	case icpcAccepted, icpcWrong:
		return CheckResult{}, fmt.Errorf(`exit code %d belongs to the other protocol; set kind = "icpc"`, code)
	}
	return CheckResult{}, fmt.Errorf("exit code %d means nothing in the testlib protocol", code)
}

// testlibVerdict returns what was said from the line on that gives the verdict, or
// "". Debugging may come before it, and a contestant's words after it, so the first
// line that fits the exit code counts.
func testlibVerdict(code int, said string) string {
	var prefixes []string
	switch code {
	case testlibOK:
		prefixes = []string{"ok "}
	case testlibPoints:
		prefixes = []string{pointsPrefix}
	default:
		prefixes = []string{"wrong answer ", "wrong output format ", "unexpected eof ", "FAIL "}
	}
	for _, n := range []int{code, code - testsysBase} {
		prefixes = append(prefixes, partialPrefix+strconv.Itoa(n)+")")
	}
	for rest := said; rest != ""; _, rest, _ = strings.Cut(rest, "\n") {
		for _, prefix := range prefixes {
			if strings.HasPrefix(rest, prefix) {
				return rest
			}
		}
	}
	return ""
}

// crashed recognises the runtimes that exit with 1 or 2 after an uncaught
// exception, which would otherwise read as a wrong answer.
func crashed(said string) bool {
	for line := range strings.Lines(said) {
		for _, mark := range []string{"Traceback (most recent call last):", `Exception in thread "`, "Node.js v", "panic: ", "fatal error: ", "SUMMARY: AddressSanitizer"} {
			if strings.HasPrefix(line, mark) {
				return true
			}
		}
	}
	return false
}
