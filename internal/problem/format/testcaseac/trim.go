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
