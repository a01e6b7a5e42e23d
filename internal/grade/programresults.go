package grade

import (
	"cmp"
	"context"
	"fmt"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/judge/judge/internal/base/display"
	"github.com/judge/judge/internal/problem"
	"github.com/judge/judge/internal/program"
	"github.com/judge/judge/internal/program/memo"
	"github.com/judge/judge/internal/result"
)

// ProgramResults are the cached results of one program, for one set of limits, one
// checker and one level of isolation.
type ProgramResults struct {
	cache  *ResultCache
	prog   *program.Program
	key    string // of prog
	limits problem.Limits
	table  *memo.Table // by content key
	runs   atomic.Int64

	// byName holds the results that quote the program's file name, as a traceback does.
	// Copies of one source under other names share table, but cannot share those.
	byName     func() *memo.Table
	usedByName atomic.Bool
}

// A cacheEntry is one stored result.
type cacheEntry struct {
	result.Case
	Machine string `json:"machine,omitempty"` // set if another might give another verdict
	Program string `json:"program,omitempty"` // set if the result quotes this name
}

// Open returns a program's results, and builds nothing. Call Save when done with them.
func (rc *ResultCache) Open(ctx context.Context, prog *program.Program, limits problem.Limits) (*ProgramResults, error) {
	s := rc.suite
	key, err := prog.Key(ctx)
	if err != nil {
		return nil, err
	}
	checker, err := s.CheckerKey(ctx)
	if err != nil {
		return nil, err
	}
	parts := []string{s.Problem.ID, key, checker, fmt.Sprintf("%+v", runLimits(limits))}
	if s.MayUseStreams(prog) { // the same source, submitted, may not
		parts = append(parts, "brute force")
	}
	pr := &ProgramResults{cache: rc, prog: prog, key: key, limits: limits}
	pr.table = pr.openTable(parts...)
	pr.byName = sync.OnceValue(func() *memo.Table {
		pr.usedByName.Store(true)
		return pr.openTable(append(parts, prog.Name())...)
	})
	return pr, nil
}

func (pr *ProgramResults) openTable(parts ...string) *memo.Table {
	b := pr.cache.suite.Builder
	return memo.Open(b.Cache, string(pr.cache.purpose), append([]string{fmt.Sprint(b.Runner.Isolation()), b.LowLimits()}, parts...)...)
}

// Save writes what has not been written yet.
func (pr *ProgramResults) Save() {
	pr.table.Save()
	if pr.usedByName.Load() {
		pr.byName().Save()
	}
}

// Runs returns how many times Judge has run the program.
func (pr *ProgramResults) Runs() int { return int(pr.runs.Load()) }

// Compiles reports whether the program is known to compile.
func (pr *ProgramResults) Compiles() bool { return !pr.table.Empty() }

// Lookup returns the program's result on a test, if one is cached that holds here.
func (pr *ProgramResults) Lookup(ctx context.Context, t problem.Test) (result.Case, bool) {
	content, ok := pr.cache.knownContent(ctx, t)
	if !ok {
		return result.Case{}, false
	}
	return pr.get(t, content)
}

// Judge returns the program's result on a test, and builds and runs the program unless
// that is cached. As with Test, a JE is the error, and so is never cached.
func (pr *ProgramResults) Judge(ctx context.Context, t problem.Test) (result.Case, error) {
	if c, ok := pr.Lookup(ctx, t); ok {
		return c, nil
	}
	tc, content, err := pr.cache.load(ctx, t)
	if err != nil {
		return result.Case{}, err
	}
	if c, ok := pr.get(t, content); ok {
		return c, nil
	}
	if err := pr.prog.Build(ctx); err != nil {
		return result.Case{}, err
	}
	pr.runs.Add(1)
	c, err := Test(ctx, pr.cache.suite, pr.prog, pr.limits, tc)
	if err = cmp.Or(err, ctx.Err()); err != nil {
		return result.Case{}, err
	}
	return pr.put(c, t, content), nil
}

