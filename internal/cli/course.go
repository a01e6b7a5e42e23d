package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"github.com/judge/judge/internal/batch"
	"github.com/judge/judge/internal/batch/submission"
	"github.com/judge/judge/internal/grade/suite"
	"github.com/judge/judge/internal/problem"
	"github.com/judge/judge/internal/problem/catalog"
	"github.com/judge/judge/internal/program"
	"github.com/judge/judge/internal/program/cache"
)

// A course is what `grade` grades a folder with. None of it comes from that
// folder, unless a flag names it.
type course struct {
	*app
	cmd     *cobra.Command
	dir     string
	builder *program.Builder // has no runner if workers do the grading
	index   *catalog.Index
	only    string            // --problem, as an id or a path
	loaded  *problem.Problem  // the same, if it is a path
	exclude map[string]string // folders without submissions, and why
	hidden  []string          // from programs
}

func (a *app) openCourse(cmd *cobra.Command, dir, only string, queued bool) (*course, error) {
	if err := errors.Join(needFolder("cannot grade", dir), a.checkProblemsFlag(cmd)); err != nil {
		return nil, err
	}
	a.graded = dir
	c := &course{app: a, cmd: cmd, dir: dir, only: only, exclude: map[string]string{}}
	if err := a.checkReports(); err != nil {
		return nil, err
	}
	if !queued {
		a.startRunner()
	}
	if err := c.chooseProblems(); err != nil {
		return nil, wrongCall(err)
	}
	if own := ownLanguages(); a.flags.languages == "" && own != "" && submission.Holds(dir, own) {
		a.warn("%s lies in the graded folder, so it is not read; give --languages if you trust it", own)
	}
	if folder, err := cache.DefaultDir(); err == nil {
		if err := submission.CheckCache(cmd.Context(), folder); err != nil {
			return nil, wrongCall(err)
		}
		c.exclude[folder] = "the judge's cache"
	}

	// A submission names its own interpreter and libraries, which could be a
	// classmate's program or the reference.
	c.hidden = append(credentialFiles(), dir)
	for folder := range c.exclude {
		c.hidden = append(c.hidden, folder)
	}
	for _, headers := range a.flags.include {
		c.exclude[headers] = "named by --include"
	}
	var err error
	if queued {
		c.builder, err = a.openReader()
	} else {
		c.builder, err = c.contained()
	}
	if err != nil {
		return nil, err
	}
	if ids := c.builder.Languages.IDs(); a.flags.lang != "" && !slices.Contains(ids, a.flags.lang) {
		return nil, wrongCallf("--lang %q: choose from: %s", a.flags.lang, strings.Join(ids, ", "))
	}
	return c, nil
}

// contained returns a builder that can run programs.
func (c *course) contained() (*program.Builder, error) {
	b, err := c.openBuilder(c.hidden...)
	if err != nil {
		return nil, err
	}
	return b, c.refuseUncontained(b.Runner)
}

// suiteOf returns the tests of p, with a time limit. One that must be derived is
// measured here even for a queue, so that all workers judge by the same.
func (c *course) suiteOf(ctx context.Context, p *problem.Problem) (_ *suite.Suite, err error) {
	b := c.builder
	if b.Runner == nil && p.Limits.Time == 0 && c.flags.timeLimit == 0 {
		if b, err = c.contained(); err != nil {
			return nil, fmt.Errorf("cannot derive the time limit of %s here, so give --time-limit: %w", p.ID, err)
		}
	}
	if b.Runner != nil {
		b.Runner.Hide(p.Dir)
	}
	return c.timed(ctx, suite.New(p, b))
}

