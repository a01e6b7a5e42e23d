package grade

import (
	"bytes"
	"io"
	"unicode/utf8"

	"github.com/judge/judge/checker"
	"github.com/judge/judge/internal/base/display"
	"github.com/judge/judge/internal/base/spool"
	"github.com/judge/judge/internal/result"
)

const (
	headBytes    = result.ShortBytes // shown from the start of a stream
	contextBytes = 400               // shown on each side of a difference
	contextLines = 3                 // shown before the line of a difference
)

// read returns up to n bytes at an offset. A failed read only shortens an excerpt.
func read(r *io.SectionReader, offset, n int64) []byte {
	buf := make([]byte, max(0, min(n, r.Size()-offset)))
	got, _ := r.ReadAt(buf, offset)
	return buf[:got]
}

func head(r *io.SectionReader) result.Excerpt { return headUpTo(r, headBytes) }

func headUpTo(r *io.SectionReader, n int64) result.Excerpt {
	text := display.Head(read(r, 0, n+utf8.UTFMax), int(n))
	return result.Excerpt{Text: display.ValidUTF8(text), Size: r.Size(), After: r.Size() - int64(len(text))}
}

func tail(t *spool.Tail) result.Excerpt {
	text := t.Bytes()
	return result.Excerpt{Text: display.ValidUTF8(text), Size: t.Size(), Before: t.Size() - int64(len(text))}
}

// around returns all of a short stream, or else the lines around a position. It marks the
// character there.
func around(r *io.SectionReader, at checker.Position) result.Excerpt {
	if e := head(r); e.Short() {
		lead := display.Head(read(r, 0, r.Size()), int(at.Offset))
		e.Mark = &result.Mark{Index: len(display.ValidUTF8(lead)), Line: at.Line}
		return e
	}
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
	lead := display.ValidUTF8(before)
	return result.Excerpt{
		Text:   lead + display.ValidUTF8(after),
		Size:   r.Size(),
		Before: mark - int64(len(before)),
		After:  r.Size() - mark - int64(len(after)),
		Mark:   &result.Mark{Index: len(lead), Line: at.Line, MidLine: midLine},
	}
}
