package probe

import (
	"slices"
	"strings"
)

// A text is an input or an answer, split into words.
type text struct {
	whole string
	words []word
	lines [][]word // those that are not blank
}

// A word is a part of a text between blanks.
type word struct {
	value string
	start int
}

func (w word) end() int { return w.start + len(w.value) }

func isDigits(s string) bool { return s != "" && strings.Trim(s, "0123456789") == "" }

func (w word) isInteger() bool { return isDigits(strings.TrimPrefix(w.value, "-")) }

func (w word) isDecimal() bool {
	whole, fraction, _ := strings.Cut(strings.TrimPrefix(w.value, "-"), ".")
	return isDigits(whole) && isDigits(fraction)
}

func split(whole string) text {
	t, at := text{whole: whole}, 0
	for line := range strings.Lines(whole) {
		first := len(t.words)
		for value := range strings.FieldsSeq(line) {
			at += strings.Index(whole[at:], value)
			t.words = append(t.words, word{value, at})
			at += len(value)
		}
		if len(t.words) > first {
			t.lines = append(t.lines, t.words[first:])
		}
	}
	return t
}

func (t text) longestLine() []word {
	return slices.MaxFunc(t.lines, func(a, b []word) int { return len(a) - len(b) })
}

// replace returns the text with new values for some of its words, which are in order.
func (t text) replace(words []word, value func(i int) string) string {
	var b strings.Builder
	at := 0
	for i, w := range words {
		b.WriteString(t.whole[at:w.start])
		b.WriteString(value(i))
		at = w.end()
	}
	return b.String() + t.whole[at:]
}

// withEach returns a version of the text for each value, which replaces w.
func (t text) withEach(w word, values ...string) (versions []string) {
	for _, value := range values {
		versions = append(versions, t.whole[:w.start]+value+t.whole[w.end():])
	}
	return versions
}

// upTo returns the first n words, with a line feed after them.
func (t text) upTo(n int) string { return t.whole[:t.words[n-1].end()] + "\n" }

// followedBy returns the text with one more line.
func (t text) followedBy(line string) string {
	return strings.TrimSuffix(t.whole, "\n") + "\n" + line + "\n"
}

// nth returns an item of a list. A negative index counts from the end.
func nth[T any](list []T, i int) (item T, ok bool) {
	if i < 0 {
		i += len(list)
	}
	if i < 0 || i >= len(list) {
		return item, false
	}
	return list[i], true
}
