package bossroom

import (
	"bufio"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/judge/judge/internal/program/kit"
)

// A dungeon is an input being generated.
type dungeon struct {
	n, m     int
	maxM     int // the largest M that the arguments allow
	patterns [][]byte
	rows     []byte // indexes into patterns, top row first
}

// generate writes the dungeon that one of these argument lists describes:
//
//	uniform N M K SEED
//	lasting N M K SEED
//	steered N M K OPTION... SEED
//	spelled N M K PATTERN... LETTERS SEED
//
// A size is a number, or a range such as 1-8 to draw it from.
func generate(r *kit.Rand, args []string, out *bufio.Writer) error {
	if len(args) < 5 {
		return errors.New("expected the arguments SHAPE N M K ... SEED")
	}
	var sizes, maxSizes [3]int
	for i, limit := range []int{maxSide, maxSide, maxPatterns} {
		lo, hi, err := parseSize(args[1+i], limit)
		if err != nil {
			return err
		}
		sizes[i], maxSizes[i] = r.Int(lo, hi), hi
	}
	d := &dungeon{n: sizes[0], m: sizes[1], maxM: maxSizes[1], patterns: make([][]byte, sizes[2])}

	var err error
	switch shape, rest := args[0], args[4:len(args)-1]; {
	case shape == "steered":
		err = d.steered(r, rest)
	case shape == "spelled":
		err = d.spelled(r, rest)
	case shape != "uniform" && shape != "lasting":
		err = fmt.Errorf("unknown shape %q: use uniform, lasting, steered or spelled", shape)
	case len(rest) > 0:
		err = fmt.Errorf("the shape %s takes no options, found %q", shape, rest[0])
	case shape == "uniform":
		d.uniform(r)
	default:
		d.lasting(r)
	}
	if err != nil {
		return err
	}
	return d.write(out)
}

func parseSize(arg string, limit int) (lo, hi int, err error) {
	first, last, isRange := strings.Cut(arg, "-")
	if !isRange {
		last = first
	}
	lo, errLo := strconv.Atoi(first)
	hi, errHi := strconv.Atoi(last)
	if errLo != nil || errHi != nil || lo < 1 || hi < lo || hi > limit {
		return 0, 0, fmt.Errorf("expected a size or a range within 1-%d, found %q", limit, arg)
	}
	return lo, hi, nil
}

// uniform can make every dungeon of its size. It is designed to shrink well: a
// narrow pattern takes one choice and so does a row, and both are drawn from the
// boss outwards, so a lower N or M removes the far side and changes nothing else.
func (d *dungeon) uniform(r *kit.Rand) {
	for i := range d.patterns {
		d.patterns[i] = d.randomPattern(r, 0)
	}
	for range d.n {
		d.rows = append(d.rows, byte(r.Int(0, len(d.patterns)-1)))
	}
}

// randomPattern draws marks from right to left, many with each choice. With a bias
// of 0 half are U; each step up halves the share of R, each step down that of U.
func (d *dungeon) randomPattern(r *kit.Rand, bias int) []byte {
	perChoice := min(d.maxM, 60)
	pattern := make([]byte, d.m)
	for end := d.m; end > 0; end -= perChoice {
		word := r.Int(0, 1<<perChoice-1)
		for range bias {
			word |= r.Int(0, 1<<perChoice-1)
		}
		for range -bias {
			word &= r.Int(0, 1<<perChoice-1)
		}
		for col := end - 1; col >= max(0, end-perChoice); col-- {
			pattern[col] = "RU"[word&1]
			word >>= 1
		}
	}
	return pattern
}

// write leaves flushing to the caller. A bufio.Writer keeps its first error,
// so only the last write is checked.
func (d *dungeon) write(out *bufio.Writer) error {
	fmt.Fprintln(out, d.n, d.m, len(d.patterns))
	for _, pattern := range d.patterns {
		_, _ = out.Write(pattern)
		_ = out.WriteByte('\n')
	}
	for _, p := range slices.Backward(d.rows) {
		_ = out.WriteByte('A' + p)
	}
	return out.WriteByte('\n')
}
