package grade

import (
	"context"
	"sync"

	"github.com/judge/judge/internal/grade/suite"
	"github.com/judge/judge/internal/problem"
	"github.com/judge/judge/internal/program/memo"
)

// A ResultCache remembers what programs did on the tests of one suite. It is safe for
// concurrent use, and one should serve all programs.
//
// Each program has one record, a Book, under its key, its limits, the checker and
// the level of isolation. In it a result is found by the content of the input and
// the answer, so a test that is renamed, or made by an edited generator, is still
// known. That content is in turn remembered by what makes it, so a hit needs
// neither a build nor the test itself.
type ResultCache struct {
	suite    *suite.Suite
	use      Use
	machine  string
	contents *memo.Table
	known    sync.Map // a test's name to the key of its content
}

// A Use says what a Memory keeps of a failure. It is also the folder of the cache
// that holds its records.
type Use string

// The uses.
const (
	// ForGrading keeps excerpts and messages, but none of a hidden group, so that
	// the records may be stored where the tests may not.
	ForGrading Use = "results"

	// ForVerifying keeps every message, and no excerpt.
	ForVerifying Use = "verified"
)

// NewResultCache opens the memory of s. Call Save when the work is done.
func NewResultCache(s *suite.Suite, use Use) *ResultCache {
	return &ResultCache{suite: s, use: use, machine: memo.Machine(), contents: memo.Open(s.Builder.Cache, string(use), "contents", s.Problem.ID)}
}

// Save writes what is still waiting to be written.
func (m *ResultCache) Save() { m.contents.Save() }

// Content returns a key for the content of a test's input and answer, making
// them only if what makes them is new.
func (m *ResultCache) Content(ctx context.Context, t problem.Test) (string, error) {
	if content, ok := m.recall(ctx, t); ok {
		return content, nil
	}
	_, _, content, err := m.load(ctx, t)
	return content, err
}

func (m *ResultCache) recipe(ctx context.Context, t problem.Test) (string, error) {
	input, err := m.suite.InputKey(ctx, t)
	if err != nil {
		return "", err
	}
	answer, err := m.suite.AnswerKey(ctx, t)
	return memo.Key(input, answer, suite.RulesKey(t)), err
}

func (m *ResultCache) recall(ctx context.Context, t problem.Test) (content string, ok bool) {
	if known, ok := m.known.Load(t.Name); ok {
		return known.(string), true
	}
	if recipe, err := m.recipe(ctx, t); err != nil || !m.contents.Get(recipe, &content) {
		return "", false
	}
	m.known.Store(t.Name, content)
	return content, true
}

// load goes by the data itself, not by what was recalled: a generator that reads
// the clock may have made other data since.
func (m *ResultCache) load(ctx context.Context, t problem.Test) (input, answer suite.Data, content string, err error) {
	if input, answer, err = m.suite.Load(ctx, t); err != nil {
		return input, answer, "", err
	}
	var digests [2]string
	for i, data := range []suite.Data{input, answer} {
		if digests[i], err = data.Digest(); err != nil {
			return input, answer, "", err
		}
	}
	content = memo.Key(digests[0], digests[1], suite.RulesKey(t))
	if old, _ := m.known.Swap(t.Name, content); old != content {
		if recipe, err := m.recipe(ctx, t); err == nil {
			m.contents.Put(recipe, content)
		}
	}
	return input, answer, content, nil
}
