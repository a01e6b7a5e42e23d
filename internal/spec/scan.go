package spec

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/judge/judge/internal/base/display"
)

// A scanner is a position in the text of a spec. A copy of it looks ahead.
type scanner struct {
	text string
	at   int
	pos  Pos
}

// A syntaxError unwinds the parser, up to catch.
type syntaxError struct{ error }

func catch(parse func()) (err error) {
	defer func() {
		switch r := recover().(type) {
		case nil:
		case syntaxError:
			err = r.error
		default:
			panic(r)
		}
	}()
	parse()
	return nil
}

func (s *scanner) fail(format string, args ...any) { s.failAt(s.pos, format, args...) }

func (*scanner) failAt(pos Pos, format string, args ...any) {
	panic(syntaxError{fmt.Errorf("%v: %s", pos, display.Escape(fmt.Sprintf(format, args...)))})
}

// peek returns the next byte, or 0 at the end.
func (s *scanner) peek() byte {
	if s.at == len(s.text) {
		return 0
	}
	return s.text[s.at]
}

func (s *scanner) next(prefix string) bool { return strings.HasPrefix(s.text[s.at:], prefix) }

func (s *scanner) take(prefix string) bool {
	found := s.next(prefix)
	if found {
		s.at += len(prefix)
	}
	return found
}

func (s *scanner) takeWhile(wanted func(rune) bool) string {
	rest := s.text[s.at:]
	n := len(rest) - len(strings.TrimLeftFunc(rest, wanted))
	s.at += n
	return rest[:n]
}

func (s *scanner) char() rune {
	c, size := utf8.DecodeRuneInString(s.text[s.at:])
	s.at += size
	return c
}

// expect takes a closing bracket.
func (s *scanner) expect(bracket string) {
	if s.skipBlanks(); !s.take(bracket) {
		s.fail("expected %s, but found %s; close the bracket", bracket, s.found())
	}
}

// found describes what comes next, for a message.
func (s *scanner) found() string {
	ahead := *s
	if word := ahead.takeWhile(func(c rune) bool { return c != ' ' && c != '\t' && c != '\n' }); word != "" {
		return quote(word)
	}
	if isBlank(s.peek()) {
		return "a space"
	}
	return "the end of the line"
}

func isBlank(c byte) bool { return c == ' ' || c == '\t' }
func isDigit(c rune) bool { return '0' <= c && c <= '9' }

// skipBlanks also skips the no-break spaces that come with text from a web page.
func (s *scanner) skipBlanks() {
	s.takeWhile(func(c rune) bool { return c != '\n' && unicode.IsSpace(c) })
}

// atLineEnd skips blanks, and reports whether a line's items or a rule end there.
func (s *scanner) atLineEnd() bool {
	s.skipBlanks()
	return strings.IndexByte("\x00\n#}", s.peek()) >= 0
}

// skipLines skips blanks, comments and line ends.
func (s *scanner) skipLines() {
	for {
		if s.skipBlanks(); s.peek() == '#' {
			s.takeWhile(func(c rune) bool { return c != '\n' })
		}
		if !s.take("\n") {
			return
		}
		s.pos.Line++
	}
}

// word takes a name or a keyword, if one is next.
func (s *scanner) word() string {
	if isDigit(rune(s.peek())) {
		return ""
	}
	word := s.takeWhile(func(c rune) bool { return c == '_' || isDigit(c) || unicode.IsLetter(c) })
	if len(word) > maxNameBytes {
		s.fail("%s is too long for a name; use at most %d bytes", quote(word), maxNameBytes)
	}
	return word
}

// keyword returns the next word without taking it, unless it names an item. So no word is reserved.
func (s *scanner) keyword() string {
	ahead := *s
	word := ahead.word()
	if ahead.next("=") || ahead.next("[") {
		return ""
	}
	return word
}

// takeWord takes a keyword and the blanks around it.
func (s *scanner) takeWord(word string) bool {
	if s.skipBlanks(); s.keyword() != word {
		return false
	}
	s.word()
	s.skipBlanks()
	return true
}

// quoted takes text in double quotes.
func (s *scanner) quoted() string {
	var text strings.Builder
	for s.at++; !s.take(`"`); text.WriteRune(s.char()) {
		switch {
		case s.peek() == 0 || s.peek() == '\n':
			s.fail(`this " is never closed; add a " after the text`)
		case s.next(`\n`):
			s.fail("text cannot hold a line end; write each line of the input on a line of its own")
		case s.next(`\"`) || s.next(`\\`):
			s.at++
		}
	}
	return text.String()
}
