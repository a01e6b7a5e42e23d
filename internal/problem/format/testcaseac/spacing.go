package testcaseac

import (
	"bufio"
	"cmp"
	"fmt"
	"io"

	"github.com/judge/judge/checker"
	"github.com/judge/judge/internal/problem"
)

// sameSpacing completes the site's comparison, which trims each line, joins the lines
// with spaces and requires equal text. The token comparison has checked the words,
// so this checks the whitespace between them. Its Name is part of cache keys.
var sameSpacing = &problem.ExtraComparison{Name: "same gaps", Compare: compareGaps}

// A gap counts the whitespace before a word. A line break counts as a space, and
// blanks at the end of a line do not count.
type gap struct{ spaces, others int64 }

// gapReader reads the gaps of a text in order.
type gapReader struct {
	text   *bufio.Reader
	at     checker.Position // of the word that follows the last gap
	size   int64            // read so far
	inWord bool
	err    error
}

func newGapReader(r *io.SectionReader) *gapReader {
	return &gapReader{text: bufio.NewReader(io.NewSectionReader(r, 0, r.Size())), at: checker.Position{Line: 1}}
}

// next returns the gap before the next word, or false if no word follows.
func (r *gapReader) next() (g gap, ok bool) {
	var breaks int64
	for {
		c, err := r.text.ReadByte()
		if err != nil {
			if err != io.EOF {
				r.err = err
			}
			return gap{}, false
		}
		r.at.Offset, r.size = r.size, r.size+1
		switch c {
		case '\n':
			breaks, r.at.Line = breaks+1, r.at.Line+1
			g = gap{spaces: breaks}
		case ' ':
			g.spaces++
		case '\t', '\v', '\f', '\r':
			g.others++
		default:
			if !r.inWord {
				r.inWord = true
				return g, true
			}
			continue
		}
		r.inWord = false
	}
}

// compareGaps finds where two texts with the same words are spaced differently.
func compareGaps(answer, output *io.SectionReader) (*checker.Difference, error) {
	a, o := newGapReader(answer), newGapReader(output)
	for {
		want, more := a.next()
		got, _ := o.next()
		if err := cmp.Or(a.err, o.err); err != nil || !more {
			return nil, err
		}
		if got != want {
			return &checker.Difference{
				Answer: a.at, Output: o.at,
				Message: fmt.Sprintf("line %d: the words are right, but the spaces or line breaks before one are not", o.at.Line),
			}, nil
		}
	}
}

// trimFilter does what the site does before it calls a checker: it drops the blanks
// at the end of each line, and the line breaks at the end of the text.
var trimFilter = &problem.Filter{Name: "trimmed", Effect: "without trailing blanks or a final line break", Copy: trim}

func trim(to io.Writer, from io.Reader) error {
	in, out := bufio.NewReader(from), bufio.NewWriter(to)
	var pending []byte // whitespace that is written only if a word follows
	lineStart := 0     // where the current line starts in pending
	for {
		c, err := in.ReadByte()
		switch {
		case err == io.EOF:
			return out.Flush()
		case err != nil:
			return err
		case c == '\n':
			pending = append(pending[:lineStart], c)
			lineStart++
		case c == ' ' || c == '\t' || c == '\r':
			pending = append(pending, c)
		default:
			pending = append(pending, c)
			_, _ = out.Write(pending) // Flush reports a failure
			pending, lineStart = pending[:0], 0
		}
	}
}
