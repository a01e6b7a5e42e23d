package result

import (
	"fmt"
	"io"

	"github.com/judge/judge/internal/base/units"
)

// The limits of a result file. A problem has at most 100,000 generated tests.
const (
	maxSubmissions    = 1_000_000
	maxSubmissionSize = 128 * units.MiB
	maxListItems      = 250_000
)

// A limitedJSON passes JSON on until it is over a limit. The decoder cannot check that: it
// reads and stores a whole value before it returns, and "{}," becomes a hundred bytes.
type limitedJSON struct {
	r                             io.Reader
	size                          int64 // since the last submission
	commas                        []int // of each open list or object
	inString, escaped, afterSpace bool
	err                           error // the decoder reads on after some errors
}

// nextSubmission says that one has been decoded. Their list has a limit of its own.
func (l *limitedJSON) nextSubmission() {
	if l.size = 0; len(l.commas) > 1 {
		l.commas[1] = 0
	}
}

func (l *limitedJSON) Read(p []byte) (int, error) {
	if l.err != nil {
		return 0, l.err
	}
	n, err := l.r.Read(p[:min(len(p), 64<<10)]) // to stay just ahead of the decoder
	if p, l.err = l.scan(p[:n]); l.err != nil {
		return 0, l.err
	}
	return len(p), err
}

// scan checks the next piece of text, and shortens each run of space in it to one: the
// decoder takes quadratic time over a long run.
func (l *limitedJSON) scan(text []byte) ([]byte, error) {
	if l.size += int64(len(text)); l.size > maxSubmissionSize {
		return nil, fmt.Errorf("one result in it is over the limit of %s; check that judge wrote it", units.Size(maxSubmissionSize))
	}
	kept := text[:0]
	for _, c := range text {
		space := false
		switch last := len(l.commas) - 1; {
		case l.inString:
			l.inString, l.escaped = l.escaped || c != '"', !l.escaped && c == '\\'
		case c == ' ', c == '\n', c == '\r', c == '\t':
			if space = true; l.afterSpace {
				continue
			}
		case c == '"':
			l.inString = true
		case c == '[', c == '{':
			l.commas = append(l.commas, 0)
		case last < 0:
		case c == ']', c == '}':
			l.commas = l.commas[:last]
		case c == ',':
			if l.commas[last]++; l.commas[last] >= maxListItems {
				return nil, fmt.Errorf("a list in it is over the limit of %d tests or other items; check that judge wrote it", maxListItems)
			}
		}
		kept, l.afterSpace = append(kept, c), space
	}
	return kept, nil
}
