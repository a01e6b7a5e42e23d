package spec

import (
	"bytes"
	"errors"
	"io"
	"slices"
)

// offset returns how many bytes of the input have been read.
func (r *reader) offset() int64 { return r.dropped + int64(r.at) }

// fill reads more input, and reports whether there was any.
func (r *reader) fill() bool {
	if r.eof || !r.mayGoOn() {
		return false
	}
	done := r.at
	if r.trying > 0 {
		done = int(r.trials[0].offset - r.dropped)
	}
	if done > 0 {
		r.buf = r.buf[:copy(r.buf, r.buf[done:])]
		r.at, r.dropped = r.at-done, r.dropped+int64(done)
	}
	if int64(len(r.buf)) >= r.limits.held {
		r.stop("one text or one branch has more than %d MiB; split it, or start each branch with a word of its own", maxHeld>>20)
		return false
	}
	// Small inputs, of which a search reads thousands, get a small buffer.
	r.buf = slices.Grow(r.buf, max(len(r.buf)/2, int(min(512+r.dropped, 1<<16))))
	n, err := io.ReadAtLeast(r.src, r.buf[len(r.buf):cap(r.buf)], 1)
	r.buf = r.buf[:len(r.buf)+n]
	if r.eof = errors.Is(err, io.EOF); !r.eof {
		r.err = err
	}
	return n > 0
}

// ahead returns the unread input: at least n bytes of it, if there are so many.
func (r *reader) ahead(n int) []byte {
	for len(r.buf)-r.at < n && r.fill() {
	}
	return r.buf[r.at:]
}

// take reads c if it is next.
func (r *reader) take(c byte) bool {
	if (r.at < len(r.buf) || r.fill()) && r.buf[r.at] == c {
		r.at++
		return true
	}
	return false
}

// startsWith reports whether text is next, and is followed by a space or a line end.
func (r *reader) startsWith(text string) bool {
	rest := r.ahead(len(text) + 1)
	return len(rest) >= len(text) && string(rest[:len(text)]) == text && endsValue(rest, len(text))
}

func endsValue(text []byte, i int) bool {
	return i == len(text) || text[i] == ' ' || text[i] == '\n' || text[i] == '\r'
}

// upTo returns the unread input before the line's end, or before a space if that ends it too.
func (r *reader) upTo(space bool) []byte {
	for seen := 0; ; {
		rest := r.buf[r.at:]
		// Short steps, so that the search for one end does not run far past the other.
		part := rest[seen:min(len(rest), seen+256)]
		end := bytes.IndexByte(part, '\n')
		if end >= 0 {
			part = part[:end]
		}
		if space {
			if i := bytes.IndexByte(part, ' '); i >= 0 {
				return rest[:seen+i]
			}
		}
		if seen += len(part); end >= 0 || seen == len(rest) && !r.fill() {
			return bytes.TrimSuffix(r.buf[r.at:r.at+seen], []byte("\r"))
		}
	}
}

// word returns the start of the next value, for a message.
func (r *reader) word() []byte {
	rest := r.ahead(100)
	n := 0
	for n < 100 && !endsValue(rest, n) {
		n++
	}
	return rest[:n]
}

// unexpected says that the input does not go on with what was wanted.
func (r *reader) unexpected(wanted string) error {
	if r.trying > 0 {
		return errNoMatch
	}
	rest := r.ahead(3)
	found := "the end of the input"
	switch {
	case len(rest) == 0:
	case rest[0] == '\r':
		return r.env.invalid(`the line has a carriage return; save the input with Unix line ends (\n, not \r\n)`)
	case r.offset() == 0 && bytes.HasPrefix(rest, []byte("\uFEFF")):
		return r.env.invalid("the input starts with a byte order mark; save it as UTF-8 without one")
	case rest[0] == '\n':
		found = "the end of the line"
	case rest[0] == ' ':
		found = "an extra space"
	default:
		found = quote(r.word())
	}
	return r.env.invalid("expected %s, but found %s", wanted, found)
}
