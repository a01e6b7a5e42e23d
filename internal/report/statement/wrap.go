package statement

import (
	"strings"
	"unicode/utf8"

	"github.com/judge/judge/internal/base/display"
)

// A span is a stretch of text in one style. It is not yet escaped, and a line
// feed in it is a forced break.
type span struct {
	text string
	bold bool
	dim  bool
	code bool // its spaces are kept, and are no places to wrap at
}

func embolden(spans []span) []span {
	for i := range spans {
		spans[i].bold = true
	}
	return spans
}

// A filler sets words into lines. It colours each piece by itself, so that no
// colour runs over the end of a line into a margin.
type filler struct {
	palette display.Palette
	columns int
	lines   []string
	line    strings.Builder
	width   int    // of line
	word    []span // escaped, and waiting for the word's end
}

// wrap is the way to the terminal for all text but blocks of code.
func (r renderer) wrap(spans []span, columns int) []string {
	f := filler{palette: r.palette, columns: columns}
	for _, s := range spans {
		stops := " \t\n"
		if s.code {
			stops = "\n"
		}
		// Text pasted from the web is full of no-break spaces.
		for rest := strings.ReplaceAll(s.text, "\u00a0", " "); rest != ""; {
			end := strings.IndexAny(rest, stops)
			if end < 0 {
				end = len(rest)
			}
			if s.text = display.Escape(rest[:end]); s.text != "" {
				f.word = append(f.word, s)
			}
			if end == len(rest) {
				break
			}
			f.endWord()
			if rest[end] == '\n' {
				f.endLine()
			}
			rest = rest[end+1:]
		}
	}
	f.endWord()
	if f.line.Len() > 0 {
		f.endLine()
	}
	return f.lines
}

func (f *filler) endLine() {
	f.lines = append(f.lines, f.line.String())
	f.line.Reset()
	f.width = 0
}

func (f *filler) endWord() {
	if len(f.word) == 0 {
		return
	}
	width := 0
	for _, s := range f.word {
		width += display.Width(s.text)
	}
	if f.width > 0 && f.width+1+width > f.columns {
		f.endLine()
	} else if f.width > 0 {
		f.put(span{}, " ")
	}
	for _, s := range f.word {
		if width <= f.columns {
			f.put(s, s.text)
		} else {
			f.putBroken(s)
		}
	}
	f.word = f.word[:0]
}

// putBroken sets part of a word that is longer than a line.
func (f *filler) putBroken(s span) {
	start, width := 0, f.width
	for i := 0; i < len(s.text); {
		end := characterEnd(s.text, i)
		w := display.Width(s.text[i:end])
		if width > 0 && width+w > f.columns {
			f.put(s, s.text[start:i])
			f.endLine()
			start, width = i, 0
		}
		width, i = width+w, end
	}
	f.put(s, s.text[start:])
}

// characterEnd returns the end of the character at i, with the accents or jamo
// that join it, which are those that take less room together than apart.
func characterEnd(s string, i int) int {
	const longest = 32 // bytes; keeps a pile of accents from taking quadratic time
	_, size := utf8.DecodeRuneInString(s[i:])
	end := i + size
	for end < len(s) && end-i < longest && s[end] >= utf8.RuneSelf {
		_, size = utf8.DecodeRuneInString(s[end:])
		alone := display.Width(s[end : end+size])
		if alone > 0 && display.Width(s[i:end+size]) >= display.Width(s[i:end])+alone {
			break
		}
		end += size
	}
	return end
}

func (f *filler) put(style span, text string) {
	f.width += display.Width(text)
	switch {
	case style.dim:
		text = f.palette.Dim(text)
	case style.code:
		text = f.palette.Warn(text)
	case style.bold:
		text = f.palette.Bold(text)
	}
	f.line.WriteString(text)
}
