package shrink

import (
	"cmp"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/judge/judge/internal/spec/infer"
)

const maxSeenTokens = 64

// seenValues are what a field has held in valid inputs.
type seenValues struct {
	lo, hi   int // of its integers
	alphabet []byte
	tokens   []string // the first distinct ones
}

func (e *Editor) learnValues(in *parsedInput) {
	g := in.valueGrid()
	for _, c := range g.cells {
		key, token := schemaField{in.schema, c.field}, g.token(c)
		seen := e.values[key]
		if seen == nil {
			seen = &seenValues{lo: math.MaxInt, hi: math.MinInt}
			e.values[key] = seen
		}
		if v, ok := infer.ParseInt(token); ok {
			seen.lo, seen.hi = min(seen.lo, v), max(seen.hi, v)
		}
		for _, b := range []byte(token) {
			if b < 0x80 && !slices.Contains(seen.alphabet, b) {
				seen.alphabet = append(seen.alphabet, b)
			}
		}
		if len(seen.tokens) < maxSeenTokens && !slices.Contains(seen.tokens, token) {
			seen.tokens = append(seen.tokens, token)
		}
	}
}

// Which cells of a field an edit changes.
const (
	oneCell = iota
	someCells
	everyCell
	allEqual
	reordered
	extents // how many there are
)

// sources is how many ways newInt and newWord each have to make a value.
const sources = 8

// editValues changes or reorders the values of one field.
func (e *Editor) editValues(p parent) (move, func() string) {
	g := p.valueGrid()
	if len(g.cells) == 0 {
		return move{}, nil
	}
	peers := oneOf(e.rng, groupBy(g.cells, byField)...)
	key, extent, source := schemaField{p.schema, peers[0].field}, e.rng.IntN(extents), e.rng.IntN(sources)
	if len(peers) == 1 && (extent != everyCell || g.isInt(peers[0])) {
		extent = oneCell
	}
	return move{key, "values", extent*sources + source}, func() string {
		if extent == reordered {
			tokens := e.reorder(g, peers, source)
			return g.Join(g.edited(peers, func(i int, _ string) string { return tokens[i] }))
		}
		cells, token := peers, ""
		switch extent {
		case oneCell:
			cells = []cell{oneOf(e.rng, peers...)}
		case someCells:
			cells = filter(peers, func(cell) bool { return e.rng.IntN(3) == 0 })
		}
		return g.Join(g.edited(cells, func(i int, old string) string {
			if extent == allEqual && i > 0 && (!cells[i].chars || len(old) == len(token)) {
				return token
			}
			if g.isInt(cells[i]) {
				token = strconv.Itoa(e.newInt(source, g, cells[i], peers))
			} else {
				token = e.newWord(source, old, e.values[key], cells[i].chars, len(cells) == 1)
			}
			return token
		}))
	}
}

func (g *valueGrid) isInt(c cell) bool { return !c.chars && infer.IsInt(g.token(c)) }

// reorder returns the tokens of cells sorted, sorted in reverse, shuffled or with two swapped.
func (e *Editor) reorder(g *valueGrid, cells []cell, how int) (tokens []string) {
	for _, c := range cells {
		tokens = append(tokens, g.token(c))
	}
	swap := func(i, j int) { tokens[i], tokens[j] = tokens[j], tokens[i] }
	switch how {
	case 0, 1:
		slices.SortFunc(tokens, func(a, b string) int {
			return (1 - 2*how) * cmp.Or(cmp.Compare(infer.IntOrZero(a), infer.IntOrZero(b)), cmp.Compare(a, b))
		})
	case 2, 3, 4:
		e.rng.Shuffle(len(tokens), swap)
	default:
		swap(e.rng.IntN(len(tokens)), e.rng.IntN(len(tokens)))
	}
	return tokens
}

// newInt returns a value for c. peers are the cells of its field.
func (e *Editor) newInt(source int, g *valueGrid, c cell, peers []cell) int {
	seen := e.values[schemaField{g.schema, c.field}]
	between := func(a, b int) int { return min(a, b) + e.rng.IntN(max(a, b)-min(a, b)+1) }
	switch source {
	case 0:
		return oneOf(e.rng, seen.lo, seen.hi)
	case 1: // look for the upper bound, which is usually a round number
		digits := min(len(strconv.Itoa(max(seen.hi, 1)))+e.rng.IntN(3), 18)
		power := nines(oneOf(e.rng, digits-1, digits, digits, min(digits+3, 18))) + 1
		return oneOf(e.rng, power, power, power-1, 2*power, 5*power, math.MaxInt32)
	case 2: // and for the lower one
		return oneOf(e.rng, 0, 1, -1, seen.lo-1, -seen.hi)
	case 3:
		return g.value(c) + oneOf(e.rng, -1, 1)
	case 4:
		return g.value(oneOf(e.rng, oneOf(e.rng, peers, g.cells)...))
	case 5:
		return between(g.value(oneOf(e.rng, peers...)), max(seen.lo, 0))
	case 6:
		return between(seen.lo, seen.hi)
	}
	return max(seen.lo, -2) + e.rng.IntN(oneOf(e.rng, 2, 5, 10))
}

// newWord returns a word to replace old. With fixedLength it has the same length. Only a
// word that changes alone may grow long.
func (e *Editor) newWord(source int, old string, seen *seenValues, fixedLength, alone bool) string {
	word, alphabet, number := []byte(old), seen.alphabet, isNumber(old) && !fixedLength
	if len(alphabet) == 0 || source == 0 || strings.ContainsFunc(old, func(r rune) bool { return r >= 0x80 }) {
		if token := oneOf(e.rng, seen.tokens...); !fixedLength || len(token) == len(old) {
			return token
		}
		return old
	}
	i, j := e.rng.IntN(len(word)), e.rng.IntN(len(word))
	switch source {
	case 1:
		word[i] = oneOf(e.rng, alphabet...)
	case 2: // a character that may be new
		word[i] = oneOf(e.rng, 'a', 'z', 'A', 'Z', '0', '9', min(word[i]+1, '~'), max(word[i]-1, '!'))
	case 3:
		word[i], word[j] = word[j], word[i]
	case 4, 5:
		if source == 5 {
			alphabet = []byte{word[i], oneOf(e.rng, alphabet...)}
		}
		for k := range word {
			word[k] = oneOf(e.rng, alphabet...)
		}
	default:
		limit := 2 * len(word)
		if alone {
			limit = maxEditSize / 2
		}
		word = pick(word, e.arrange(e.rng.IntN(arrangements), len(word), limit))
		for fixedLength && len(word) > 0 && len(word) < len(old) {
			word = append(word, word...)
		}
		if fixedLength && len(word) > 0 {
			word = word[:len(old)]
		}
	}
	// A lax validator might let a number such as 00.5 pass, which no statement means.
	padded := func(s string) bool { s = strings.TrimPrefix(s, "-"); return len(s) > 1 && s[0] == '0' && s[1] != '.' }
	if edited := string(word); edited != "" && (!number || isNumber(edited) && !strings.HasSuffix(edited, ".") && (padded(old) || !padded(edited))) {
		return edited
	}
	return old
}
