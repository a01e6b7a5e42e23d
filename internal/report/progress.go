package report

import (
	"fmt"
	"io"
	"strings"
	"sync"
	"time"

	"github.com/judge/judge/internal/base/display"
	"github.com/judge/judge/internal/grade"
)

const (
	frameEvery = 80 * time.Millisecond // work that ends sooner shows nothing
	logEvery   = 10 * time.Second
	barColumns = 24
	eraseRest  = "\x1b[K"
)

var spinner = []rune("⠋⠙⠹⠸⠼⠴⠦⠧⠇⠏")

// A Progress says what the judge is doing. On a terminal it redraws one line,
// which it erases at the end; elsewhere it prints a plain line every ten seconds.
// It is safe for concurrent use, and an update costs no output.
type Progress struct {
	w       io.Writer
	palette display.Palette
	columns func() int

	mu          sync.Mutex
	timer       *time.Timer // nil once stopped
	text        string
	done, total int
	failed      int
	frame       int
	drawn       bool
}

// StartProgress starts to show progress on w. columns gives the terminal's
// present width, and is nil if w is no terminal.
func StartProgress(w io.Writer, palette display.Palette, columns func() int) *Progress {
	p := &Progress{w: w, palette: palette, columns: columns}
	p.mu.Lock()
	defer p.mu.Unlock()
	p.timer = time.AfterFunc(p.period(), p.tick)
	return p
}

// Doing names a step that has no measure, such as "building sol.cpp".
func (p *Progress) Doing(text string) { p.Count(0, 0, 0, text) }

// Count says that done of total items are finished, of which some failed, and
// names the work in hand.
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

// Println prints a line that stays, above the progress. The caller escapes it.
func (p *Progress) Println(line string) { p.Aside(func() { fmt.Fprintln(p.w, line) }) }

// Aside keeps the progress out of the way while write prints whole lines.
func (p *Progress) Aside(write func()) {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.erase()
	write()
}

// Stop erases the progress for good. It may be called more than once.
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
		fmt.Fprint(p.w, "\r"+eraseRest)
		p.drawn = false
	}
}

func (p *Progress) period() time.Duration {
	if p.columns == nil {
		return logEvery
	}
	return frameEvery
}

func (p *Progress) tick() {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.timer == nil {
		return
	}
	p.timer.Reset(p.period())
	switch {
	case p.text == "" && p.total == 0:
	case p.columns == nil:
		fmt.Fprintln(p.w, p.words())
	default:
		// A line that wraps cannot be erased, so leave room for an echoed ^C.
		// Writing over the last frame, in one write, keeps it from flickering.
		fmt.Fprint(p.w, "\r"+p.line(p.columns()-3)+eraseRest)
		p.frame++
		p.drawn = true
	}
}

func (p *Progress) words() string {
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
	return display.Cut(line+p.words(), columns)
}
