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
	"strings"
	"syscall"
	"time"

	"github.com/judge/judge/internal/base/fsutil"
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
func store(ctx context.Context, p *problem.Problem, all []*candidate, o Options) error {
	if p.Samples != nil {
		return storeSamples(ctx, p, all, o)
	}
	dir := cmp.Or(p.Dir, filepath.Join(o.Problems, p.ID))
	tests, release, err := lockTests(ctx, dir)
	if err == nil {
		defer release()
		err = tests.add(ctx, p, all, o)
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
		_, _ = tests.scan(p, nil, "") // the folder need not be writable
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

func (f *testsFolder) add(ctx context.Context, p *problem.Problem, all []*candidate, o Options) error {
	taken, err := f.scan(p, withStatus(all, Withheld), o.Group)
	if err != nil {
		return err
	}
	fresh := withStatus(all, Withheld)
	if err := taken.assign(fresh, o, len(all) == 1); err != nil || len(fresh) == 0 {
		return err
	}
	if err := f.write(ctx, fresh, o.Group); err != nil {
		return err
	}
	for _, c := range fresh {
		c.markAdded(f.dir, ownLayout)
	}
	return nil
}

// scan returns the names in use, marks the candidates that repeat a test added since
// p was loaded, and cleans up after a killed judge.
func (f *testsFolder) scan(p *problem.Problem, fresh []*candidate, group string) (takenNames, error) {
	taken := namesOf(p)
	err := fs.WalkDir(f.FS(), ".", func(file string, entry fs.DirEntry, err error) error {
		switch ext := extension(file); {
		case err != nil || file == ".":
			return err
		case file == group && !entry.IsDir():
			return usageErrorf("%s is a link or a file, and tests go only into a real folder; choose another --group", filepath.Join(f.dir, file))
		case file != group && strings.EqualFold(file, group):
			return usageErrorf("group %q differs from %s only in letter case; write it that way", group, filepath.Join(f.dir, file))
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
			dir, _ := path.Split(file)
			itsGroup, _, _ := strings.Cut(dir, "/")
			if ext == ".in" && info.Mode().IsRegular() && covers(p, itsGroup, group) && !strings.HasPrefix(taken[key], "test ") {
				f.markDuplicatesOf(file, name, info.Size(), fresh)
			}
			taken[key] = cmp.Or(taken[key], filepath.Join(f.dir, file))
		}
		return nil
	})
	return taken, err
}

func (f *testsFolder) markDuplicatesOf(file, name string, size int64, fresh []*candidate) {
	for _, c := range fresh {
		if int64(len(c.input)) != size {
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

// write puts the files into the group's folder. An input is what makes a test, so its
// answer must appear first. It does, because a stage commits in the order of names.
func (f *testsFolder) write(ctx context.Context, fresh []*candidate, group string) error {
	if group != "" && f.Mkdir(group, 0o777) == nil { // NewStageIn reports a failure
		defer func() { _ = f.Remove(group) }() // only if it stayed empty
	}
	stage, err := fsutil.NewStageIn(f.Root, cmp.Or(group, "."), stagePrefix)
	if err != nil {
		return err
	}
	defer stage.Close()
	if err := stageTests(ctx, stage, stage, ownLayout, fresh); err != nil {
		return err
	}
	return stage.Commit()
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
