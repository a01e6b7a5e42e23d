package remote

import (
	"testing"

	"github.com/judge/judge/internal/batch"
	"github.com/judge/judge/internal/problem"
	"github.com/judge/judge/internal/program/memo"
)

func TestResultKeyCoversTheVersion(t *testing.T) {
	defer func(release string) { memo.Release = release }(memo.Release)
	keyOf := func(release string) string {
		memo.Release = release
		_, _, key := new(Grader).prepare(&uploadedProblem{Problem: new(problem.Problem)}, batch.Job{Path: "a.c"})
		return key
	}
	if old := keyOf("v1.0.0"); old != keyOf("v1.0.0") || old == keyOf("v1.0.1") {
		t.Error("the key of a result does not depend on the version of the judge")
	}
}