// Forget drops a result, so that the next call measures it again.
func (pr *ProgramResults) Forget(ctx context.Context, t problem.Test) {
	if content, ok := pr.cache.knownContent(ctx, t); ok {
		pr.table.Forget(content)
	}
}

// addDialogue is AddDialogue, and caches the longer result.
func (pr *ProgramResults) addDialogue(ctx context.Context, t problem.Test, c *result.Case) {
	tc, content, err := pr.cache.load(ctx, t)
	if err == nil && AddDialogue(ctx, pr.cache.suite, pr.prog, pr.limits, tc, c) && ctx.Err() == nil {
		pr.put(*c, t, content)
	}
}

func (pr *ProgramResults) get(t problem.Test, content string) (result.Case, bool) {
	var e cacheEntry
	found := pr.table.Get(content, &e)
	if found && e.Program != "" && e.Program != pr.prog.Name() {
		e = cacheEntry{}
		found = pr.byName().Get(content, &e)
	}
	c := pr.forTest(e.Case, t)
	otherMachine := e.Machine != "" && e.Machine != pr.cache.machine
	lostDetails := e.Hidden && !c.Hidden // the group is no longer hidden
	return c, found && !otherMachine && !lostDetails
}

// put caches a result, unless it may be the machine's fault, and returns it as a later get would.
func (pr *ProgramResults) put(c result.Case, t problem.Test, content string) result.Case {
	if pr.cache.purpose == ForVerifying {
		c.Failure = nil
	}
	if c = pr.forTest(c, t); c.LowLimit != "" {
		return c
	}
	e := cacheEntry{Case: c}
	if e.Name, e.Group = "", ""; c.Failure != nil {
		e.Failure = new(*c.Failure)
		e.Failure.InputPath = ""
	}
	if limitsOf(pr.limits).Marginal(c) {
		e.Machine = pr.cache.machine
	}
	if c.Failure != nil && strings.Contains(c.Failure.Stderr.Text, pr.prog.Name()) {
		e.Program = pr.prog.Name()
		pr.byName().Put(content, e)
	}
	pr.table.Put(content, e)
	return c
}

// forTest fills in what differs between tests that have the same content.
func (pr *ProgramResults) forTest(c result.Case, t problem.Test) result.Case {
	c.Name, c.Group = t.Name, t.Group
	c.Hidden = pr.cache.purpose == ForGrading && pr.cache.suite.Problem.Group(t.Group).Hidden
	c.Redact()
	if c.Failure != nil && t.Input != nil {
		c.Failure.InputPath = t.Input.Disk
	}
	return c
}

// diagnosisKey returns where byName keeps the diagnosis of a failure, which names the program's files.
func (pr *ProgramResults) diagnosisKey(c *result.Case) string {
	content, _ := pr.cache.known.Load(c.Name) // c was looked up or judged
	return memo.Key("diagnosis", fmt.Sprint(content), string(c.Verdict))
}

// Compile errors are cached beside the results, which may be the only part of the
// cache that CI keeps. They are stored by the program's name, which they quote.
func (pr *ProgramResults) compileErrors() *memo.Table { return pr.openTable("compile errors", pr.key) }

// lookupCompileError returns the program's cached compile error, or nil.
func (pr *ProgramResults) lookupCompileError() error {
	var output string
	if pr.Compiles() || !pr.compileErrors().Get(memo.Key(pr.prog.Name()), &output) {
		return nil
	}
	return &program.CompileError{Output: output}
}

// saveCompileError caches an error that will happen again, unlike a broken limit.
func (pr *ProgramResults) saveCompileError(failure *program.CompileError) {
	if !failure.Limit {
		table := pr.compileErrors()
		table.Put(memo.Key(pr.prog.Name()), display.ValidUTF8([]byte(failure.Output)))
		table.Save()
	}
}
