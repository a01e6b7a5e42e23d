package statement

import (
	"strings"
	"unicode/utf8"

	"github.com/judge/judge/internal/base/display"
)

// A span is a piece of text in one style. It is not yet escaped, and a line
// feed in it is a forced break.
type span struct {
	text string
	bold bool
	dim  bool
	code bool // its spaces are kept, and lines do not break at them

	picture string // the destination of the image that the text stands for
}

func setBold(spans []span) []span {
	for i := range spans {
		spans[i].bold = true
	}
	return spans
}

// A wrapper fills lines with words. It colours each piece separately, so that no
// colour runs past the end of a line into the next margin.
type wrapper struct {
	palette display.Palette
	columns int
	lines   []string
	line    strings.Builder
	width   int    // of line
	word    []span // escaped, and waiting for the word's end
}

// wrap escapes spans and breaks them into lines. All text except code blocks
// goes through it.
func (r renderer) wrap(spans []span, columns int) []string {
	w := wrapper{palette: r.palette, columns: columns}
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
				w.word = append(w.word, s)
			}
			if end == len(rest) {
				break
			}
			w.endWord()
			if rest[end] == '\n' {
				w.endLine()
			}
			rest = rest[end+1:]
		}
	}
	w.endWord()
	if w.line.Len() > 0 {
		w.endLine()
	}
	return w.lines
}

func (w *wrapper) endLine() {
	w.lines = append(w.lines, w.line.String())
	w.line.Reset()
	w.width = 0
}

func (w *wrapper) endWord() {
	if len(w.word) == 0 {
		return
	}
	width := 0
	for _, s := range w.word {
		width += display.Width(s.text)
	}
	if w.width > 0 && w.width+1+width > w.columns {
		w.endLine()
	} else if w.width > 0 {
		w.put(span{}, " ")
	}
	for _, s := range w.word {
		if width <= w.columns {
			w.put(s, s.text)
		} else {
			w.putBroken(s)
		}
	}
	w.word = w.word[:0]
}

// putBroken adds part of a word that is longer than a line.
func (w *wrapper) putBroken(s span) {
	start, width := 0, w.width
	for i := 0; i < len(s.text); {
		end := characterEnd(s.text, i)
		charWidth := display.Width(s.text[i:end])
		if width > 0 && width+charWidth > w.columns {
			w.put(s, s.text[start:i])
			w.endLine()
			start, width = i, 0
		}
		width, i = width+charWidth, end
	}
	w.put(s, s.text[start:])
}

// characterEnd returns the end of the character at i, with the accents or jamo
// that combine with it. Runes combine if they are narrower together than apart.
func characterEnd(s string, i int) int {
	const maxLength = 32 // bytes; keeps a long run of accents from taking quadratic time
	_, size := utf8.DecodeRuneInString(s[i:])
	end := i + size
	for end < len(s) && end-i < maxLength && s[end] >= utf8.RuneSelf {
		_, size = utf8.DecodeRuneInString(s[end:])
		alone := display.Width(s[end : end+size])
		if alone > 0 && display.Width(s[i:end+size]) >= display.Width(s[i:end])+alone {
			break
		}
		end += size
	}
	return end
}

func (w *wrapper) put(style span, text string) {
	w.width += display.Width(text)
	switch {
	case style.dim:
		text = w.palette.Dim(text)
	case style.code:
		text = w.palette.Warn(text)
	case style.bold:
		text = w.palette.Bold(text)
	}
	w.line.WriteString(text)
}
