package kit

import (
	"hash/fnv"
	"math/bits"
)

// Rand is a source of choices. Each choice is an offset from the low end of
// the range asked for, so a generator that makes small choices mean small,
// plain inputs can be shrunk by lowering and deleting choices.
type Rand struct {
	state     uint64
	replaying bool
	script    []uint64 // choices still to replay
	recording bool
	made      []uint64
}

// NewRand returns the source seeded by a generator's arguments. They hold
// both the shape and the seed, so no two tests share a stream.
func NewRand(args ...string) *Rand {
	h := fnv.New64a()
	for _, arg := range args {
		_, _ = h.Write(append([]byte(arg), 0))
	}
	return &Rand{state: h.Sum64()}
}

// Replay returns a recording source that makes the given choices. One that is
// too large for its range is the largest that fits; past the end all are 0.
func Replay(choices []uint64) *Rand {
	return &Rand{replaying: true, script: choices, recording: true}
}

// Record makes r keep its choices from now on, and returns it.
func (r *Rand) Record() *Rand {
	r.recording = true
	return r
}

// Choices returns the choices that r has recorded.
func (r *Rand) Choices() []uint64 { return r.made }

// Int returns a number from lo to hi, both included.
func (r *Rand) Int(lo, hi int) int {
	if hi < lo {
		panic("kit: Int called with an empty range")
	}
	span := uint64(hi - lo)
	var choice uint64
	switch {
	case !r.replaying:
		// The bias of this reduction is at most span/2^64.
		choice, _ = bits.Mul64(r.next(), span+1)
	case len(r.script) > 0:
		choice, r.script = min(r.script[0], span), r.script[1:]
	}
	if r.recording {
		r.made = append(r.made, choice)
	}
	return lo + int(choice)
}

// Chance is true k times in n. The simplest choice is false.
func (r *Rand) Chance(k, n int) bool { return r.Int(0, n-1) >= n-k }

// Pick returns one of the options. The simplest choice is the first.
func Pick[T any](r *Rand, options ...T) T { return options[r.Int(0, len(options)-1)] }

// Shuffle reorders s. The simplest choices leave it as it is.
func Shuffle[T any](r *Rand, s []T) {
	for i := range len(s) - 1 {
		j := r.Int(i, len(s)-1)
		s[i], s[j] = s[j], s[i]
	}
}

// next is SplitMix64.
func (r *Rand) next() uint64 {
	r.state += 0x9e3779b97f4a7c15
	z := r.state
	z = (z ^ z>>30) * 0xbf58476d1ce4e5b9
	z = (z ^ z>>27) * 0x94d049bb133111eb
	return z ^ z>>31
}
