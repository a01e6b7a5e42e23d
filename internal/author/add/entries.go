package add

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"slices"

	"github.com/judge/judge/internal/base/textfile"
	"github.com/judge/judge/internal/grade/suite"
	"github.com/judge/judge/internal/problem"
)

// entries are [[generator]] tables on their way to the end of a problem.toml. Appending
// leaves every byte of the user's as it is.
type entries struct {
	root       *os.Root // the problem's folder
	file       *os.File // nil if there is no problem.toml that can be written
	old, added []byte
}

// openEntries takes the candidates' entries that work, and sets the others to nil. One rule
// covers every reason why an entry may not: the problem is loaded with it, and without the
// flags that replace its parts, and must then make the same input.
func openEntries(ctx context.Context, s *suite.Suite, fresh []*candidate) *entries {
	e := new(entries)
	p := s.Problem
	// An entry's answer is the reference's, so files must keep one from --brute.
	usable := slices.ContainsFunc(fresh, func(c *candidate) bool { return c.entry != nil }) &&
		p.Reference != nil && !p.TrustBrute && e.open(p.Dir) == nil
	for _, c := range fresh {
		if c.entry != nil && (!usable || !e.try(ctx, s, c)) {
			c.entry = nil
		}
	}
	return e
}

func (e *entries) open(dir string) (err error) {
	if e.root, err = os.OpenRoot(dir); err != nil {
		return err
	}
	if e.file, err = e.root.OpenFile(problem.ConfigFile, os.O_RDWR|os.O_APPEND, 0); err != nil {
		return err
	}
	e.old, err = io.ReadAll(e.file)
	return err
}

// try adds the entry of c, if it works.
func (e *entries) try(ctx context.Context, s *suite.Suite, c *candidate) bool {
	table, err := c.entry.Config().Marshal()
	if err != nil {
		return false
	}
	added := slices.Concat(e.added, textfile.Paragraph(slices.Concat(e.old, e.added), string(table)))
	p, err := problem.LoadWith(e.root.FS(), s.Problem.ID, s.Problem.Dir, slices.Concat(e.old, added))
	if err != nil || p.CheckSpec() != nil {
		return false
	}
	tc, err := suite.New(p, s.Builder).Input(ctx, entryTest(&p.Generators[len(p.Generators)-1]))
	if err != nil {
		return false
	}
	if sum, err := tc.Input.Digest(); err != nil || sum != digest(c.input) {
		return false
	}
	e.added = added
	return true
}

// write appends all the entries, or none.
func (e *entries) write() error {
	if len(e.added) == 0 {
		return nil
	}
	_, err := e.file.Write(e.added)
	if err = cmp.Or(err, e.file.Sync()); err != nil {
		_ = e.file.Truncate(int64(len(e.old)))
		return fmt.Errorf("cannot add to %s: %w", problem.ConfigFile, err)
	}
	return nil
}

func (e *entries) close() {
	if e.file != nil {
		e.file.Close()
	}
	if e.root != nil {
		e.root.Close()
	}
}

// entryTest returns the only test of an entry.
func entryTest(g *problem.Generator) problem.Test { return g.Test(g.FirstSeed()) }
