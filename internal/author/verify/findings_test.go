package verify

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"syscall"
	"testing"

	"github.com/judge/judge/internal/program"
)

func TestMerge(t *testing.T) {
	v := bareVerifier(1, "z", "y", "x")
	z, y, x := v.tests[0], v.tests[1], v.tests[2]
	v.report(Warning, checkTests, "a", nil, "least severe", "fix")
	v.report(Unchecked, checkTests, "a", nil, "less severe", "fix")
	v.report(Fault, checkSolutions, "a", nil, "later check", "fix")
	v.report(Fault, checkInputs, "b", x, "on x", "fix")
	v.report(Fault, checkInputs, "b", z, "on z", "fix")
	v.report(Fault, checkInputs, "b", z, "on z again", "fix")
	v.report(Fault, checkInputs, "b", y, "another fix", "other")
	v.report(Fault, checkInputs, "a", x, "another file", "fix")
	v.report(Fault, checkInputs, "b", nil, "no test", "fix")
	v.report(Fault, checkInputs, "b", nil, "no test", "fix")
	v.report(Fault, checkInputs, "b", nil, "no test either", "fix")
	random := rand.New(rand.NewPCG(1, 1))
	for range 10 { // parallel steps report in any order
		random.Shuffle(len(v.findings), func(i, j int) { v.findings[i], v.findings[j] = v.findings[j], v.findings[i] })
		wantFindings(t, merge(v.findings),
			"fault b [] no test", "fault b [] no test either", "fault b [z x] on z", "fault b [y] another fix", "fault a [x] another file",
			"fault a [] later check", "unchecked a [] less severe", "warning a [] least severe")
	}
}

func TestListChecks(t *testing.T) {
	got := listChecks(map[string]string{checkBrute: "agrees", checkTests: "3 tests"}, []Finding{
		{Level: Fault, Check: checkChecker, Message: "crashed\nits stderr"},
		{Level: Warning, Check: checkTests, Message: "a duplicate"},
		{Level: Warning, Check: checkChecker, Message: "lax"},
	})
	want := []Check{{checkTests, Warning, "3 tests", ""}, {checkChecker, Fault, "crashed", ""}, {checkBrute, OK, "agrees", ""}}
	if !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestMachineErrorsAreNoFault(t *testing.T) {
	for want, err := range map[string]error{
		"fault f [1] crashed":                       errors.New("crashed"),
		"unchecked f [1] saving: permission denied": fmt.Errorf("saving: %w", syscall.EACCES),
		"unchecked f [] cannot use Go: no go":       fmt.Errorf("building: %w", &program.MissingToolError{Language: "Go", Cause: "no go"}),
	} {
		v := bareVerifier(1, "1")
		v.reportError(checkInputs, "f", v.tests[0], err)
		wantFindings(t, merge(v.findings), want)
	}
}

func TestRedact(t *testing.T) {
	v := bareVerifier(1, "open/1", "secret/1", "open/2")
	for i, tests := range [][]*test{v.tests[:2], v.tests[1:]} {
		for _, test := range tests {
			v.report(Fault, checkInputs, fmt.Sprint("file", i), test, "invalid: text of "+test.Name+": more\nand more", "fix")
		}
	}
	v.reportError(checkChecker, "check", v.tests[0], errors.New("check 1 2 failed: why"))
	v.reportError(checkBrute, "brute", v.tests[1], errors.New("brute 3 4 failed: why"))
	r := &Result{Findings: merge(v.findings)}
	r.Checks = listChecks(nil, r.Findings)
	r.Redact()

	const hiddenError = "an error on a hidden test, whose text is not shown"
	wantFindings(t, r.Findings,
		"fault file0 [open/1 secret/1] invalid: text of open/1: more\nand more",
		"fault file1 [secret/1 open/2] invalid",
		"fault check [open/1] check 1 2 failed: why",
		"fault brute [secret/1] "+hiddenError)
	for i, want := range []string{"invalid: text of open/1: more", "check 1 2 failed: why", hiddenError} {
		if got := r.Checks[i].Summary; got != want {
			t.Errorf("summary %d is %q, want %q", i, got, want)
		}
	}
}
