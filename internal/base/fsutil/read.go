package fsutil

import (
	"errors"
	"fmt"
	"io"
	"io/fs"

	"github.com/judge/judge/internal/base/units"
)

// ReadFile reads an ordinary file of at most limit bytes. It refuses a pipe, which would
// block. The error does not name the file.
func ReadFile(fsys fs.FS, name string, limit int64) ([]byte, error) {
	switch info, err := fs.Stat(fsys, name); {
	case err != nil:
		return nil, Cause(err)
	case !info.Mode().IsRegular():
		return nil, errors.New("it is not an ordinary file")
	case info.Size() > limit:
		return nil, tooLarge(limit)
	}
	data, err := fs.ReadFile(fsys, name)
	return data, Cause(err)
}

// Limit returns a reader that fails once r has given more than limit bytes.
func Limit(r io.Reader, limit int64) io.Reader {
	return &limited{io.LimitedReader{R: r, N: limit + 1}, limit}
}

type limited struct {
	rest  io.LimitedReader
	limit int64
}

func (l *limited) Read(p []byte) (int, error) {
	n, err := l.rest.Read(p)
	if l.rest.N == 0 {
		err = tooLarge(l.limit)
	}
	return n, err
}

// ErrTooLarge is the error of input that is over its limit.
var ErrTooLarge = errors.New("it is over the limit")

func tooLarge(limit int64) error { return fmt.Errorf("%w of %s", ErrTooLarge, units.Size(limit)) }
