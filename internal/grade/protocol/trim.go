package protocol

import (
	"bufio"
	"io"

	"github.com/judge/judge/internal/base/spool"
	"github.com/judge/judge/internal/base/units"
)

// trimmed returns data without the blanks that end its lines, or the line breaks
// that end it, and a function that releases the copy.
func (t *Tool) trimmed(data *io.SectionReader) (*io.SectionReader, func(), error) {
	out := spool.New(512*units.KiB, t.Cache.Temp)
	err := trim(out, io.NewSectionReader(data, 0, data.Size()))
	return out.Reader(), func() { out.Close() }, err
}

func trim(to io.Writer, from io.Reader) error {
	in, out := bufio.NewReader(from), bufio.NewWriter(to)
	var held []byte // whitespace that stays only if a word follows
	lineStart := 0  // in held
	for {
		c, err := in.ReadByte()
		switch {
		case err == io.EOF:
			return out.Flush()
		case err != nil:
			return err
		case c == '\n':
			held = append(held[:lineStart], c)
			lineStart++
		case c == ' ' || c == '\t' || c == '\r':
			held = append(held, c)
		default:
			held = append(held, c)
			_, _ = out.Write(held) // Flush reports a failure
			held, lineStart = held[:0], 0
		}
	}
}
