// Package bundle builds the mutants of a program, many at once where that is quicker.
//
// A bundle is one program that holds a copy of the source for each mutant, and runs the copy
// that its environment names. The compiler then starts, reads its libraries and links only once.
// The flags are those of the original, so a mutant is no slower for being in a bundle. Copy 0 is
// unchanged: if it fails, the source cannot be bundled, and its mutants are built one by one.
package bundle

import (
	"context"
	"errors"
	"maps"
	"slices"
	"strconv"
	"sync/atomic"
	"time"

	"github.com/judge/judge/internal/author/harden/mutate"
	"github.com/judge/judge/internal/base/lazy"
	"github.com/judge/judge/internal/base/units"
	"github.com/judge/judge/internal/program"
	"github.com/judge/judge/runner"
)

// A Builder builds the mutants of one program. It is safe for concurrent use.
type Builder struct {
	of     *program.Program
	code   program.Code
	passes func(context.Context, *program.Program) (bool, error)
	layout layout
	size   atomic.Int64 // the most mutants in a bundle; it falls when one fails
}

// New returns a Builder for the mutants of a program. passes reports whether an unchanged
// copy of it still works, for which one or two small tests are enough.
func New(of *program.Program, passes func(context.Context, *program.Program) (bool, error)) *Builder {
	b := &Builder{of: of, code: of.Code(), passes: passes}
	for _, text := range b.code.Files {
		if len(b.code.Files) == 1 && b.code.Whole && !programWide().Match(text) {
			b.layout = layouts[b.code.Language]
		}
	}
	b.size.Store(int64(b.Size()))
	return b
}

// Mutants returns the mutants of all the program's own files, in the order of mutate.All.
// An executable, a built-in or a program in an unknown language has none.
func (b *Builder) Mutants() []mutate.Mutant {
	var ms []mutate.Mutant
	for _, name := range slices.Sorted(maps.Keys(b.code.Files)) {
		ms = append(ms, mutate.All(b.code.Language, name, b.code.Files[name])...)
	}
	mutate.Sort(ms)
	return ms
}

// Size returns how many mutants are best built at once.
func (b *Builder) Size() int { return max(b.layout.size, 1) }

// Build returns a built program for each mutant, or nil for one that does not compile.
func (b *Builder) Build(ctx context.Context, ms []mutate.Mutant) ([]*program.Program, error) {
	built := make([]*program.Program, len(ms))
	var alone, waiting []int
	for i, m := range ms {
		var err error
		if built[i], err = b.of.Edited(ctx, m.File, m.Apply(b.code.Files[m.File])); err != nil {
			return nil, err
		}
		// In a bundle, writing past an array's end would harm only the arrays of another copy.
		if m.Kind == mutate.SmallArray && b.layout.unchecked {
			alone = append(alone, i)
		} else {
			waiting = append(waiting, i)
		}
	}
	const fewest = 3 // that are quicker to build together
	for {
		members := waiting[:min(len(waiting), int(b.size.Load()))]
		if len(members) < fewest {
			break
		}
		var texts [][]byte
		for _, i := range members {
			texts = append(texts, ms[i].Apply(b.code.Files[ms[i].File]))
		}
		host, broken, err := b.bundle(ctx, texts)
		if err != nil {
			return nil, err
		}
		for n, i := range members {
			if broken[n+1] {
				built[i] = nil
			} else if host != nil {
				built[i] = built[i].Within(host, choice(n+1))
			}
		}
		if host != nil {
			waiting = waiting[len(members):]
		}
		waiting = slices.DeleteFunc(waiting, func(i int) bool { return built[i] == nil })
	}
	for _, i := range slices.Concat(alone, waiting) {
		if err := built[i].Build(ctx); isCompileError(err) {
			built[i] = nil
		} else if err != nil {
			return nil, err
		}
	}
	return built, nil
}

func isCompileError(err error) bool {
	_, ok := errors.AsType[*program.CompileError](err)
	return ok
}

// choice returns the entry of the environment that chooses a copy.
func choice(n int) string { return variable + "=" + strconv.Itoa(n) }

// blamed matches the place of a compiler's error, and gives the number of the copy.
var blamed = lazy.Regexp(`(?m)^\S*` + prefix + `(\d+)\.\w+[:(][\d:,)]+ +(?:error|fatal error|required from here)|` +
	`^error.*\n *--> \S*` + prefix + `(\d+)|^\S*` + prefix + `(\d+)\.go:`)

// bundle builds the texts as copies 1 and up. If host is nil, either some copies are broken, which
// is to say that they do not compile, or b.size has been lowered.
func (b *Builder) bundle(ctx context.Context, texts [][]byte) (host *program.Program, broken map[int]bool, err error) {
	original := slices.Collect(maps.Values(b.code.Files))
	files, names := b.layout.files(b.code, slices.Concat(original, texts))
	if host, err = b.of.Replaced(ctx, files, names, b.layout.flags); err != nil {
		return nil, nil, err
	}
	size := int64(len(texts))
	err = host.Build(ctx)
	if failure, ok := errors.AsType[*program.CompileError](err); ok {
		broken = map[int]bool{}
		for _, m := range blamed().FindAllStringSubmatch(failure.Output, -1) {
			n, _ := strconv.Atoi(m[1] + m[2] + m[3])
			broken[n] = true
		}
		maps.DeleteFunc(broken, func(n int, _ bool) bool { return n > len(texts) })
		switch {
		case broken[0]:
			b.size.Store(1)
		case len(broken) == 0: // the arrays may be too large to link, or the compiler too slow
			b.size.Store(size / 4)
		default:
			return nil, broken, nil
		}
		return nil, nil, nil
	}
	if err == nil && b.layout.eager {
		size, err = affordable(ctx, host, size)
	}
	if err != nil {
		return nil, nil, err
	}
	if size < int64(len(texts)) {
		b.size.Store(size)
		return nil, nil, nil
	}
	if ok, err := b.passes(ctx, b.of.Within(host, choice(0))); err != nil || !ok {
		b.size.Store(1)
		return nil, nil, err
	}
	return host, nil, nil
}

// affordable starts a bundle with no copy chosen, and returns how many mutants it should have at
// most. Every run pays for making the global variables of all the copies.
func affordable(ctx context.Context, host *program.Program, size int64) (int64, error) {
	const memory, cpu = 24 * units.MiB, 50 * time.Millisecond
	result, err := host.Run(ctx, runner.Command{Limits: runner.Limits{CPU: time.Second, Wall: 10 * time.Second, Memory: 512 * units.MiB, Output: units.MiB}})
	if err != nil || result.Status != runner.OK {
		return size / 8, err
	}
	// One copy's cost is the program's own.
	excess := max(float64(result.Memory)/memory, float64(result.CPU)/float64(cpu)) * float64(size) / float64(size+1)
	return int64(float64(size) / max(excess, 1)), nil
}
