package add

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"syscall"
	"time"

	"github.com/judge/judge/internal/base/fsutil"
	"github.com/judge/judge/internal/grade/suite"
	"github.com/judge/judge/internal/grade/testcase"
	"github.com/judge/judge/internal/problem"
)

// stagePrefix starts the hidden name under which new tests are staged.
const stagePrefix = ".judge-add-"

// ownLayout is that of the files in a tests folder.
var ownLayout = problem.Layout{Input: problem.Pattern{Suffix: ".in"}, Answer: problem.Pattern{Suffix: ".ans"}}

// A testsFolder is a problem's tests folder. No link leads out of it.
type testsFolder struct {
	*os.Root
	dir    string // for messages
	locked bool   // no other judge is adding to it
}

// store names and writes the candidates that are new: all of them, or none.
func store(ctx context.Context, s *suite.Suite, all []*candidate, o Options) error {
	p := s.Problem
	if p.Samples != nil {
		return storeSamples(ctx, p, all, o)
	}
	dir := cmp.Or(p.Dir, filepath.Join(o.Problems, p.ID))
	tests, release, err := lockTests(ctx, dir)
	if err == nil {
		defer release()
		err = tests.add(ctx, s, all, o)
	}
	if err != nil && !errors.As(err, new(UsageError)) {
		return fmt.Errorf("cannot write to %s: %w", filepath.Join(dir, "tests"), err)
	}
	return err
}

// removeLeftovers cleans up as store does, for a call that stores nothing. Its inputs may
// be duplicates because a judge was killed just after it stored them.
func removeLeftovers(ctx context.Context, p *problem.Problem) {
	if _, err := os.Stat(filepath.Join(p.Dir, "tests")); err != nil || p.Dir == "" || p.Samples != nil {
		return
	}
	if tests, release, err := lockTests(ctx, p.Dir); err == nil {
		defer release()
		_, _ = tests.scan(p, nil) // the folder need not be writable
	}
}

// lockTests opens the tests folder in dir, and waits until no other judge is adding to it.
func lockTests(ctx context.Context, dir string) (tests *testsFolder, release func(), err error) {
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return nil, nil, err
	}
	parent, err := os.OpenRoot(dir)
	if err != nil {
		return nil, nil, err
	}
	defer parent.Close()
	if err := parent.Mkdir("tests", 0o777); err != nil && !errors.Is(err, fs.ErrExist) {
		return nil, nil, err
	}
	root, err := parent.OpenRoot("tests")
	if err != nil {
		return nil, nil, err
	}
	lock, err := root.Open(".")
	if err != nil {
		root.Close()
		return nil, nil, err
	}
	release = func() { lock.Close(); root.Close() }
	for ctx.Err() == nil {
		// On a file system without locks, the stage still overwrites nothing.
		if err := syscall.Flock(int(lock.Fd()), syscall.LOCK_EX|syscall.LOCK_NB); !errors.Is(err, syscall.EWOULDBLOCK) {
			return &testsFolder{root, filepath.Join(dir, "tests"), err == nil}, release, nil
		}
		time.Sleep(5 * time.Millisecond)
	}
	release()
	return nil, nil, ctx.Err()
}

func (f *testsFolder) add(ctx context.Context, s *suite.Suite, all []*candidate, o Options) error {
	taken, err := f.scan(s.Problem, withStatus(all, Withheld))
	if err != nil {
		return err
	}
	fresh := withStatus(all, Withheld)
	if err := taken.assign(fresh, o, len(all) == 1); err != nil || len(fresh) == 0 {
		return err
	}
	entries := openEntries(ctx, s, fresh)
	defer entries.close()
	files := slices.DeleteFunc(slices.Clone(fresh), func(c *candidate) bool { return c.entry != nil })
	if err := f.write(ctx, files, entries.write); err != nil {
		return err
	}
	for _, c := range fresh {
		if c.entry == nil {
			c.markAdded(f.dir, ownLayout)
		} else {
			c.Status, c.Name, c.Input = Added, entryTest(c.entry).Name, filepath.Join(s.Problem.Dir, problem.ConfigFile)
		}
	}
	return nil
}

// scan returns the names in use, marks the candidates that repeat a test added since
// p was loaded, and cleans up after a killed judge.
func (f *testsFolder) scan(p *problem.Problem, fresh []*candidate) (takenNames, error) {
	taken, groups := namesOf(p), groupsOf(fresh)
	err := fs.WalkDir(f.FS(), ".", func(file string, entry fs.DirEntry, err error) error {
		alike := slices.IndexFunc(groups, func(group string) bool { return strings.EqualFold(file, group) })
		switch ext := extension(file); {
		case err != nil || file == ".":
			return err
		case alike >= 0 && file == groups[alike] && !entry.IsDir():
			return usageErrorf("%s is a link or a file, and tests go only into a real folder; choose another --group", filepath.Join(f.dir, file))
		case alike >= 0 && file != groups[alike]:
			return usageErrorf("group %q differs from %s only in letter case; write it that way", groups[alike], filepath.Join(f.dir, file))
		case strings.HasPrefix(entry.Name(), "."):
			if f.locked && strings.HasPrefix(entry.Name(), stagePrefix) {
				f.removeLeftover(file, entry.IsDir())
			}
			if entry.IsDir() {
				return fs.SkipDir
			}
		case ext == ".in" || isAnswer(file):
			info, err := f.Lstat(file)
			if err != nil {
				return nil //nolint:nilerr // removeLeftover has just removed it
			}
			name := trimExt(file)
			key := nameKey(name)
			if ext == ".in" && info.Mode().IsRegular() && !strings.HasPrefix(taken[key], "test ") {
				f.markDuplicatesOf(p, file, name, info.Size(), fresh)
			}
			taken[key] = cmp.Or(taken[key], filepath.Join(f.dir, file))
		}
		return nil
	})
	return taken, err
}

