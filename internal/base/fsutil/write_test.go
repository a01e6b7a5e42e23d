package fsutil

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"sync"
	"testing"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// tree maps the paths below a folder to their contents, or to "/" for a folder.
type tree map[string]string

func wantTree(t *testing.T, dir string, want tree) {
	t.Helper()
	got := tree{}
	must(t, fs.WalkDir(os.DirFS(dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err == nil && name != "." {
			content, _ := os.ReadFile(filepath.Join(dir, name))
			if got[name] = string(content); entry.IsDir() {
				got[name] = "/"
			}
		}
		return err
	}))
	if !maps.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func text(s string) func(*os.File) error {
	return func(f *os.File) error {
		_, err := f.WriteString(s)
		return err
	}
}

func stage(t *testing.T, dir string, names ...string) *Stage {
	t.Helper()
	s, err := NewStage(dir, ".test-")
	must(t, err)
	for _, name := range names {
		must(t, s.Add(name, text("new")))
	}
	return s
}

func TestFilesAppearAtCommit(t *testing.T) {
	top := t.TempDir()
	s := stage(t, filepath.Join(top, "x/y"), "a", "b/c")
	wantTree(t, s.Dir(), tree{"a": "new", "b": "/", "b/c": "new"})
	if _, err := os.Lstat(filepath.Join(top, "x/y/a")); err == nil {
		t.Error("a file is in place before Commit")
	}
	must(t, s.Commit())
	s.Close()
	wantTree(t, top, tree{"x": "/", "x/y": "/", "x/y/a": "new", "x/y/b": "/", "x/y/b/c": "new"})
}

func TestCloseRemovesOnlyTheFoldersThatItMade(t *testing.T) {
	top := t.TempDir()
	must(t, os.Mkdir(filepath.Join(top, "old"), 0o777))
	stage(t, filepath.Join(top, "old/x/y"), "a", "b/c").Close()
	stage(t, filepath.Join(top, "old"), "a").Close()
	if _, err := NewStage(filepath.Join(top, "old/x/y"), "no/such/"); err == nil {
		t.Error("got a stage without a hidden folder")
	}
	wantTree(t, top, tree{"old": "/"})
}

func TestCommitOverwritesNothing(t *testing.T) {
	for want, create := range map[string]func(string) error{
		"old": func(path string) error { return os.WriteFile(path, []byte("old"), 0o666) },
		"/":   func(path string) error { return os.Mkdir(path, 0o777) },
		"":    func(path string) error { return os.Symlink("absent", path) },
	} {
		for _, last := range []string{"z", "z/file"} {
			dir := t.TempDir()
			s, taken := stage(t, dir, "a", "b/c", last), filepath.Join(dir, "z")
			must(t, create(taken))
			err := s.Commit()
			if pathErr, ok := errors.AsType[*fs.PathError](err); !ok || pathErr.Path != taken || !errors.Is(err, fs.ErrExist) {
				t.Errorf("%s over %q: got %v", last, want, err)
			}
			s.Close()
			wantTree(t, dir, tree{"z": want})
		}
	}
}

func TestAddErrors(t *testing.T) {
	dir := t.TempDir()
	s := stage(t, dir, "a")
	for name, want := range map[string]error{"a": fs.ErrExist, "../a": fs.ErrInvalid, "": fs.ErrInvalid, "b": io.ErrShortWrite} {
		if err := s.Add(name, func(*os.File) error { return io.ErrShortWrite }); !errors.Is(err, want) {
			t.Errorf("%q: got %v, want %v", name, err, want)
		}
	}
	s.Close()
	wantTree(t, dir, nil)
}

func TestConcurrentAdds(t *testing.T) {
	s := stage(t, t.TempDir())
	defer s.Close()
	var wg sync.WaitGroup
	for i := range 64 {
		wg.Go(func() {
			if err := s.Add(fmt.Sprintf("%d/deep/%d", i/4, i), text("new")); err != nil {
				t.Error(err)
			}
		})
	}
	wg.Wait()
}

func TestStageStaysInItsRoot(t *testing.T) {
	dir, outside := t.TempDir(), t.TempDir()
	must(t, os.Symlink(outside, filepath.Join(dir, "link")))
	root, err := os.OpenRoot(dir)
	must(t, err)
	defer root.Close()
	if _, err := NewStageIn(root, "link", ".test-"); err == nil {
		t.Error("a link led out of the root")
	}
	s, err := NewStageIn(root, ".", ".test-")
	must(t, err)
	must(t, s.Add("a", text("new")))
	must(t, s.Commit())
	s.Close()
	wantTree(t, dir, tree{"a": "new", "link": ""})
	wantTree(t, outside, nil)
}

func TestReplace(t *testing.T) {
	dir := t.TempDir()
	path := filepath.Join(dir, "report")
	replace := func(content string, result error) error {
		return Replace(path, func(w io.Writer) error {
			fmt.Fprint(w, content)
			return result
		})
	}
	must(t, replace("first", nil))
	must(t, os.Chmod(path, 0o604))
	if err := replace("part", io.ErrShortWrite); !errors.Is(err, io.ErrShortWrite) {
		t.Errorf("got %v", err)
	}
	wantTree(t, dir, tree{"report": "first"})
	must(t, replace("second", nil))
	wantTree(t, dir, tree{"report": "second"})
	info, err := os.Stat(path)
	must(t, err)
	if info.Mode() != 0o604 {
		t.Errorf("the mode changed to %v", info.Mode())
	}
}

func TestCheckWritable(t *testing.T) {
	dir := t.TempDir()
	must(t, CheckWritable(dir))
	if err := CheckWritable(filepath.Join(dir, "absent")); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("got %v", err)
	}
	wantTree(t, dir, nil)
}

func TestWritersSpareEachOther(t *testing.T) {
	dir := t.TempDir()
	var writers sync.WaitGroup
	for i := range 8 {
		writers.Go(func() {
			for range 25 {
				s, err := NewStage(dir, ExportPrefix)
				if err != nil {
					t.Error(err)
					return
				}
				err = Replace(filepath.Join(dir, fmt.Sprint(i)), func(io.Writer) error { return CheckWritable(dir) })
				if _, gone := os.Stat(s.Dir()); err != nil || gone != nil {
					t.Error(err, gone)
				}
				s.Close()
			}
		})
	}
	writers.Wait()
	if entries, _ := os.ReadDir(dir); len(entries) != 8 {
		t.Errorf("the folder holds %v", entries)
	}
}
