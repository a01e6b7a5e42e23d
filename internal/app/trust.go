package app

import (
	"context"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/judge/judge/internal/batch/submission"
	"github.com/judge/judge/internal/problem"
	"github.com/judge/judge/internal/problem/catalog"
	"github.com/judge/judge/internal/program"
	"github.com/judge/judge/internal/program/cache"
	"github.com/judge/judge/internal/program/fault"
	"github.com/judge/judge/runner"
)

// This file is the trust policy. Submissions are other people's code, and so is every
// file in their folder. Nothing from there may choose the problems, the languages or the
// cache, unless an option names it, and no submission runs uncontained by default.

// uncontained reports whether "auto" found no isolation that works.
func (a *App) uncontained(r *runner.Runner) bool {
	return a.Isolation == runner.Auto && r.Isolation() == runner.None
}

// openContainedBuilder is openBuilder for other people's programs.
func (a *App) openContainedBuilder(hide ...string) (*program.Builder, error) {
	b, err := a.openBuilder(hide...)
	if err == nil && a.uncontained(b.Runner) {
		err = Usagef("this machine cannot isolate programs, so a submission could read the answers or change others' results\n" +
			"--isolation full says what it lacks; --isolation none accepts the risk")
	}
	if err == nil && b.LowLimits() != "" {
		a.warnOnce(fault.Warning(b.LowLimits()))
	}
	return b, err
}

// warnIfUncontained warns once. Call it before running a program that is not the judge's own.
func (a *App) warnIfUncontained(r *runner.Runner) {
	if a.uncontained(r) {
		a.warnOnce("programs run without isolation, so judge only code that you trust\n" +
			"--isolation full says what this machine lacks; --isolation none accepts it")
	}
}

// Languages returns the built-in languages with those of LanguagesFile, or else with
// those of the user's own file. After an error it returns the built-in ones.
func (a *App) Languages() (*program.Languages, error) { return a.languagesOutside(a.graded) }

// languagesOutside is Languages, but ignores the user's own file inside these folders.
func (a *App) languagesOutside(untrusted ...string) (*program.Languages, error) {
	file := a.LanguagesFile
	if own := ownLanguagesFile(); file == "" && own != "" &&
		!slices.ContainsFunc(untrusted, func(dir string) bool { return submission.Contains(dir, own) }) {
		file = own
	}
	return program.LoadLanguages(file)
}

// ownLanguagesFile returns the path of the user's languages.toml, or "" if there is none.
func ownLanguagesFile() string {
	if config, err := os.UserConfigDir(); err == nil && filepath.IsAbs(config) {
		own := filepath.Join(config, "judge", "languages.toml")
		if _, err := os.Lstat(own); err == nil {
			return own
		}
	}
	return ""
}

// applyTrust decides what the batch may be graded with, which folders hold no
// submissions, and which paths programs may not see.
func (s *batchSession) applyTrust(ctx context.Context) error {
	s.graded = s.dir
	s.trustProblemsFolder()
	if err := s.indexProblems(); err != nil {
		return usage(err)
	}
	if own := ownLanguagesFile(); s.LanguagesFile == "" && own != "" && submission.Contains(s.dir, own) {
		s.warn("%s lies in the graded folder, so it is not read; give --languages if you trust it", own)
	}
	if folder, err := cache.DefaultDir(); err == nil {
		if err := submission.CheckCache(ctx, folder); err != nil {
			return usage(err)
		}
		s.exclude[folder] = "the judge's cache"
	}
	for _, path := range s.Overrides.Programs() {
		s.exclude[path] = "one of the problem's programs"
	}
	if path := s.Overrides.Spec; path != "" {
		s.exclude[path] = "the problem's spec"
	}
	// A submission names its own interpreter and libraries, which could be a
	// classmate's program or the reference.
	s.hide = slices.AppendSeq(append(credentialFiles(), s.dir), maps.Keys(s.exclude))
	for _, headers := range s.Include {
		s.exclude[headers] = "named by --include"
	}
	return nil
}

const holdsProblems = "holds problems, not submissions"

// trustProblemsFolder drops the folder of problems, unless the user named it. If the one
// problem is open already, the folder only tells which names are those of other problems.
func (s *batchSession) trustProblemsFolder() {
	for _, folder := range []string{DefaultProblems, filepath.Join(s.dir, DefaultProblems)} {
		// A link of this name is not followed: it could exclude a classmate's folder.
		if info, err := os.Lstat(folder); err == nil && info.IsDir() {
			s.exclude[folder] = holdsProblems
		}
	}
	if !s.ProblemsGiven && s.opened == nil {
		s.Problems = ""
		if needFolder("", DefaultProblems) == nil && !catalog.IsPath(s.only) {
			s.warn("./%s is skipped, as a graded repository must not supply its own tests; give --problems %[1]s if you trust it", DefaultProblems)
		}
		return
	}
	s.exclude[s.Problems] = holdsProblems
	entries, _ := os.ReadDir(s.Problems) // the index reports a failure
	for _, entry := range entries {      // each may be a link to elsewhere
		folder := filepath.Join(s.Problems, entry.Name())
		if _, err := os.Stat(filepath.Join(folder, problem.ConfigFile)); err == nil || entry.Type()&os.ModeSymlink != 0 && catalog.Holds(folder) {
			s.exclude[folder] = holdsProblems
		}
	}
}

// indexProblems decides which problems a file's name may refer to. Only a path that the
// user gave is ever read as one.
func (s *batchSession) indexProblems() (err error) {
	if s.index, err = s.Catalog().Index(); err != nil {
		return err
	}
	if s.index.Unread != nil {
		s.warn("one problem's aliases cannot be read: %v", s.index.Unread)
	}
	switch name := s.only; {
	case s.opened == nil && catalog.IsPath(name):
		if s.opened, err = s.openProblem(name); err != nil {
			return err
		}
		s.onClose(s.opened.Close)
		fallthrough
	case s.opened != nil:
		s.index.Prefer(s.opened, name)
		if s.opened.Dir != "" {
			s.exclude[s.opened.Dir] = holdsProblems
		}
	case name != "":
		if s.only, err = s.index.ID(name); err != nil || s.only != "" {
			return err
		}
		p, err := s.Catalog().Find(name)
		if err != nil {
			return err
		}
		p.Close() // Find took the name for a folder or a zip file
		return fmt.Errorf("unknown problem %q; to read it from disk, write ./%s", name, name)
	}
	return nil
}
