package grade

import (
	"cmp"
	"context"
	"sync"

	"github.com/judge/judge/internal/grade/suite"
	"github.com/judge/judge/internal/grade/testcase"
	"github.com/judge/judge/internal/problem"
	"github.com/judge/judge/internal/program/memo"
)

// A ResultCache keeps what programs did on the tests of one suite. It is safe for
// concurrent use, and one should serve all programs.
//
// Results are stored by the content of a test's input and answer, so they survive
// renaming the test or editing its generator. That content's key is itself cached
// under the keys of the files or programs that make the test. A lookup therefore
// builds and generates nothing.
type ResultCache struct {
	suite    *suite.Suite
	purpose  Purpose
	machine  string
	contents *memo.Table // a test's source key to its content key
	known    sync.Map    // a test's name to its content key
}

// A Purpose says what a ResultCache keeps of a failure. It is also the name of the
// cache's folder for those results.
type Purpose string

const (
	// ForGrading keeps excerpts and messages, but redacts hidden tests, so that the
	// results may be stored where the tests may not.
	ForGrading Purpose = "results"
	// ForVerifying keeps every message, and no excerpt.
	ForVerifying Purpose = "verified"
)

// NewResultCache opens the results of s. Call Save when the work is done.
func NewResultCache(s *suite.Suite, purpose Purpose) *ResultCache {
	contents := memo.Open(s.Builder.Cache, string(purpose), "contents", s.Problem.ID)
	return &ResultCache{suite: s, purpose: purpose, machine: memo.Machine(), contents: contents}
}

// Save writes what has not been written yet.
func (rc *ResultCache) Save() { rc.contents.Save() }

// ContentKey identifies a test's input, answer and rules. It makes the input and the
// answer only if their sources have changed.
func (rc *ResultCache) ContentKey(ctx context.Context, t problem.Test) (string, error) {
	if content, ok := rc.knownContent(ctx, t); ok {
		return content, nil
	}
	_, content, err := rc.load(ctx, t)
	return content, err
}

// sourceKey identifies the files or programs that make a test.
func (rc *ResultCache) sourceKey(ctx context.Context, t problem.Test) (string, error) {
	input, err := rc.suite.InputKey(ctx, t)
	if err != nil {
		return "", err
	}
	answer, err := rc.suite.AnswerKey(ctx, t)
	return memo.Key(input, answer, suite.RulesKey(t.Rules)), err
}

func (rc *ResultCache) knownContent(ctx context.Context, t problem.Test) (content string, ok bool) {
	if known, ok := rc.known.Load(t.Name); ok {
		return known.(string), true
	}
	if source, err := rc.sourceKey(ctx, t); err != nil || !rc.contents.Get(source, &content) {
		return "", false
	}
	rc.known.Store(t.Name, content)
	return content, true
}

// load returns a test's case and its content key. It computes the key from the data,
// because a generator that reads the clock makes other data from the same source.
func (rc *ResultCache) load(ctx context.Context, t problem.Test) (tc testcase.Case, content string, err error) {
	if tc, err = rc.suite.Load(ctx, t); err != nil {
		return tc, "", err
	}
	input, inputErr := tc.Input.Digest()
	answer, answerErr := tc.Answer.Digest()
	if err := cmp.Or(inputErr, answerErr); err != nil {
		return tc, "", err
	}
	content = memo.Key(input, answer+tc.NoAnswer, suite.RulesKey(t.Rules))
	if old, _ := rc.known.Swap(t.Name, content); old != content {
		if source, err := rc.sourceKey(ctx, t); err == nil {
			rc.contents.Put(source, content)
		}
	}
	return tc, content, nil
}