func (f *testsFolder) markDuplicatesOf(p *problem.Problem, file, name string, size int64, fresh []*candidate) {
	dir, _ := path.Split(file)
	group, _, _ := strings.Cut(dir, "/")
	for _, c := range fresh {
		if int64(len(c.input)) != size || !covers(p, group, c.group) {
			continue
		}
		if text, err := f.ReadFile(file); err == nil && bytes.Equal(text, c.input) {
			c.Status, c.Name = Duplicate, name
		}
	}
}

// removeLeftover removes what a killed judge staged, and any answer that it put in
// place without its input. A leftover is a stage's folder, or from the first release
// a file named stagePrefix + RANDOM + "-" + NAME.
func (f *testsFolder) removeLeftover(leftover string, isDir bool) {
	removeIfOrphan := func(staged, name string) {
		test, ok := strings.CutSuffix(path.Join(path.Dir(leftover), name), ".ans")
		stagedInfo, _ := f.Lstat(staged)
		answerInfo, _ := f.Lstat(test + ".ans")
		if _, err := f.Lstat(test + ".in"); ok && errors.Is(err, fs.ErrNotExist) && os.SameFile(stagedInfo, answerInfo) {
			_ = f.Remove(test + ".ans")
		}
	}
	if isDir {
		entries, _ := fs.ReadDir(f.FS(), leftover)
		for _, entry := range entries {
			removeIfOrphan(path.Join(leftover, entry.Name()), entry.Name())
		}
	} else {
		_, name, _ := strings.Cut(strings.TrimPrefix(path.Base(leftover), stagePrefix), "-")
		removeIfOrphan(leftover, name)
	}
	_ = f.RemoveAll(leftover)
}

func groupsOf(all []*candidate) (groups []string) {
	for _, c := range all {
		if !slices.Contains(groups, c.group) {
			groups = append(groups, c.group)
		}
	}
	return groups
}

// write puts the files into their groups' folders, and then calls last. An input is what
// makes a test, so its answer must appear first. It does, because a stage commits in the
// order of names.
func (f *testsFolder) write(ctx context.Context, fresh []*candidate, last func() error) error {
	var stages []*fsutil.Stage
	for _, group := range groupsOf(fresh) {
		if group != "" && f.Mkdir(group, 0o777) == nil { // NewStageIn reports a failure
			defer func() { _ = f.Remove(group) }() // only if it stayed empty
		}
		stage, err := fsutil.NewStageIn(f.Root, cmp.Or(group, "."), stagePrefix)
		if err != nil {
			return err
		}
		defer stage.Close()
		stages = append(stages, stage)
		members := slices.DeleteFunc(slices.Clone(fresh), func(c *candidate) bool { return c.group != group })
		if err := stageTests(ctx, stage, stage, ownLayout, members); err != nil {
			return err
		}
	}
	if err := ctx.Err(); err != nil {
		return err
	}
	return commit(stages, last)
}

// commit commits the stages in order, and then calls last, if that is set. After a failure
// it takes back all of them.
func commit(stages []*fsutil.Stage, last func() error) (err error) {
	for i := 0; i < len(stages) && err == nil; i++ {
		err = stages[i].Commit()
	}
	if err == nil && last != nil {
		err = last()
	}
	if err != nil {
		for _, stage := range slices.Backward(stages) {
			stage.TakeBack()
		}
	}
	return err
}

// stageTests writes the candidates' files to the stages of their folders.
func stageTests(ctx context.Context, inputs, answers *fsutil.Stage, layout problem.Layout, fresh []*candidate) error {
	add := func(stage *fsutil.Stage, name string, content testcase.Data) error {
		return stage.Add(path.Base(name), func(file *os.File) error {
			return cmp.Or(content.Copy(ctx, file), file.Sync(), ctx.Err())
		})
	}
	for _, c := range fresh {
		err := add(inputs, layout.Input.Path(c.Name), testcase.Bytes(c.input))
		if err == nil && c.answer != nil {
			err = add(answers, layout.Answer.Path(c.Name), *c.answer)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (c *candidate) markAdded(dir string, layout problem.Layout) {
	c.Status, c.Input = Added, filepath.Join(dir, layout.Input.Path(c.Name))
	if c.answer != nil {
		c.Answer = filepath.Join(dir, layout.Answer.Path(c.Name))
	}
}
