package choices

import (
	"math/bits"
	"unicode/utf8"

	"github.com/judge/judge/internal/program/kit"
	"github.com/judge/judge/internal/spec"
)

const (
	// maxSize is the most that a walk aims for, as a count or a length.
	maxSize = 1 << 21
	// maxLetters is how many characters of a class a walk uses.
	maxLetters = 96
)

// A step changes some choices while they are replayed, and makes those that are missing.
type step struct {
	*walker
	*move
	rand     *kit.Rand
	counters map[*spec.Var]bool
	count    int   // of the move's values or rounds
	timid    bool  // a bolder step was refused, so new values are low, and old ones change by 1
	moved    int64 // the most that a size has changed
}

// A window is the part of its range from which an item's values are drawn during one walk.
type window struct {
	width uint64 // 0 is the whole range
	high  bool   // it is at the upper end
	edges bool   // a value is often at an end of the range
	stray int    // one value in so many is from anywhere
}

func (s *step) redraws(of any) bool {
	return !s.resize && s.of == of && s.rand.Chance(int(min(s.extent, int64(s.count))), s.count)
}

// towards returns a size after this step. now is its value, if it has one.
func (s *step) towards(of any, now, least, most int64, missing bool) int64 {
	if !missing && (!s.resize || s.of != of) {
		return now
	}
	target, ok := s.targets[of]
	if !ok {
		target = s.Size(least, min(most, least+maxSize), of == s.first)
		s.targets[of] = target
	}
	if target = min(max(target, least), most); missing {
		return least + int64(s.upTo(uint64(target-least)>>s.rand.Int(0, bits.Len64(uint64(target-least)))))
	}
	change := min(max(target-now, -s.extent), s.extent)
	s.moved = max(s.moved, change, -change)
	return now + change
}

func (s *step) rounds(r *spec.Repeat, now int64) int64 {
	return s.towards(r, now, 1, maxSize, now == 0)
}

// value returns the choice that takes the place of v.
func (s *step) value(env *spec.Env, it *spec.Item, v *value, missing bool) *value {
	if it.Kind == spec.Text {
		return &value{text: s.text(env, it, v.text, missing || s.redraws(it))}
	}
	if !missing && s.of != any(it) {
		return v
	}
	lo, hi, err := env.Bounds(it)
	switch {
	case err != nil || hi.Less(lo): // the replay fails
	case s.counters[it.Var]:
		now, _ := v.number.Int64()
		least, _ := lo.Int64()
		return &value{number: spec.IntOf(s.towards(it, now, least, least+int64(min(hi.Above(lo), 1<<62)), missing))}
	case !missing && !s.redraws(it):
	case !missing && s.timid:
		near, _ := v.number.Add(spec.IntOf(kit.Pick[int64](s.rand, 1, 1, -1)))
		return &value{number: near}
	default:
		return &value{number: lo.Plus(s.offset(it, hi.Above(lo)))}
	}
	return v
}

// text makes old fit its pattern's length, or with anew replaces it.
func (s *step) text(env *spec.Env, it *spec.Item, old string, anew bool) string {
	p := it.Pattern
	if !isRun(p) {
		if known := s.texts[it]; anew && known != nil {
			return kit.Pick(s.rand, known...)
		}
		return old
	}
	least, most, err := env.Times(p)
	if err != nil || most < least || least > int64(s.MaxLength) {
		return old
	}
	if anew {
		old = ""
		if least < most {
			least = min(s.Size(least, min(most, least+maxSize), false), int64(s.MaxLength/max(1, s.count)))
		}
	}
	var letters []rune
	for _, r := range p.Subs[0].Ranges {
		for c := max(r.Lo, '!'); c <= r.Hi && len(letters) < maxLetters; c++ {
			letters = append(letters, c)
		}
	}
	text := []byte(old)
	for n := length(old); n < least && letters != nil; n++ {
		text = utf8.AppendRune(text, letters[s.offset(it, uint64(len(letters)-1))])
	}
	return string(text)
}

// offset draws a value of an item, as its distance from the low end of a range.
func (s *step) offset(it *spec.Item, span uint64) uint64 {
	w, ok := s.windows[it]
	if !ok {
		w = window{width: kit.Pick[uint64](s.rand, 0, 0, 0, 0, 1, 1, 1, 2, 3, 9), high: s.rand.Chance(1, 5), edges: s.rand.Chance(1, 4), stray: kit.Pick(s.rand, 8, 30, maxSize, maxSize)}
		s.windows[it] = w
	}
	switch {
	case s.timid && s.resize && (s.extent > 1 || s.rand.Chance(1, 2)):
		return s.upTo(min(span, uint64((s.misses+1)/2%3)))
	case w.edges && s.rand.Chance(1, 4):
		return kit.Pick(s.rand, 0, span)
	case w.width == 0 || s.rand.Chance(1, w.stray):
		return s.upTo(span)
	case w.high:
		return span - s.upTo(min(span, w.width))
	}
	return s.upTo(min(span, w.width))
}

func (s *step) upTo(span uint64) uint64 { return uint64(s.rand.Int(0, int(min(span, 1<<62)))) }
