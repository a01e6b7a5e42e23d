package add

import (
	"cmp"
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strings"
	"syscall"
	"time"

	"github.com/judge/judge/internal/grade/testcase"
	"github.com/judge/judge/internal/problem"
)

// A file is written whole under a hidden name, stagePrefix + RANDOM + "-" + NAME,
// and then linked to NAME, which unlike renaming replaces nothing.
const stagePrefix = ".judge-add-"

// A shelf is a problem's tests folder. No path leads out of it.
type shelf struct {
	*os.Root
	dir    string
	locked bool // no other judge is adding to it
}

// store names and writes the candidates that are new: all of them, or none.
func store(ctx context.Context, p *problem.Problem, all []*candidate, o Options) error {
	dir := cmp.Or(p.Dir, filepath.Join(o.Problems, p.ID))
	s, release, err := openShelf(ctx, dir)
	if err == nil {
		defer release()
		err = s.put(ctx, p, all, o)
	}
	if err != nil && !errors.As(err, new(UsageError)) {
		return fmt.Errorf("cannot write to %s: %w", filepath.Join(dir, "tests"), err)
	}
	return err
}

// openShelf opens the tests folder in dir, once no other judge is adding to it.
func openShelf(ctx context.Context, dir string) (s *shelf, release func(), err error) {
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return nil, nil, err
	}
	folder, err := os.OpenRoot(dir)
	if err != nil {
		return nil, nil, err
	}
	defer folder.Close()
	if err := folder.Mkdir("tests", 0o777); err != nil && !errors.Is(err, fs.ErrExist) {
		return nil, nil, err
	}
	root, err := folder.OpenRoot("tests")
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
		// Where a file system has no locks, the links still keep files from being replaced.
		if err := syscall.Flock(int(lock.Fd()), syscall.LOCK_EX|syscall.LOCK_NB); !errors.Is(err, syscall.EWOULDBLOCK) {
			return &shelf{root, filepath.Join(dir, "tests"), err == nil}, release, nil
		}
		time.Sleep(5 * time.Millisecond)
	}
	release()
	return nil, nil, ctx.Err()
}

func (s *shelf) put(ctx context.Context, p *problem.Problem, all []*candidate, o Options) (err error) {
	taken, err := s.scan(p, without(all, Duplicate), o.Group)
	if err != nil {
		return err
	}
	fresh := without(all, Duplicate)
	if err := taken.assign(fresh, o, len(all) == 1); err != nil || len(fresh) == 0 {
		return err
	}
	if o.Group != "" && s.Mkdir(o.Group, 0o777) == nil { // any failure shows at the first file
		defer func() {
			if err != nil {
				_ = s.Remove(o.Group)
			}
		}()
	}
	if err := s.write(ctx, fresh); err != nil {
		return err
	}
	for _, c := range fresh {
		c.Status, c.Input = Added, filepath.Join(s.dir, c.Name+".in")
		if c.answer != nil {
			c.Answer = filepath.Join(s.dir, c.Name+".ans")
		}
	}
	return nil
}

// scan returns the names in use, and marks the candidates that repeat a test
// which has been added since p was loaded.
func (s *shelf) scan(p *problem.Problem, fresh []*candidate, group string) (takenNames, error) {
	taken := takenNames{}
	for _, t := range p.Tests {
		taken[nameKey(t.Name)] = fmt.Sprintf("test %q", t.Name)
	}
	err := fs.WalkDir(s.FS(), ".", func(file string, entry fs.DirEntry, err error) error {
		name, ext := strings.TrimSuffix(file, path.Ext(file)), strings.ToLower(path.Ext(file))
		switch {
		case err != nil || file == ".":
			return err
		case file == group && !entry.IsDir():
			return usageErrorf("%s is a link or a file, and tests go only into a real folder; choose another --group", filepath.Join(s.dir, file))
		case file != group && strings.EqualFold(file, group):
			return usageErrorf("group %q differs from %s only in letter case; write it that way", group, filepath.Join(s.dir, file))
		case strings.HasPrefix(entry.Name(), stagePrefix):
			s.recover(file)
		case strings.HasPrefix(entry.Name(), ".") && entry.IsDir():
			return fs.SkipDir
		case strings.HasPrefix(entry.Name(), "."), ext != ".in" && ext != ".ans" && ext != ".out":
		default:
			info, err := s.Lstat(file)
			if err != nil {
				return nil //nolint:nilerr // recover has just removed it
			}
			folder, _ := path.Split(file)
			folder, _, _ = strings.Cut(folder, "/")
			if ext == ".in" && info.Mode().IsRegular() && covers(p, folder, group) && !strings.HasPrefix(taken[nameKey(name)], "test ") {
				s.markRepeats(file, name, info.Size(), fresh)
			}
			taken[nameKey(name)] = cmp.Or(taken[nameKey(name)], filepath.Join(s.dir, file))
		}
		return nil
	})
	return taken, err
}

func (s *shelf) markRepeats(file, name string, size int64, fresh []*candidate) {
	for _, c := range fresh {
		if int64(len(c.input)) != size {
			continue
		}
		if text, err := s.ReadFile(file); err == nil && string(text) == string(c.input) {
			c.Status, c.Name = Duplicate, name
		}
	}
}

// recover clears away a staged file that a killed judge left, and the answer
// linked to it if its input never followed.
func (s *shelf) recover(staged string) {
	if !s.locked {
		return
	}
	_, name, _ := strings.Cut(strings.TrimPrefix(path.Base(staged), stagePrefix), "-")
	if test, ok := strings.CutSuffix(path.Join(path.Dir(staged), name), ".ans"); ok {
		own, _ := s.Lstat(staged)
		answer, _ := s.Lstat(test + ".ans")
		if _, err := s.Lstat(test + ".in"); errors.Is(err, fs.ErrNotExist) && os.SameFile(own, answer) {
			_ = s.Remove(test + ".ans")
		}
	}
	_ = s.Remove(staged)
}

// write stages every file and then links them all, each answer before its input:
// an input is what makes a test.
func (s *shelf) write(ctx context.Context, fresh []*candidate) error {
	var staged, targets []string
	defer func() {
		for _, file := range staged {
			_ = s.Remove(file)
		}
	}()
	mark := stagePrefix + rand.Text() + "-"
	stage := func(target string, content testcase.Data) error {
		hidden := path.Join(path.Dir(target), mark+path.Base(target))
		f, err := s.OpenFile(hidden, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o666)
		if err != nil {
			return err
		}
		staged, targets = append(staged, hidden), append(targets, target)
		return cmp.Or(content.Copy(ctx, f), f.Sync(), f.Close(), ctx.Err())
	}
	for _, c := range fresh {
		if c.answer != nil {
			if err := stage(c.Name+".ans", *c.answer); err != nil {
				return err
			}
		}
		if err := stage(c.Name+".in", testcase.Bytes(c.input)); err != nil {
			return err
		}
	}
	for i, target := range targets {
		if err := s.place(staged[i], target); err != nil {
			for j := i - 1; j >= 0; j-- {
				_ = s.Remove(targets[j])
			}
			return err
		}
	}
	return nil
}

func (s *shelf) place(staged, target string) error {
	err := s.Link(staged, target)
	if err == nil {
		return nil
	}
	if _, absent := s.Lstat(target); !errors.Is(absent, fs.ErrNotExist) {
		return err
	}
	return s.Rename(staged, target) // this file system has no links
}
