package shrink

import (
	"slices"

	"github.com/judge/judge/internal/spec/infer"
)

type (
	row   = infer.Row
	axis  = infer.Axis
	field = infer.Field
)

// A schema is an inferred format, with the strategies for cutting each of its axes.
type schema struct {
	*infer.Schema
	strategies map[axis][]*strategy // filled by analyze
}

// inferSchemas returns up to n schemas that match the document, likeliest first, and at least one.
func inferSchemas(d *infer.Document, n int) (out []*schema) {
	for _, sc := range infer.Schemas(d, n) {
		out = append(out, &schema{sc, map[axis][]*strategy{}})
	}
	return out
}

// A parsedInput is an input split by a schema. Edits return a new one.
type parsedInput struct {
	*infer.Input
	*schema
}

// parse returns nil if the document does not match the schema.
func (sc *schema) parse(d *infer.Document) *parsedInput {
	if in := sc.Parse(d); in != nil {
		return &parsedInput{in, sc}
	}
	return nil
}

// text is the inverse of parse. It is empty for nil.
func (in *parsedInput) text() string {
	if in == nil {
		return ""
	}
	return in.Text()
}

func (in *parsedInput) withCases(cases [][][]row) *parsedInput {
	return &parsedInput{in.WithCases(cases), in.schema}
}

func (in *parsedInput) withCase(i int, blocks [][]row) *parsedInput {
	cases := slices.Clone(in.Cases)
	cases[i] = blocks
	return in.withCases(cases)
}

// filter returns a new slice of the items for which keep is true.
func filter[T any](items []T, keep func(T) bool) []T {
	return slices.DeleteFunc(slices.Clone(items), func(item T) bool { return !keep(item) })
}
