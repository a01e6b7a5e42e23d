package report

import (
	"fmt"
	"io"
	"strings"
	"sync"
	"time"

	"github.com/judge/judge/internal/base/display"
	"github.com/judge/judge/internal/grade"
	"github.com/judge/judge/internal/result"
)

const (
	frameInterval  = 80 * time.Millisecond // work that ends sooner shows nothing
	logInterval    = 10 * time.Second
	barColumns     = 24
	eraseToLineEnd = "\x1b[K"
)

var spinner = []rune("⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏")

// A Progress says what the judge is doing. On a terminal it redraws one line,
// which it erases at the end; elsewhere it prints a plain line every ten seconds.
// It is safe for concurrent use, and an update writes nothing by itself.
type Progress struct {
	w        io.Writer
	palette  display.Palette
	columns  func() int
	interval time.Duration

	mu          sync.Mutex
	timer       *time.Timer // nil once stopped
	text        string
	done, total int
	failed      int
	frame       int
	drawn       bool
}

// StartProgress starts to show progress on w. columns gives the terminal's
// current width, and is nil if w is not a terminal.
func StartProgress(w io.Writer, palette display.Palette, columns func() int) *Progress {
	p := &Progress{w: w, palette: palette, columns: columns, interval: frameInterval}
	if columns == nil {
		p.interval = logInterval
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.timer = time.AfterFunc(p.interval, p.tick)
	return p
}

// Doing names a step that has no count, such as "building sol.cpp".
func (p *Progress) Doing(text string) { p.Count(0, 0, 0, text) }

// Count says that done of total items are finished, of which some failed, and
// names the current one.
func (p *Progress) Count(done, failed, total int, text string) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.done, p.failed, p.total, p.text = done, failed, total, text
}

// Grading returns the callback through which grade.Run reports on a program.
func (p *Progress) Grading(program string) func(grade.Progress) {
	failed := 0
	return func(g grade.Progress) {
		switch {
		case g.Tools:
			p.Doing("building the problem's own programs")
		case g.Building:
			p.Doing("building " + program)
		case g.Case == nil:
			p.Count(0, 0, g.Total, "")
		default:
			if g.Case.Verdict.Failed() {
				failed++
			}
			p.Count(g.Done, failed, g.Total, g.Case.Name)
		}
	}
}

// Batch returns the function to call for each graded submission. It shows how
// many of total are done, and the time left.
func (p *Progress) Batch(total int) func(*result.Submission) {
	p.Count(0, 0, total, "grading")
	// The rate is measured from the first result that was not cached, or a resumed run
	// would seem nearly over.
	done, failed, timed, since := 0, 0, 0, time.Now()
	return func(s *result.Submission) {
		if done++; s.Verdict != result.AC {
			failed++
		}
		if s.Cached && timed == 0 {
			since = time.Now()
			p.Count(done, failed, total, "grading")
			return
		}
		timed++
		left := time.Since(since) / time.Duration(timed) * time.Duration(total-done)
		p.Count(done, failed, total, "about "+max(left.Round(time.Second), time.Second).String()+" left")
	}
}

// Println prints a line that stays, above the progress. The caller escapes it.
func (p *Progress) Println(line string) { p.Aside(func() { fmt.Fprintln(p.w, line) }) }

// Aside erases the progress, and holds it back while write prints whole lines.
func (p *Progress) Aside(write func()) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.erase()
	write()
}

// Stop erases the progress permanently. It may be called more than once.
func (p *Progress) Stop() {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.timer != nil {
		p.timer.Stop()
		p.timer = nil
	}
	p.erase()
}

func (p *Progress) erase() {
	if p.drawn {
		fmt.Fprint(p.w, "\r"+eraseToLineEnd)
		p.drawn = false
	}
}

func (p *Progress) tick() {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.timer == nil {
		return
	}
	p.timer.Reset(p.interval)
	switch {
	case p.text == "" && p.total == 0:
	case p.columns == nil:
		fmt.Fprintln(p.w, p.status())
	default:
		// A line that wraps cannot be erased, so leave room for an echoed ^C.
		// Writing over the last frame, in one write, keeps it from flickering.
		fmt.Fprint(p.w, "\r"+p.line(p.columns()-3)+eraseToLineEnd)
		p.frame++
		p.drawn = true
	}
}

func (p *Progress) status() string {
	var parts []string
	if p.total > 0 {
		parts = append(parts, fmt.Sprintf("%*d/%d", len(fmt.Sprint(p.total)), p.done, p.total))
	}
	if p.failed > 0 {
		parts = append(parts, p.palette.Bad(fmt.Sprintf("%d failed", p.failed)))
	}
	if p.text != "" {
		parts = append(parts, p.palette.Dim(display.Escape(p.text)))
	}
	return strings.Join(parts, "  ")
}

func (p *Progress) line(columns int) string {
	line := string(spinner[p.frame%len(spinner)]) + " "
	if width := min(barColumns, columns-32); p.total > 0 && width >= 8 {
		paint := p.palette.Good
		if p.failed > 0 {
			paint = p.palette.Bad
		}
		full := width * min(p.done, p.total) / p.total
		line += paint(strings.Repeat("━", full)) + p.palette.Dim(strings.Repeat("─", width-full)) + " "
	}
	return display.Cut(line+p.status(), columns)
}
