package testcaseac

import (
	"bufio"
	"io"

	"github.com/judge/judge/internal/problem"
)

// trimFilter does what the site does before it calls a checker: it drops the blanks
// at the end of each line, and the line breaks at the end of the text.
var trimFilter = &problem.Filter{Name: "trimmed", Effect: "without trailing blanks or a final line break", Copy: trim}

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
