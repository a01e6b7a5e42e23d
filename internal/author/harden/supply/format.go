package supply

import (
	"bytes"
	"context"
	"slices"

	"github.com/judge/judge/internal/grade/testcase"
	"github.com/judge/judge/internal/spec"
	"github.com/judge/judge/internal/spec/generate"
	"github.com/judge/judge/internal/spec/guess"
)

const (
	// So many of the generators' inputs are examples.
	generatedExamples = 12
	// A few examples keep many rules by chance. So many of their valid edits show which those are.
	editedExamples = 60
	// A validator is strict if it refuses a third of so many draws, or one of so many of the largest.
	strictnessDraws, strictnessMaxDraws = 12, 2
)

// A format is a spec for the inputs of the most general group.
type format struct {
	spec     *spec.Spec // nil if there is none, and none could be guessed
	guessed  bool
	strict   bool     // the validator has rules that the spec lacks
	examples [][]byte // small inputs that are valid in that group
}

func (f format) name() string {
	if f.guessed {
		return "a guessed spec and the validator"
	}
	return "the spec"
}

func (s *Supply) specOf(f format, g group) *spec.Spec {
	if f.guessed {
		return f.spec
	}
	return s.suite.Problem.SpecOf(g.Name)
}

// format returns the problem's spec, or else a guess with the ranges that the validator has.
func (s *Supply) format(ctx context.Context) (format, error) {
	return s.known.Get(ctx, func(ctx context.Context) (f format, err error) {
		p := s.suite.Problem
		if f.spec = p.SpecOf(s.groups[0].Name); !s.validates || len(p.Validators) == 0 {
			return f, nil
		}
		examples, err := s.examples(ctx)
		if err != nil {
			return f, err
		}
		for _, e := range examples {
			f.examples = append(f.examples, e.text)
		}
		if f.spec == nil && len(examples) > 0 {
			f.guessed = true
			if f.spec, err = s.guess(ctx, examples, f.examples); err != nil {
				return f, err
			}
		}
		f.strict = f.spec != nil && (3*s.refusedDraws(ctx, f.spec, strictnessDraws, generate.Small, generate.Medium) >= strictnessDraws ||
			f.guessed && s.refusedDraws(ctx, f.spec, strictnessMaxDraws, generate.Max) > 0)
		return f, ctx.Err()
	})
}

// guess returns the spec of some examples, whose texts are given too, or nil if there is none.
func (s *Supply) guess(ctx context.Context, examples []original, texts [][]byte) (*spec.Spec, error) {
	edits, err := collect(ctx, s.edited(examples, generate.Small), editedExamples)
	if err != nil {
		return nil, err
	}
	more := slices.Clone(texts)
	for _, e := range edits {
		more = append(more, e.text)
	}
	refusal := func(text []byte) string { return s.generalRefusal(ctx, text) }
	rules, err := guess.Widen(ctx, more, refusal)
	if err != nil { // a lax validator lets edits break the format
		rules, _ = guess.Widen(ctx, texts, refusal)
	}
	return rules, ctx.Err()
}

// generalRefusal returns why a text is not valid in the most general group, or "".
func (s *Supply) generalRefusal(ctx context.Context, text []byte) string {
	g := s.groups[0]
	return s.refusal(ctx, testcase.Case{Input: testcase.Bytes(text), Rules: g.rules}, g.Name)
}

// refusedDraws returns how many of n draws, of the sizes in turn, the validator refuses.
func (s *Supply) refusedDraws(ctx context.Context, rules *spec.Spec, n int, sizes ...generate.Size) (refused int) {
	for k := range n {
		var text bytes.Buffer
		if _, err := generate.Input(ctx, rules, s.rand(k, "strictness"), sizes[k%len(sizes)], &text); err != nil || s.generalRefusal(ctx, text.Bytes()) != "" {
			refused++
		}
	}
	return refused
}

// examples returns inputs that are valid in the most general group, smallest first. None is hidden unless that is.
func (s *Supply) examples(ctx context.Context) ([]original, error) {
	examples := slices.Clone(s.originals)
	for _, size := range []generate.Size{generate.Small, generate.Medium} {
		generated, err := s.generated(ctx, size)
		if err != nil {
			return nil, err
		}
		more, err := collect(ctx, generated, generatedExamples)
		if examples = append(examples, more...); err != nil {
			return nil, err
		}
		examples = slices.DeleteFunc(examples, func(e original) bool {
			return s.suite.Problem.Group(e.from.group).Hidden && !s.groups[0].Hidden || s.generalRefusal(ctx, e.text) != ""
		})
		if len(examples) > 0 {
			break
		}
	}
	for i := range examples {
		examples[i].from = provenance{group: s.groups[0].Name}
	}
	slices.SortStableFunc(examples, func(a, b original) int { return len(a.text) - len(b.text) })
	return examples, ctx.Err()
}

// collect returns those of the first n inputs of a source that there are.
func collect(ctx context.Context, from source, n int) (found []original, _ error) {
	for k := range n {
		in, ok, err := from(ctx, k)
		if ok {
			var text []byte
			text, err = in.Case.Input.ReadAll(ctx)
			found = append(found, original{text, in.Origin, provenance{group: in.Group}})
		}
		if err != nil {
			return nil, err
		}
	}
	return found, nil
}
