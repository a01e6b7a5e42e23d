package supply

import (
	"bytes"
	"cmp"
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
	// So many small draws, and so many walks, are examples for a second guess.
	drawnExamples, walkedExamples = 16, 6
)

// strictnessDraws are how many draws of each size show whether a validator is strict.
var strictnessDraws = map[generate.Size]int{generate.Small: 9, generate.Medium: 6, generate.Max: 2}

// A format is a spec for the inputs of the most general group.
type format struct {
	spec     *spec.Spec // nil if there is none, and none could be guessed
	guessed  bool
	strict   map[generate.Size]bool // the validator refuses many draws of a size
	examples [][]byte               // small inputs that are valid in that group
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
		if f.spec = s.suite.Problem.SpecOf(s.groups[0].Name); !s.validator {
			return f, nil
		}
		examples, err := s.examples(ctx)
		if err != nil {
			return f, err
		}
		f.examples = textsOf(examples)
		if f.spec == nil && len(examples) > 0 {
			if f, err = s.guess(ctx, examples); err != nil {
				return f, err
			}
		}
		if f.spec != nil {
			f.strict = map[generate.Size]bool{}
			for size := range strictnessDraws {
				f.strict[size] = s.isStrict(ctx, f.spec, size)
			}
		}
		return f, ctx.Err()
	})
}

// guess returns the format of some examples. If they share none, as when a validator lets
// lines break anywhere, it is that of the largest.
func (s *Supply) guess(ctx context.Context, examples []original) (f format, err error) {
	f = format{guessed: true, examples: textsOf(examples)}
	if text, err := guess.Spec(ctx, f.examples); err != nil || !understood(text) {
		examples = examples[len(examples)-1:]
		f.examples = textsOf(examples)
	}
	f.spec, err = s.widened(ctx, f, examples)
	return f, err
}

func understood(guessed string) bool {
	rules, err := spec.Parse("the guessed spec", []byte(guessed))
	return err == nil && !guess.HasUntaggedBranches(rules.Body)
}

// widened returns the spec of some examples with the validator's ranges, or nil if there is none.
func (s *Supply) widened(ctx context.Context, f format, examples []original) (*spec.Spec, error) {
	widen := func(more []original) *spec.Spec {
		rules, _ := guess.Widen(ctx, slices.Concat(f.examples, textsOf(more)), func(text []byte) string { return s.generalRefusal(ctx, text) })
		return rules
	}
	edits, err := collect(ctx, s.edited(examples, generate.Small), editedExamples)
	if err != nil {
		return nil, err
	}
	if f.spec = widen(edits); f.spec == nil || guess.HasUntaggedBranches(f.spec.Body) { // a lax validator lets edits break the format
		edits, f.spec = nil, widen(nil)
	}
	if f.spec == nil || !s.isStrict(ctx, f.spec, generate.Small) && !s.isStrict(ctx, f.spec, generate.Medium) {
		return f.spec, ctx.Err()
	}
	// The guess may have taken a constant for a count that is the same in all examples. New ones vary it.
	draws, drawErr := collect(ctx, s.drawn(f, s.groups[0], generate.Small), drawnExamples)
	walks, walkErr := collect(ctx, s.walked(f, generate.Small), walkedExamples)
	return cmp.Or(widen(slices.Concat(edits, draws, walks)), f.spec), cmp.Or(drawErr, walkErr, ctx.Err())
}

func textsOf(originals []original) (texts [][]byte) {
	for _, o := range originals {
		texts = append(texts, o.text)
	}
	return texts
}

// generalRefusal returns why a text is not valid in the most general group, or "".
func (s *Supply) generalRefusal(ctx context.Context, text []byte) string {
	g := s.groups[0]
	return s.refusal(ctx, testcase.Case{Input: testcase.Bytes(text), Rules: g.rules}, g.Name)
}

// isStrict reports whether the validator refuses a third of the draws of a size, or more.
func (s *Supply) isStrict(ctx context.Context, rules *spec.Spec, size generate.Size) bool {
	refused := 0
	for k := 0; k < strictnessDraws[size] && 3*refused < strictnessDraws[size]; k++ {
		var text bytes.Buffer
		if _, err := generate.Input(ctx, rules, s.rand(k, "strictness"), size, &text); err != nil || s.generalRefusal(ctx, text.Bytes()) != "" {
			refused++
		}
	}
	return 3*refused >= strictnessDraws[size]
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
