package program

import (
	"cmp"
	"context"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/judge/judge/internal/base/lazy"
	"github.com/judge/judge/internal/program/cache"
	"github.com/judge/judge/runner"
)

// A quick build is a C or C++ program without optimisation. It may fail where the ordinary
// build works, and with undefined behaviour it may print something else.

const (
	slowNamespace = "slow"

	// A quick build is slow once its runs have taken slowAfter, about what optimising it takes.
	// The first freeTime of each is the start of a process, which optimising does not shorten.
	slowAfter, freeTime = 2 * time.Second, 5 * time.Millisecond
)

// A Quick is the quick build of a program.
type Quick struct {
	*Program
	key   string // of the ordinary build
	spent atomic.Int64
}

// Quick makes p's quick build. It returns nil if that fails, or if the ordinary build is the
// better choice: it is cached or as soon made, or the quick one has proved slow or may differ.
func (p *Program) Quick(ctx context.Context) *Quick {
	s, ok := p.backend.(*sourceProgram)
	if !ok || !s.suitsQuickBuild() {
		return nil
	}
	t, err := s.b.toolchain(ctx, s.lang)
	if err != nil {
		return nil
	}
	key, err := s.buildKey(ctx)
	if _, slow := p.cache.Get(slowNamespace, key); err != nil || slow || p.cache.HasDir(buildNamespace, key) {
		return nil
	}
	std := cmp.Or(s.requested(s.spec.Lang), s.requested(s.spec.Prefer))
	s, t = s.under(std, t)
	if h := s.header(t); h != nil && s.testlib() == nil && h.ready() != "" {
		return nil
	}
	q := &Quick{Program: s.b.newProgram(p.name, p.language, &quickProgram{s, t, cache.Key(key, "quick"), std == nil}), key: key}
	q.overlay, q.ran = p.overlay, q.count
	if q.Build(ctx) != nil {
		return nil
	}
	return q
}

// Limit returns l with a time limit that ends a run as soon as it has proved the build slow.
func (q *Quick) Limit(l runner.Limits) runner.Limits {
	l.CPU = min(l.CPU, slowAfter+2*freeTime)
	return l
}

// Slow reports whether the runs so far have made the ordinary build worth its time.
func (q *Quick) Slow() bool { return time.Duration(q.spent.Load()) >= slowAfter }

func (q *Quick) count(r runner.Result) {
	if r.CPU > freeTime && !q.Slow() && time.Duration(q.spent.Add(int64(r.CPU-freeTime))) >= slowAfter {
		// The command may end before the ordinary build does, and the next one must not start over.
		_ = q.cache.Put(slowNamespace, q.key, nil)
	}
}

var (
	seesOptimisation = lazy.Regexp(`__OPTIMIZE|__NO_INLINE__|\bGCC\s+(?:optimize|target)\b`)
	seesStandard     = lazy.Regexp(`__cplusplus|__cpp_`)
	floatingPoint    = lazy.Regexp(`float|[dD]ouble|Real|real_dist|\d\.|\.\d|\b\d+[eE][-+]?\d`)
	roundingFlag     = lazy.Regexp(`\A(?:-m|-Ofast|-f.*(?:math|fp-))`)
)

// suitsQuickBuild reports whether s is C or C++ that, if it is correct, does the same with
// and without optimisation.
func (s *snapshot) suitsQuickBuild() bool {
	if _, isC := s.lang.hooks.(cHooks); !isC || len(s.lang.Compile) == 0 || len(s.lang.Link) > 0 ||
		s.tooLong != nil || s.startError != "" || s.driver != nil || s.ordinary != nil || s.derived {
		return false
	}
	// Except on plain amd64, the optimiser fuses a multiplication and an addition, which then round once.
	roundsAlike := runtime.GOARCH == "amd64" && !slices.ContainsFunc(slices.Concat(s.lang.Compile, s.spec.Flags), roundingFlag().MatchString)
	return !s.ownCodeMatches(seesOptimisation()) && (roundsAlike || !s.ownCodeMatches(floatingPoint()))
}

// ownCodeMatches reports whether pattern matches any code but that of testlib.h.
func (s *snapshot) ownCodeMatches(pattern *regexp.Regexp) bool {
	return slices.ContainsFunc(s.files, func(f *source) bool {
		return !f.isData && path.Base(f.path) != testlibName && pattern.Match(stripCode(f.data))
	})
}

// A quickProgram is the backend of a Quick.
type quickProgram struct {
	*sourceProgram
	t   *toolchain
	key string

	anyStandard bool // none was asked for
}

func (q *quickProgram) build(ctx context.Context) (*runConfig, error) {
	dir, err := q.b.Cache.Dir(ctx, buildNamespace, q.key, fillEntry(ctx, q.fill))
	if err != nil {
		return nil, err
	}
	config := new(runConfig)
	q.runFrom(dir, q.t, config)
	return config, nil
}

// fill tries C++17 first for a testlib program, as later standards' headers take twice as long to parse.
func (q *quickProgram) fill(ctx context.Context, dir string) error {
	if q.anyStandard && q.testlib() != nil && !q.ownCodeMatches(seesStandard()) && strings.HasPrefix(strings.Join(q.t.Values["{std}"], ""), "-std=gnu++2") {
		_, t := q.under(q.lang.standard("17"), q.t)
		if err := q.compileQuickly(ctx, t, dir); rejection(err) == nil {
			return err
		}
		if err := emptyDir(dir); err != nil {
			return err
		}
	}
	return q.compileQuickly(ctx, q.t, dir)
}

func (q *quickProgram) compileQuickly(ctx context.Context, t *toolchain, dir string) error {
	sources := *q.snapshot
	s, testlib := &sourceProgram{q.b, &sources}, q.testlib()
	sources.spec.Flags = slices.Concat(q.spec.Flags, []string{"-O0", "-w"})
	// This linker takes half as long over a static C++ library.
	if _, err := os.Stat(filepath.Join(filepath.Dir(t.Path), "ld.gold")); err == nil && runtime.GOARCH == "amd64" {
		sources.spec.Flags = append(sources.spec.Flags, "-Wl,-s", "-fuse-ld=gold")
	}
	if testlib == nil || strings.Contains(t.Version, "clang") {
		return s.compile(ctx, t, dir, "")
	}
	return s.compileWithTestlib(ctx, t, dir, testlib)
}
