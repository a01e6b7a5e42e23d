package report

import (
	"strings"

	"github.com/judge/judge/internal/base/display"
	"github.com/judge/judge/internal/result"
	"github.com/judge/judge/internal/stress"
)

// Smaller writes a smaller input that fails like a run's first failure.
func (t Terminal) Smaller(smaller *stress.Result) {
	c := *smaller.Case
	if c.Name = "a smaller input"; !smaller.Shrunk {
		c.Name += ", " + smaller.Source
	}
	var text strings.Builder
	block := Terminal{&text, t.Palette, t.Columns}
	if block.failure(&c); !smaller.Validated {
		block.guess(smaller)
		block.stressNotes(smaller)
	}
	t.println()
	t.println(strings.TrimRight(text.String(), "\n"))
}

// Explanation writes a diagnosis, or else why there is none, if that is given.
func (t Terminal) Explanation(d *result.Diagnosis, why string) {
	switch {
	case d != nil:
		t.println()
		t.diagnosis(d)
	case why != "":
		t.println()
		t.println(t.Palette.Dim("no line to name: " + display.Escape(firstLine(why))))
	}
}

// diagnoses writes that of each submission that has one.
func (t Terminal) diagnoses(b *result.Batch) {
	for i := range b.Submissions {
		if s := &b.Submissions[i]; s.Diagnosis != nil {
			t.println(display.Escape(s.Path))
			t.diagnosis(s.Diagnosis)
			t.println()
		}
	}
}

// diagnosis writes the cause, the place and the source line.
func (t Terminal) diagnosis(d *result.Diagnosis) {
	const indent = "        "
	rows := wrap(display.Escape(d.Message), max(t.Columns-len(indent), 40))
	t.println(" ", t.Palette.Bold(t.Palette.Bad("cause")), strings.Join(rows, "\n"+indent))
	if d.File != "" {
		t.println(" ", t.Palette.Bold("at   "), t.Palette.Bold(display.Escape(d.Place())))
	}
	if d.Source != "" {
		t.gutter(int64(d.Line)).line(int64(d.Line), escapeLine(firstLine(d.Source)))
	}
}
