package program

import (
	"bytes"
	"io"
	"strings"
)

// Compilers and runtimes quote the line at which a program fails. This file keeps the lines of
// a hidden driver out of both. It cannot stop a program that reads the driver and prints it.

func (s *snapshot) hidesDriver() bool { return s.driver != nil && s.spec.Drivers.Hidden }

// withoutDriver returns a compiler's output without what it says about a hidden driver.
func (s *snapshot) withoutDriver(output string) string {
	if !s.hidesDriver() {
		return output
	}
	lines := strings.SplitAfter(output, "\n")
	about, secret := s.aboutDriver(lines), s.driverLines()
	var kept strings.Builder
	for i, line := range lines {
		_, quoted, _ := strings.Cut(line, "|") // after the line's number
		if !about[i] && !secret[strings.TrimSpace(line)] && !secret[strings.TrimSpace(quoted)] {
			kept.WriteString(line)
		}
	}
	if s.failedInDriver(output) {
		kept.WriteString("(the driver is hidden, and so are the compiler's messages about it)\n")
	}
	return kept.String()
}

// driverLines returns the lines that only the driver has, without their indentation.
func (s *snapshot) driverLines() map[string]bool {
	only := map[string]bool{}
	for _, f := range s.files {
		for line := range strings.Lines(string(f.data)) {
			line = strings.TrimSpace(line)
			if so, seen := only[line]; so || !seen {
				only[line] = f.ofDriver && identifier().MatchString(line)
			}
		}
	}
	return only
}

// A lineFilter forwards a stream without some lines, and without the marks that underline them.
type lineFilter struct {
	next    io.Writer
	drop    map[string]bool
	pending []byte // an unfinished line
	dropped bool   // the last line was
}

func (w *lineFilter) Write(p []byte) (int, error) {
	const longestLine = 1 << 16
	w.pending = append(w.pending, p...)
	end := bytes.LastIndexByte(w.pending, '\n') + 1
	if len(w.pending)-end > longestLine {
		end = len(w.pending)
	}
	return len(p), w.forward(end)
}

// flush forwards a last line that has no end.
func (w *lineFilter) flush() error { return w.forward(len(w.pending)) }

// forward takes n bytes from pending.
func (w *lineFilter) forward(n int) error {
	var kept []byte
	for line := range bytes.Lines(w.pending[:n]) {
		text := bytes.TrimSpace(line)
		underline := w.dropped && len(text) > 0 && len(bytes.Trim(text, "^~")) == 0
		if w.dropped = w.drop[string(text)]; !w.dropped && !underline {
			kept = append(kept, line...)
		}
	}
	w.pending = append(w.pending[:0], w.pending[n:]...)
	_, err := w.next.Write(kept)
	return err
}
