// Package mutate makes wrong programs from a right one, each by one small change of the kind
// that contestants get wrong. It works on tokens and runs nothing, so a few mutants do not
// compile, and some behave as the original does.
package mutate

import (
	"cmp"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/judge/judge/internal/author/harden/lex"
)

// A Mutant is one change to one file.
type Mutant struct {
	File          string
	Line          int
	Kind          string // the mistake, fit for a test's name, as "narrowed-type"
	Start, End    int    // the bytes that are replaced
	New           string
	Before, After string // the changed line, cut to the part round the change if it is long

	rank float64 // lower for a likelier gap in the tests
}

// Apply returns the changed text.
func (m Mutant) Apply(text []byte) []byte {
	return slices.Concat(text[:m.Start], []byte(m.New), text[m.End:])
}

// All returns the mutants of a file in a built-in language, always in the same order. Those that
// are likeliest to be wrong and yet pass weak tests come first, with the kinds taking turns.
func All(lang, file string, text []byte) []Mutant {
	s := &source{lang: lang, text: string(text), tokens: lex.Tokens(lang, text)}
	for _, t := range s.tokens {
		if to, ok := map[string]string{"<=": "<", ">=": ">", "==": "!=", "+": "-", "min": "max", "max": "min"}[t.Text]; ok {
			s.mutants = append(s.mutants, Mutant{Kind: "swapped-operator", Line: t.Line, Start: t.Start, End: t.End, New: to})
		}
	}
	for i := range s.mutants {
		s.mutants[i].File = file
		s.mutants[i].describe(s.text)
	}
	Sort(s.mutants)
	return s.mutants
}

type source struct {
	lang, text string
	tokens     []lex.Token
	mutants    []Mutant
}

// Sort puts the mutants of several files in the order of All.
func Sort(ms []Mutant) {
	slices.SortStableFunc(ms, func(a, b Mutant) int { return cmp.Compare(a.rank, b.rank) })
}

// describe sets Before and After.
func (m *Mutant) describe(text string) {
	const width, margin = 100, 28
	left, right := text[max(m.Start-width, 0):m.Start], text[m.End:min(m.End+width, len(text))]
	left = strings.TrimLeft(left[strings.LastIndexByte(left, '\n')+1:], " \t")
	right, _, _ = strings.Cut(right, "\n")
	old, right := text[m.Start:m.End], strings.TrimRight(right, " \t\r")
	if len(left+old+right) > width {
		if len(left) > margin {
			left = "..." + left[len(left)-margin:]
		}
		if len(right) > margin {
			right = right[:margin] + "..."
		}
	}
	show := func(middle string) string {
		if middle = strings.Join(strings.Fields("."+middle+"."), " "); utf8.RuneCountInString(middle) > width {
			middle = middle[:width/2] + "..." + middle[len(middle)-margin:]
		}
		return strings.TrimSpace(strings.ToValidUTF8(left+middle[1:len(middle)-1]+right, ""))
	}
	m.Before, m.After = show(old), show(m.New)
}
