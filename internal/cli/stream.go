package cli

import (
	"errors"
	"io/fs"
	"os"
	"strconv"
	"sync"
	"sync/atomic"
	"syscall"

	"golang.org/x/term"

	"github.com/judge/judge/internal/base/display"
	"github.com/judge/judge/internal/report"
)

var colorModes = []string{"auto", "always", "never"}

// A stream is stdout or stderr. It keeps its first write error for the exit
// code, so commands print without checking.
type stream struct {
	file  *os.File
	color *string // the value of --color
	err   atomic.Pointer[error]

	escaping sync.Mutex
	escaper  *report.CommandEscaper // set on GitHub Actions
}

func (s *stream) Write(p []byte) (int, error) {
	text := p
	if s.escaper != nil {
		s.escaping.Lock()
		defer s.escaping.Unlock()
		text = s.escaper.Escape(p)
	}
	if s.err.Load() == nil {
		if _, err := s.file.Write(text); err != nil {
			s.err.CompareAndSwap(nil, &err)
		}
	}
	return len(p), nil
}

// Err returns the first write error. A reader that has seen enough, like head, causes none.
func (s *stream) Err() error {
	if err := s.err.Load(); err != nil && !errors.Is(*err, syscall.EPIPE) {
		return *err
	}
	return nil
}

func (s *stream) Stat() (fs.FileInfo, error) { return s.file.Stat() }

// terminal reports whether the stream is a terminal that can colour and erase.
func (s *stream) terminal() bool {
	return term.IsTerminal(int(s.file.Fd())) && os.Getenv("TERM") != "dumb"
}

func (s *stream) palette() display.Palette {
	if *s.color == "auto" {
		return display.NewPalette(s.terminal() && os.Getenv("NO_COLOR") == "")
	}
	return display.NewPalette(*s.color == "always")
}

// columns returns the terminal's width, else $COLUMNS, else 80.
func (s *stream) columns() int {
	if width, _, err := term.GetSize(int(s.file.Fd())); err == nil && width > 0 {
		return width
	}
	if width, err := strconv.Atoi(os.Getenv("COLUMNS")); err == nil && width > 0 {
		return width
	}
	return 80
}

// text returns the writer of reports for people on this stream.
func (s *stream) text() report.Terminal {
	return report.Terminal{W: s, Palette: s.palette(), Columns: s.columns()}
}
