package grade

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"io"

	"github.com/judge/judge/internal/base/spool"
	"github.com/judge/judge/internal/base/units"
	"github.com/judge/judge/internal/grade/kind"
	"github.com/judge/judge/internal/grade/suite"
	"github.com/judge/judge/internal/grade/testcase"
	"github.com/judge/judge/internal/problem"
	"github.com/judge/judge/internal/program"
	"github.com/judge/judge/internal/result"
)

// What a program prints is saved for the user if it is too long to show. The files are in
// the cache under the digest of their content, so no run overwrites another's.
const (
	printedNamespace = "printed"
	printedLimit     = 256 * units.MiB // of those files; each edit of a program can add more
)

// How much of each stream a [result.Printed] holds.
const (
	givenBytes = units.MiB // on the user's own input
	testBytes  = 16 * units.KiB
)

// AddPaths saves the long streams of a failure that was judged without that, by running the
// test again. If it fails in the same way, that run replaces c, so that c agrees with the files.
func AddPaths(ctx context.Context, s *suite.Suite, prog *program.Program, limits problem.Limits, tc testcase.Case, c *result.Case) {
	f := c.Failure
	if f == nil || f.Expected.Short() && f.Got.Short() && f.Stderr.Short() && (f.PassInput == nil || f.PassInput.Short()) {
		return
	}
	t := newTestRun(s, prog, limits, tc)
	if t.save = true; t.judge(ctx) == nil && t.result.Verdict == c.Verdict {
		*c = t.result
	}
}

// askForStreams has the run of a test keep what Options.Show promises.
func (g *grading) askForStreams(run *testRun, at int) {
	t := g.problem.Tests[at]
	alone, unanswered := g.Test != "" && len(g.selected) == 1, t.Input != nil && run.request.Case.NoAnswer != ""
	if alone || unanswered {
		run.show = func(c *result.Case) int64 {
			if c.Verdict == result.AC && (alone || c.Unchecked) {
				return testBytes
			}
			return 0
		}
	}
	g.mu.Lock()
	defer g.mu.Unlock()
	run.save = !g.problem.Group(t.Group).Hidden && (at < g.firstFailed || unanswered)
}

// describeStreams adds to the result what t.save and t.show ask for.
func (t *testRun) describeStreams(ctx context.Context, o *kind.Outcome, output, stderr, unjudged *io.SectionReader) {
	c := &t.result
	if f := c.Failure; f != nil && t.save {
		if !f.Expected.Short() {
			f.Expected.Path, _ = t.suite.Path(ctx, t.request.Case.Answer) // the verdict stands without it
		}
		f.Got.Path, f.Stderr.Path = t.saveIfLong(ctx, f.Got, output), t.saveIfLong(ctx, f.Stderr, stderr)
	}
	if t.show == nil {
		return
	}
	n := t.show(c)
	if n == 0 {
		return
	}
	whole := func(r *io.SectionReader) result.Excerpt {
		e := headUpTo(r, n)
		if t.save {
			e.Path = t.saveIfLong(ctx, e, r)
		}
		return e
	}
	var stdout result.Excerpt
	if !o.Interactive {
		stdout = whole(output)
	}
	c.Printed = result.NewPrinted(stdout, whole(stderr))
	if c.OutputFile = t.suite.Problem.IO.Output; unjudged.Size() > 0 {
		c.Unjudged = new(headUpTo(unjudged, n))
	}
}

// saveIfLong returns a file with all of r, of which e is an excerpt. It returns "" if e is
// short, or if r cannot be saved.
func (t *testRun) saveIfLong(ctx context.Context, e result.Excerpt, r *io.SectionReader) string {
	if e.Short() || e.Size != r.Size() {
		return ""
	}
	copyTo := func(w io.Writer) error {
		_, err := io.Copy(w, io.NewSectionReader(r, 0, r.Size()))
		return err
	}
	digest, store := sha256.New(), t.suite.Builder.Cache
	readErr := copyTo(digest)
	store.TrimNamespace(printedNamespace, printedLimit)
	entry, err := store.File(ctx, printedNamespace, hex.EncodeToString(digest.Sum(nil)), copyTo)
	if cmp.Or(readErr, err) != nil {
		return ""
	}
	return entry.Path
}

// A lossySpool ignores a full disk, which must not fail a run for the sake of its stderr.
type lossySpool struct{ *spool.Spool }

func (s lossySpool) Write(p []byte) (int, error) {
	_, _ = s.Spool.Write(p) // the spool keeps what came before
	return len(p), nil
}
