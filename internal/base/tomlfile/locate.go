package tomlfile

import (
	"strconv"
	"strings"
)

// lines maps a key path to the line where it first appears.
type lines map[string]int

func (l lines) line(path string) int {
	for {
		if n, ok := l[path]; ok {
			return n
		}
		i := strings.LastIndexByte(path, '.')
		if i < 0 {
			return 1
		}
		path = path[:i]
	}
}

// locate finds the keys of text, which the parser has accepted. The parser
// keeps positions to itself, and only one for all the tables of a list.
func locate(text string) lines { return scan(text).found }

const maxDepth = 64

// tooDeep returns the line where text nests beyond maxDepth, or else 0. The
// parser's stack grows with the depth, and its memory with the square of it.
func tooDeep(text string) int {
	const harmless = 1000
	if strings.Count(text, "[")+strings.Count(text, "{")+strings.Count(text, ".") < harmless {
		return 0
	}
	return scan(text).tooDeep
}

func scan(text string) scanner {
	s := scanner{rest: text, line: 1, found: lines{}}
	listed := map[string]int{} // how many tables each [[list]] has so far
	table := ""
	for s.blank(); s.rest != ""; s.blank() {
		if !s.take("[") {
			s.pair(table)
			continue
		}
		list := s.take("[")
		table = ""
		keys := s.keys()
		for i, key := range keys {
			table = s.note(table, key)
			if list && i == len(keys)-1 {
				listed[table]++
			}
			if n := listed[table]; n > 0 {
				table = s.note(table, strconv.Itoa(n-1))
			}
		}
		s.take("]")
		s.take("]")
	}
	return s
}

type scanner struct {
	rest    string
	line    int
	found   lines
	tooDeep int // the line at which it gave up
}

func (s *scanner) skip(n int) string {
	n = min(n, len(s.rest))
	skipped := s.rest[:n]
	s.line += strings.Count(skipped, "\n")
	s.rest = s.rest[n:]
	return skipped
}

func (s *scanner) take(prefix string) bool {
	return strings.HasPrefix(s.rest, prefix) && s.skip(len(prefix)) != ""
}

// until skips at least one byte, and then up to any of stops.
func (s *scanner) until(stops string) string {
	i := strings.IndexAny(s.rest, stops)
	if i < 0 {
		i = len(s.rest)
	}
	return s.skip(max(i, 1))
}

// blank skips white space and comments.
func (s *scanner) blank() {
	for {
		s.skip(len(s.rest) - len(strings.TrimLeft(s.rest, " \t\r\n")))
		if !strings.HasPrefix(s.rest, "#") {
			return
		}
		s.until("\n")
	}
}

func (s *scanner) note(parent, key string) string {
	if strings.Count(parent, ".") >= maxDepth {
		s.rest, s.tooDeep = "", s.line
		return parent
	}
	if parent != "" {
		key = parent + "." + key
	}
	if _, ok := s.found[key]; !ok {
		s.found[key] = s.line
	}
	return key
}

// keys reads a dotted key.
func (s *scanner) keys() (keys []string) {
	for more := true; more; more = s.take(".") {
		s.blank()
		key, quoted := s.text()
		if !quoted {
			key = s.until(" \t.=]")
		}
		keys = append(keys, key)
		s.blank()
	}
	return keys
}

// text reads a string of any of the four kinds, if one comes next.
func (s *scanner) text() (string, bool) {
	for _, quote := range []string{`"""`, `'''`, `"`, `'`} {
		if !s.take(quote) {
			continue
		}
		n := 0
		for n < len(s.rest) && !strings.HasPrefix(s.rest[n:], quote) {
			if s.rest[n] == '\\' && quote[0] == '"' {
				n++
			}
			n++
		}
		text := s.skip(n)
		s.take(quote)
		for len(quote) == 3 && s.take(quote[:1]) { // the text may end in quotes
			text += quote[:1]
		}
		if plain, err := strconv.Unquote(`"` + text + `"`); err == nil && quote == `"` {
			text = plain
		}
		return text, true
	}
	return "", false
}

func (s *scanner) pair(path string) {
	for _, key := range s.keys() {
		path = s.note(path, key)
	}
	s.take("=")
	s.blank()
	s.value(path)
}

func (s *scanner) value(path string) {
	if _, ok := s.text(); ok {
		return
	}
	switch {
	case s.take("["):
		for i := 0; s.more("]"); i++ {
			s.value(s.note(path, strconv.Itoa(i)))
		}
	case s.take("{"):
		for s.more("}") {
			s.pair(path)
		}
	default:
		s.until(",]}#\n")
	}
}

// more moves to the next item of a list or an inline table, or past its end.
func (s *scanner) more(end string) bool {
	s.blank()
	s.take(",")
	s.blank()
	return s.rest != "" && !s.take(end)
}
