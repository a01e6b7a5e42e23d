// Package mutate makes wrong programs from a right one, each by one small change of the kind
// that contestants get wrong. It works on tokens and runs nothing, so a few mutants do not
// compile, and some behave as the original does.
package mutate

import (
	"cmp"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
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

// SmallArray is the Kind of a mutant that may index past an array's end on a large input.
const SmallArray = "small-array"

// Apply returns the changed text.
func (m Mutant) Apply(text []byte) []byte {
	return slices.Concat(text[:m.Start], []byte(m.New), text[m.End:])
}

// All returns the mutants of a file in a built-in language, always in the same order. Those that
// are likeliest to be wrong and yet pass weak tests come first, with the kinds taking turns.
func All(lang, file string, text []byte) []Mutant {
	s := read(lang, text)
	s.narrowAll()
	for i := range s.tokens {
		if !s.idle[i] {
			for _, operator := range operators {
				operator(s, i)
			}
		}
	}
	var all []Mutant
	seen := map[[3]any]bool{}
	byKind := func(a, b mistake) int {
		return cmp.Or(cmp.Compare(a.first, b.first), cmp.Compare(a.kind, b.kind), cmp.Compare(a.every, b.every))
	}
	for _, mistake := range slices.SortedFunc(maps.Keys(s.found), byKind) {
		// The first few of a kind should not all come from the top of the file.
		ms := s.found[mistake]
		rand.New(rand.NewPCG(1, 1)).Shuffle(len(ms), func(i, j int) { ms[i], ms[j] = ms[j], ms[i] })
		for n, m := range ms {
			if change := [3]any{m.Start, m.End, m.New}; !seen[change] {
				m.File, m.Kind, m.rank = file, mistake.kind, mistake.first+mistake.every*float64(n)
				all, seen[change] = append(all, m), true
			}
		}
	}
	Sort(all)
	return all
}

// operators each add the mutants that they find at a token.
var operators = []func(*source, int){
	(*source).narrowType, (*source).narrowOutput, (*source).shrinkConstant, (*source).dropModulus,
	(*source).shiftComparison, (*source).shiftRange, (*source).dropOne, (*source).swap, (*source).confuseSizes,
	(*source).dropCondition, (*source).dropGuard, (*source).dropStatement,
}

// A mistake is a kind of mutant, and its place in the order: the nth has the rank first + n*every.
type mistake struct {
	kind         string
	first, every float64
}

// Mistakes that only a large or a special input shows come first. Those that nearly any input
// shows come last, and so do those that are often no mistake.
var (
	narrowedAll      = mistake{"narrowed-type", 0, 1}
	narrowedType     = mistake{"narrowed-type", 1, 2}
	smallArray       = mistake{SmallArray, 0.5, 4}
	smallInfinity    = mistake{"small-infinity", 0.5, 2.5}
	droppedGuard     = mistake{"dropped-guard", 1, 1}
	droppedCondition = mistake{"dropped-condition", 1, 1}
	droppedModulus   = mistake{"dropped-modulus", 1, 2}
	droppedReset     = mistake{"dropped-reset", 1, 1.5}
	edgeComparison   = mistake{"off-by-one", 1.5, 1}
	shortLoop        = mistake{"short-loop", 2, 1.5}
	wrongVariable    = mistake{"wrong-variable", 2, 2.5}
	wrongFunction    = mistake{"wrong-function", 2, 2.5}
	singlePass       = mistake{"single-pass", 3, 3}
	droppedStatement = mistake{"dropped-statement", 3, 2}
	droppedOne       = mistake{"off-by-one", 4, 2.5}
	swappedMinMax    = mistake{"swapped-min-max", 4, 3}
	swappedOperator  = mistake{"swapped-operator", 6, 3}
	longLoop         = mistake{"long-loop", 10, 4}
)

// replace adds the mutant that has a text in place of the tokens from first to last.
func (s *source) replace(kind mistake, first, last int, text string) {
	if first <= last && first >= 0 && last < len(s.tokens) {
		s.change(kind, s.tokens[first].Line, s.tokens[first].Start, s.tokens[last].End, text)
	}
}

// remove adds the mutant without the tokens from first to last, and the space before them.
func (s *source) remove(kind mistake, first, last int) {
	if first <= last && first > 0 && last < len(s.tokens) {
		t := s.tokens[first]
		s.change(kind, t.Line, len(strings.TrimRight(s.text[:t.Start], " ")), s.tokens[last].End, "")
	}
}

func (s *source) change(kind mistake, line, start, end int, text string) {
	const most = 1000 // of one kind, which no budget reaches
	if text != s.text[start:end] && len(s.found[kind]) < most {
		m := Mutant{Line: line, Start: start, End: end, New: text}
		m.describe(s.text)
		s.found[kind] = append(s.found[kind], m)
	}
}

// Sort puts the mutants of several files in the order of All.
func Sort(ms []Mutant) {
	slices.SortStableFunc(ms, func(a, b Mutant) int { return cmp.Compare(a.rank, b.rank) })
}

// describe sets Before and After.
func (m *Mutant) describe(text string) {
	const width, margin = 72, 28
	left, right := text[max(m.Start-width, 0):m.Start], text[m.End:min(m.End+width, len(text))]
	left = strings.TrimLeft(left[strings.LastIndexAny(left, "\r\n")+1:], " \t")
	right, _, _ = strings.Cut(strings.ReplaceAll(right, "\r", "\n"), "\n")
	old, right := text[m.Start:m.End], strings.TrimRight(right, " \t")
	if len(left+old+right) > width {
		if len(left) > margin {
			left = "..." + left[len(left)-margin:]
		}
		if len(right) > margin {
			right = right[:margin] + "..."
		}
	}
	show := func(middle string) string {
		if middle = strings.Join(strings.Fields("."+middle+"."), " "); len(middle) > width {
			middle = middle[:width/2] + "..." + middle[len(middle)-margin:]
		}
		return strings.TrimSpace(strings.ToValidUTF8(left+middle[1:len(middle)-1]+right, ""))
	}
	m.Before, m.After = show(old), show(m.New)
	if m.After == "" || m.After == ";" {
		m.After = "(nothing)"
	}
}
