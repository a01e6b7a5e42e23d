package protocol

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// testlib's exit codes.
const (
	testlibOK          = 0
	testlibWrong       = 1
	testlibMalformed   = 2
	testlibFail        = 3
	testlibExtraOutput = 4
	testlibPoints      = 7
	testlibEOF         = 8

	// Builds for ejudge and Contester have other codes, which count only with their message.
	ejudgeWrong        = 5
	contesterMalformed = 0xAA
	contesterWrong     = 0xAB
	contesterOK        = 0xAC

	// testsysBase is added to the n of "partially correct (n)" in some builds.
	testsysBase = 50
)

const (
	pointsPrefix  = "points "
	infoPrefix    = "points_info=" // follows pointsPrefix after quitpi
	partialPrefix = "partially correct ("
)

// parseTestlib interprets a testlib program's exit code and what it printed.
func parseTestlib(code int, printed string, maxScore float64) (CheckResult, error) {
	verdict := testlibVerdict(code, printed)
	switch {
	case strings.HasPrefix(verdict, partialPrefix):
		score, message, _ := strings.Cut(verdict[len(partialPrefix):], ")")
		credit, err := parseCredit(score, cmp.Or(maxScore, 100), maxScoreHint)
		return CheckResult{Credit: credit, Message: strings.TrimSpace(message)}, err
	case code == testlibPoints:
		rest, ok := strings.CutPrefix(verdict, pointsPrefix)
		fields := strings.Fields(rest)
		if !ok || len(fields) == 0 {
			return CheckResult{}, errors.New(`exit code 7 gives a score, but no line of its stderr starts like "points 0.5"`)
		}
		_, message, _ := strings.Cut(rest, fields[0])
		score, isInfo := strings.CutPrefix(fields[0], infoPrefix)
		if _, err := strconv.ParseFloat(score, 64); isInfo && err != nil {
			return CheckResult{}, fmt.Errorf("it gave quitpi %.40q, which only a scorer could turn into points; give it a number", score)
		}
		credit, err := parseCredit(score, cmp.Or(maxScore, 1), maxScoreHint)
		return CheckResult{Credit: credit, Message: strings.TrimSpace(message)}, err
	}
	message := cmp.Or(verdict, printed)
	switch {
	case code == contesterOK && verdict != "":
		code = testlibOK
	case (code == ejudgeWrong || code == contesterWrong || code == contesterMalformed) && strings.HasPrefix(verdict, "wrong "):
		code = testlibWrong
	}
	switch code {
	case testlibOK:
		return CheckResult{Credit: 1, Message: strings.TrimPrefix(message, "ok ")}, nil
	case testlibWrong, testlibMalformed, testlibExtraOutput, testlibEOF:
		if verdict == "" && crashed(printed) {
			return CheckResult{}, fmt.Errorf("it crashed, with exit code %d", code)
		}
		return CheckResult{Credit: 0, Message: strings.TrimPrefix(message, "wrong answer ")}, nil
	case testlibFail:
		return CheckResult{}, errors.New("exit code 3, which means a fault in the test or its answer")
	case icpcAccepted, icpcWrong:
		return CheckResult{}, fmt.Errorf(`exit code %d belongs to the other protocol; set kind = "icpc"`, code)
	}
	return CheckResult{}, fmt.Errorf("exit code %d means nothing in the testlib protocol", code)
}

// testlibVerdict returns printed from its verdict line on, or "" if it has none. Debug
// output may come before that line, and quoted program output after it, so it is the
// first line that matches the exit code.
func testlibVerdict(code int, printed string) string {
	var prefixes []string
	switch code {
	case testlibOK, contesterOK:
		prefixes = []string{"ok "}
	case testlibPoints:
		prefixes = []string{pointsPrefix}
	default:
		prefixes = []string{"wrong answer ", "wrong output format ", "unexpected eof ", "FAIL "}
	}
	for rest := printed; rest != ""; _, rest, _ = strings.Cut(rest, "\n") {
		line, _, _ := strings.Cut(rest, "\n")
		line += " " // one with no message has lost its last blank
		if isPartial(code, line) || slices.ContainsFunc(prefixes, func(prefix string) bool { return strings.HasPrefix(line, prefix) }) {
			return rest
		}
	}
	return ""
}

// isPartial reports whether line is "partially correct (n)", with the n that gives the
// exit code. Only the low byte of a code reaches the judge.
func isPartial(code int, line string) bool {
	rest, ok := strings.CutPrefix(line, partialPrefix)
	number, _, closed := strings.Cut(rest, ")")
	n, err := strconv.Atoi(number)
	return ok && closed && err == nil && (n%256 == code || (n+testsysBase)%256 == code)
}

// crashed recognises the runtimes that exit with 1 or 2 after an uncaught
// exception, which would otherwise read as a wrong answer.
func crashed(printed string) bool {
	for line := range strings.Lines(printed) {
		for _, prefix := range []string{"Traceback (most recent call last):", `Exception in thread "`, "Node.js v", "panic: ", "fatal error: ", "SUMMARY: AddressSanitizer"} {
			if strings.HasPrefix(line, prefix) {
				return true
			}
		}
	}
	return false
}
