package shrink

import (
	"crypto/sha256"
	"math/rand/v2"
	"slices"

	"github.com/judge/judge/internal/spec/infer"
)

const (
	editedSchemas = 2       // that each original is read by
	maxParents    = 256     // accepted edits that are kept, to be edited again
	maxParentSize = 2048    // a larger edit is not edited again, so most edits stay quick to run
	maxEditSize   = 1 << 20 // bytes
	maxDraws      = 200     // of moves, for one edit
	maxSeen       = 1 << 16 // texts that are remembered
)

// An Editor makes new valid inputs from known ones, by random edits that keep to their
// inferred format. It edits the accepted ones again, and learns which moves are accepted
// and how far each field's values may go. The same texts, seed and validator give the
// same series of edits.
type Editor struct {
	rng                *rand.Rand
	originals, parents []parent
	seen               map[digest]bool
	values             map[schemaField]*seenValues
	rates              map[move]rate
}

// A parent is a valid input to edit.
type parent struct {
	*parsedInput
	origin int // the index of the text that it descends from
	size   int
}

// A move is one kind of edit, of one field or axis.
type move struct {
	schemaField
	kind    string
	variant int
}

type schemaField struct {
	schema *schema
	field  field
}

type rate struct{ accepted, tried int }

// NewEditor returns an editor of one or more valid texts.
func NewEditor(texts [][]byte, seed uint64) *Editor {
	e := &Editor{
		rng:  rand.New(rand.NewPCG(seed, 0)),
		seen: map[digest]bool{}, values: map[schemaField]*seenValues{}, rates: map[move]rate{},
	}
	docs := make([]*infer.Document, len(texts))
	for i, text := range texts {
		e.seen[sha256.Sum256(text)], docs[i] = true, infer.Tokenize(string(text))
	}
	for i, doc := range docs {
		if slices.ContainsFunc(e.originals, func(p parent) bool { return p.origin == i }) && i > 0 && i < len(docs)-1 {
			continue // the last text is the largest, and so shows the format best
		}
		for _, sc := range inferSchemas(doc, editedSchemas) {
			sc.parse(doc).analyze()
			for j, other := range docs {
				if in := sc.parse(other); in != nil && (j == i || sc.Cost < confidentCost) {
					e.originals = append(e.originals, parent{in, j, len(texts[j])})
					e.learnValues(in)
				}
			}
		}
	}
	return e
}

// Next makes one edit, and returns it if it is new and valid. origin is the index of the
// text that it descends from. valid is called at most once.
func (e *Editor) Next(valid func(origin int, text []byte) bool) (origin int, _ []byte) {
	for range maxDraws {
		p := e.pickParent()
		m, edit := oneOf(e.rng, e.editValues, e.editValues, e.editValues, e.editItems, e.editItems, e.editCases, e.editList)(p)
		r := e.rates[m]
		if edit == nil || e.rng.IntN(r.tried+1) > r.accepted { // a move is made as often as it is accepted
			continue
		}
		text := []byte(edit())
		id := sha256.Sum256(text)
		if len(text) == 0 || len(text) > maxEditSize || e.seen[id] {
			continue
		}
		if len(e.seen) < maxSeen {
			e.seen[id] = true
		}
		if !valid(p.origin, text) {
			e.rates[m] = rate{r.accepted, r.tried + 1}
			return 0, nil
		}
		e.rates[m] = rate{r.accepted + 1, r.tried + 1}
		e.keep(p, text)
		return p.origin, text
	}
	return 0, nil
}

// pickParent favours the latest edits, so that edits add up, and small inputs.
func (e *Editor) pickParent() parent {
	n := len(e.parents)
	switch choice := e.rng.IntN(8); {
	case n == 0 || choice < 2:
		return oneOf(e.rng, e.originals...)
	case choice < 5:
		return oneOf(e.rng, e.parents[max(n-3, 0):]...)
	}
	a, b := oneOf(e.rng, e.parents...), oneOf(e.rng, e.parents...)
	if b.size < a.size {
		return b
	}
	return a
}

// keep makes a valid edit of p a parent too.
func (e *Editor) keep(p parent, text []byte) {
	if len(text) > maxParentSize {
		return
	}
	in := p.parse(infer.Tokenize(string(text)))
	if in == nil {
		return
	}
	e.learnValues(in)
	if len(e.parents) == maxParents {
		i := e.rng.IntN(maxParents)
		e.parents = slices.Delete(e.parents, i, i+1)
	}
	e.parents = append(e.parents, parent{in, p.origin, len(text)})
}
