package stress

import (
	"context"
	"fmt"
	"math"
	"slices"
	"strconv"
	"sync"
	"sync/atomic"
	"time"

	"github.com/judge/judge/internal/base/display"
	"github.com/judge/judge/internal/grade/suite"
	"github.com/judge/judge/internal/grade/testcase"
	"github.com/judge/judge/internal/problem"
	"github.com/judge/judge/internal/program/kit"
	"github.com/judge/judge/internal/result"
	"github.com/judge/judge/internal/stress/shrink"
)

const (
	// An edit builds on those before it, so a stream validates one at a time. With several
	// streams, several jobs can do so.
	editStreams = 4

	// Edits start well after the tests. Together they get an eighth of the turns of a
	// generator of 30-byte inputs, and at most an eighth of a slow generator's time.
	editStart, editStep, editTimeFactor = 2 * maxTestSpan, 8 * editStreams * maxTestStep, 8 * editStreams

	// So many tests and so many generators' inputs are edited, if they are no larger than this.
	maxEditedTests, maxEditedGenerators, maxEditedSize = 12, 4, 32 << 10

	// A stream ends after so many edits in a row that were invalid or could not be judged.
	maxUselessEdits = 64
)

// An editing is the state of a stream of edits.
type editing struct {
	*originals
	editor  *shrink.Editor
	useless int // edits since the last that was judged
}

// originals are the valid inputs that all streams of edits start from. None is hidden.
type originals struct {
	mu      sync.Mutex
	loaded  bool
	inputs  []original // smallest first
	warning sync.Once
}

type original struct {
	candidate
	rules problem.Rules
}

// editStreams returns the streams of edits, whose indices start at first. There are none
// unless something can tell which edits are valid, and which outputs are right.
func (s *session) editStreams(first int) (all []*stream) {
	if p := s.suite.Problem; !p.Validates() || p.Checker.Missing() {
		return nil
	}
	shared := new(originals)
	for i := range editStreams {
		start := editStart + editStep*(float64(i)/editStreams-1)
		all = append(all, &stream{edits: &editing{originals: shared}, index: first + i, start: start, step: editStep})
	}
	return all
}

// loadOriginals returns the smallest visible tests, and an input of some generators. It leaves out
// what is faulty, which the other streams report.
func (s *session) loadOriginals(ctx context.Context, o *originals) []original {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.loaded {
		return o.inputs
	}
	var inputs []original
	add := func(src source, tc testcase.Case, err error) {
		if err != nil || tc.Input.Size() > maxEditedSize {
			return
		}
		if tc, reason, err := s.suite.ValidateTyped(ctx, tc, src.group); reason == "" && err == nil {
			if text, err := tc.Input.ReadAll(ctx); err == nil {
				inputs = append(inputs, original{candidate{text: text, source: src}, tc.Rules})
			}
		}
	}
	tests := slices.DeleteFunc(suite.StoredUpTo(s.tests, maxEditedSize), func(t problem.Test) bool { return s.hidden(testSource(&t)) })
	for i := range min(len(tests), maxEditedTests) {
		tc, err := s.suite.Input(ctx, tests[i])
		add(testSource(&tests[i]), tc, err)
	}
	stored := len(inputs)
	for i := range s.suite.Problem.Generators {
		g := &s.suite.Problem.Generators[i]
		src := s.generatorSource(g, 0)
		if s.hidden(src) || len(inputs) == stored+maxEditedGenerators {
			continue
		}
		if size, err := s.measure(ctx, g); err == nil && size <= maxEditedSize {
			input, err := s.generate(ctx, src)
			add(src, testcase.Case{Input: input}, err)
		}
	}
	slices.SortStableFunc(inputs, func(a, b original) int { return len(a.text) - len(b.text) })
	o.inputs, o.loaded = inputs, ctx.Err() == nil
	return inputs
}

// nextEdit returns a stream's next edit. ok is false if that is not valid.
func (s *session) nextEdit(ctx context.Context, st *stream) (_ source, _ testcase.Case, ok bool) {
	e := st.edits
	inputs := s.loadOriginals(ctx, e.originals)
	if len(inputs) == 0 || ctx.Err() != nil {
		return source{}, testcase.Case{}, false
	}
	if e.editor == nil {
		texts := make([][]byte, len(inputs))
		for i, in := range inputs {
			texts[i] = in.text
		}
		e.editor = shrink.NewEditor(texts, uint64(kit.NewRand(strconv.Itoa(s.Seed), strconv.Itoa(st.index)).Int(0, math.MaxInt32)))
	}
	var tc testcase.Case
	var used atomic.Bool
	quick := s.warmly(ctx, &used)
	i, text := e.editor.Next(func(i int, text []byte) bool {
		tc = testcase.Case{Input: testcase.Bytes(text), Rules: inputs[i].rules}
		return s.isValid(quick, inputs[i].source, tc)
	})
	from := inputs[i].source
	return source{given: &Given{Name: "an edit of " + from.String()}, group: from.group, edited: true, warm: used.Load()}, tc, text != nil
}

// tryEdit returns the attempt on a stream's next edit, or nil if that is of no use.
func (x *searcher) tryEdit(ctx context.Context, st *stream) (f *attempt) {
	src, tc, ok := x.nextEdit(ctx, st)
	x.mu.Lock()
	st.busy = false
	x.trialEnded.Broadcast() // another job may make the next edit
	x.mu.Unlock()
	if ok {
		f = x.judgeEdit(ctx, st, src, tc, x.wait(tc.Input.Size()))
	}
	x.mu.Lock()
	defer x.mu.Unlock()
	if st.edits.useless++; f != nil {
		st.edits.useless = 0
	}
	st.done = st.done || st.edits.useless >= maxUselessEdits
	return f
}

// judgeEdit is screen for an edit. If one of the problem's programs fails on it, the
// validator has probably let an illegal input pass, so it warns and returns nil.
func (s *session) judgeEdit(ctx context.Context, st *stream, src source, tc testcase.Case, wait time.Duration) *attempt {
	f := s.screen(ctx, src, tc, wait)
	if f == nil {
		return nil
	}
	why := f.Message
	if f.lack == bruteCrashed {
		why = f.tc.NoAnswer
	} else if f.Verdict != result.JE {
		return f
	}
	if ctx.Err() == nil {
		st.edits.warning.Do(func() {
			path, _ := s.suite.Path(ctx, tc.Input)
			s.Warn(fmt.Sprintf("the search skipped %s that the %s accepts, %s, because %s", src, s.validatorName(), display.ShellQuote(path), why))
		})
	}
	return nil
}

// noteEdit says that f, which may be nil, failed on an input that no person or generator made.
func (s *session) noteEdit(f *attempt) {
	if f != nil && f.source.edited {
		s.note("This failure was found on %s. The %s accepted the edit; if the statement forbids the input, the %[2]s needs another rule.", f.source, s.validatorName())
	}
}

// validatorName is what has the last word on whether an input is valid.
func (s *session) validatorName() string {
	if len(s.suite.Problem.Validators) == 0 {
		return "spec"
	}
	return "validator"
}