// chooseProblems settles which problems names can stand for.
func (c *course) chooseProblems() (err error) {
	const reason = "holds problems, not submissions"
	usual := defaultFlags().problems
	for _, folder := range []string{usual, filepath.Join(c.dir, usual)} {
		// No flag names these, so a link could have a classmate's folder skipped.
		if info, err := os.Lstat(folder); err == nil && info.IsDir() {
			c.exclude[folder] = reason
		}
	}
	if c.cmd.Flags().Changed("problems") {
		c.exclude[c.flags.problems] = reason
		entries, _ := os.ReadDir(c.flags.problems) // the index reports a failure
		for _, entry := range entries {            // each may be a link to elsewhere
			folder := filepath.Join(c.flags.problems, entry.Name())
			if _, err := os.Stat(filepath.Join(folder, problem.ConfigFile)); err == nil || entry.Type()&os.ModeSymlink != 0 && catalog.Holds(folder) {
				c.exclude[folder] = reason
			}
		}
	} else {
		c.flags.problems = ""
		if needFolder("", usual) == nil && !strings.Contains(c.only, "/") {
			c.warn("./%s is skipped, as a graded repository must not supply its own tests; give --problems %[1]s if you trust it", usual)
		}
	}
	if c.index, err = c.catalog().Index(); err != nil {
		return err
	}
	if c.index.Unread != nil {
		c.warn("one problem's aliases cannot be read: %v", c.index.Unread)
	}
	switch name := c.only; {
	case strings.Contains(name, "/"):
		if c.loaded, err = c.findProblem(c.cmd, name); err != nil {
			return err
		}
		c.index.Prefer(c.loaded, name)
		c.exclude[c.loaded.Dir] = reason
	case name != "":
		if c.only, err = c.index.ID(name); err == nil && c.only == "" {
			if _, err = c.catalog().Find(name); err == nil { // it has fallen back on a folder or a zip file
				err = fmt.Errorf("unknown problem %q; to read it from disk, write ./%s", name, name)
			}
		}
	}
	return err
}

// find lists the submissions, of which there must be some.
func (c *course) find() (*submission.Set, error) {
	found, err := submission.Find(c.dir, submission.Rules{
		Problem: c.only, Identify: c.index.ID, Exclude: c.exclude,
		IsSource: func(name string) bool {
			return c.builder.Languages.ForFile(name) != "" || c.flags.lang != "" && !strings.EqualFold(filepath.Ext(name), ".md")
		},
		OneProgram: func(name string, files submission.Files) bool {
			_, err := batch.Open(c.builder, name, files, c.flags.lang, nil)
			return err == nil
		},
	})
	if err != nil || len(found.Entries) > 0 {
		return found, wrongCall(err)
	}
	found.Close()
	const listed = 20
	lines := []string{"no submissions in " + c.dir}
	if c.only == "" {
		lines[0] += "; lay them out as WHO/PROBLEM.ext, PROBLEM/WHO.ext or WHO/PROBLEM/, or give --problem"
	}
	for _, s := range found.Skipped[:min(len(found.Skipped), listed)] {
		lines = append(lines, s.Path+": "+s.Reason)
	}
	if more := len(found.Skipped) - listed; more > 0 {
		lines = append(lines, fmt.Sprintf("and %d more", more))
	}
	return nil, wrongCall(errors.New(strings.Join(lines, "\n")))
}

// serve loads the problems that have submissions, and says where each came from.
func (c *course) serve(ctx context.Context, found *submission.Set, add func(context.Context, string, *suite.Suite) error) error {
	var names []string
	for _, e := range found.Entries {
		names = append(names, e.Problem)
	}
	slices.Sort(names)
	for _, name := range slices.Compact(names) {
		p, err := c.loaded, error(nil)
		if p == nil {
			if p, err = c.findProblem(c.cmd, name); err != nil {
				return err
			}
		}
		s, err := c.suiteOf(ctx, p)
		if err != nil {
			return err
		}
		if err := add(ctx, name, s); err != nil {
			return wrongCall(err)
		}
		c.announce(s)
	}
	if len(names) > 0 && !c.json {
		fmt.Fprintln(c.stdout)
	}
	return nil
}
