package grade

import (
	"bytes"
	"fmt"
	"io"
	"unicode/utf8"

	"github.com/judge/judge/checker"
	"github.com/judge/judge/internal/base/display"
	"github.com/judge/judge/internal/base/spool"
	"github.com/judge/judge/internal/grade/interactive"
	"github.com/judge/judge/internal/result"
)

const (
	headBytes    = 1024 // shown from the start of a stream
	contextBytes = 400  // shown on each side of a difference
	contextLines = 3    // shown before the line of a difference
)

// read returns up to n bytes at an offset. A failed read only shortens an excerpt.
func read(r *io.SectionReader, offset, n int64) []byte {
	buf := make([]byte, max(0, min(n, r.Size()-offset)))
	got, _ := r.ReadAt(buf, offset)
	return buf[:got]
}

func head(r *io.SectionReader) result.Excerpt {
	text := display.Head(read(r, 0, headBytes+utf8.UTFMax), headBytes)
	return result.Excerpt{Text: validText(text), Size: r.Size(), After: r.Size() - int64(len(text))}
}

func tail(t *spool.Tail) result.Excerpt {
	text := t.Bytes()
	return result.Excerpt{Text: validText(text), Size: t.Size(), Before: t.Size() - int64(len(text))}
}

// around returns the lines around a position, and marks the character there.
func around(r *io.SectionReader, at checker.Position) result.Excerpt {
	const reach = contextBytes + 2*utf8.UTFMax
	offset := max(0, at.Offset-reach)
	window := read(r, offset, 2*reach)
	split := len(display.Head(window, int(at.Offset-offset)))
	before, after := display.Tail(window[:split], contextBytes), display.Head(window[split:], contextBytes)
	mark := offset + int64(split)

	// Start with a whole line, unless the marked one is too long for that.
	midLine := int64(len(before)) < mark
	for midLine || bytes.Count(before, []byte("\n")) > contextLines {
		_, rest, found := bytes.Cut(before, []byte("\n"))
		if !found {
			break
		}
		before, midLine = rest, false
	}
	lead := validText(before)
	return result.Excerpt{
		Text:   lead + validText(after),
		Size:   r.Size(),
		Before: mark - int64(len(before)),
		After:  r.Size() - mark - int64(len(after)),
		Mark:   &result.Mark{Index: len(lead), Line: at.Line, MidLine: midLine},
	}
}

// validText writes the bytes that are not UTF-8 like \xff, as JSON cannot carry them.
func validText(b []byte) string {
	if utf8.Valid(b) {
		return string(b)
	}
	var text []byte
	for len(b) > 0 {
		r, n := utf8.DecodeRune(b)
		if r == utf8.RuneError && n == 1 {
			text = fmt.Appendf(text, `\x%02x`, b[0])
		} else {
			text = append(text, b[:n]...)
		}
		b = b[n:]
	}
	return string(text)
}

func dialogueOf(t *interactive.Transcript) *result.Dialogue {
	if t == nil {
		return nil
	}
	d := &result.Dialogue{Lines: []result.DialogueLine{}, Total: t.Total}
	for _, l := range t.Lines {
		d.Lines = append(d.Lines, result.DialogueLine{Line: l.Number, From: string(l.From), Text: validText(l.Text), Cut: l.Cut, Unended: !l.Ended})
	}
	return d
}
