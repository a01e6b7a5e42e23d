package cache

import (
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"sync/atomic"
	"syscall"
	"testing"
	"testing/synctest"
	"time"
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// openAt acts as a new process: locks belong to descriptors, and Caches share no memory.
func openAt(t testing.TB, dir string) *Cache {
	t.Helper()
	c, err := Open(dir)
	must(t, err)
	return c
}

func text(s string) func(io.Writer) error {
	return func(w io.Writer) error {
		_, err := io.WriteString(w, s)
		return err
	}
}

func read(path string) string {
	b, _ := os.ReadFile(path)
	return string(b)
}

func exists(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// fetch gets an entry whose content is its key, and returns the file that stores it.
func fetch(t *testing.T, c *Cache, ext, key string, made *int) (path string) {
	t.Helper()
	var got string
	switch ext {
	case fileExt:
		e, err := c.File(t.Context(), "k", key, func(w io.Writer) error { *made++; return text(key)(w) })
		must(t, err)
		if e.Size != int64(len(key)) || e.Digest != fmt.Sprintf("%x", sha256.Sum256([]byte(key))) {
			t.Errorf("wrong entry %+v", e)
		}
		path, got = e.Path, read(e.Path)
	case dirExt:
		dir, err := c.Dir(t.Context(), "k", key, func(dir string) error {
			*made++
			return errors.Join(os.WriteFile(dir+"/run", []byte(key), 0o700), os.Symlink("run", dir+"/link"))
		})
		must(t, err)
		path, got = dir+"/run", read(dir+"/link")
	default:
		b, err := c.Bytes(t.Context(), "k", key, func() ([]byte, error) { *made++; return []byte(key), nil })
		must(t, err)
		path, got = c.path("k", key, ext), string(b)
	}
	if got != key {
		t.Errorf("got %q, want %q", got, key)
	}
	return path
}

func TestCorruptEntryIsRebuilt(t *testing.T) {
	damages := map[string]func(c *Cache, ext, path string) error{
		"truncated": func(_ *Cache, _, p string) error { return os.Truncate(p, 2) },
		"deleted":   func(_ *Cache, _, p string) error { return os.Remove(p) },
		"flipped": func(_ *Cache, _, p string) error {
			b := []byte(read(p))
			b[len(b)-1] ^= 1
			return os.WriteFile(p, b, 0)
		},
		"folder": func(_ *Cache, _, p string) error { return errors.Join(os.Remove(p), os.MkdirAll(p+"/x", 0o700)) },
		"pipe":   func(_ *Cache, _, p string) error { return errors.Join(os.Remove(p), syscall.Mkfifo(p, 0o644)) },
		"swapped": func(c *Cache, ext, _ string) error {
			p := c.path("k", "right", ext)
			return errors.Join(os.RemoveAll(p), os.Rename(c.path("k", "wrong", ext), p))
		},
		"namespace is a file": func(c *Cache, _, _ string) error {
			return errors.Join(os.RemoveAll(c.root+"/k"), os.WriteFile(c.root+"/k", nil, 0o600))
		},
		"all gone":  func(c *Cache, _, _ string) error { return os.RemoveAll(filepath.Dir(c.root)) },
		"discarded": func(c *Cache, ext, _ string) error { return c.discard(c.path("k", "right", ext)) },
	}
	for name, damage := range damages {
		for _, ext := range []string{recordExt, fileExt, dirExt} {
			for _, reopen := range []bool{false, true} {
				t.Run(fmt.Sprint(name, ext, reopen), func(t *testing.T) {
					dir, made := t.TempDir(), 0
					c := openAt(t, dir)
					fetch(t, c, ext, "wrong", new(int))
					fetch(t, c, ext, "right", &made)
					must(t, damage(c, ext, fetch(t, c, ext, "right", &made)))
					if reopen {
						c = openAt(t, dir)
					}
					fetch(t, c, ext, "right", &made)
					fetch(t, openAt(t, dir), ext, "right", &made)
					if made != 2 {
						t.Errorf("made %d times, want 2", made)
					}
				})
			}
		}
	}
}

func TestModes(t *testing.T) {
	defer syscall.Umask(syscall.Umask(0o077))
	c, made := openAt(t, t.TempDir()), 0
	must(t, os.Chmod(fetch(t, c, dirExt, "a", &made), 0o644))
	run := fetch(t, c, dirExt, "a", &made)
	for path, want := range map[string]os.FileMode{c.Root(): 0o700, run: 0o755, filepath.Dir(run): 0o755, fetch(t, c, fileExt, "a", &made): 0o644} {
		info, err := os.Stat(path)
		must(t, err)
		if info.Mode().Perm() != want {
			t.Errorf("%s has mode %v, want %v", path, info.Mode(), want)
		}
	}
}

func TestWaiters(t *testing.T) {
	broken := errors.New("broken")
	for _, outcome := range []error{nil, broken, context.Canceled} {
		c := openAt(t, t.TempDir())
		synctest.Test(t, func(t *testing.T) {
			ctx, cancel := context.WithCancel(t.Context())
			defer cancel()
			release := make(chan struct{})
			var wg sync.WaitGroup
			wg.Go(func() { _, _ = c.File(ctx, "k", "a", func(io.Writer) error { <-release; return outcome }) })
			synctest.Wait()
			var made, wantMade atomic.Int32
			want := outcome
			if errors.Is(outcome, context.Canceled) {
				cancel()
				want = nil
				wantMade.Store(1)
			}
			for range 5 {
				wg.Go(func() {
					if _, err := c.File(t.Context(), "k", "a", func(io.Writer) error { made.Add(1); return nil }); !errors.Is(err, want) {
						t.Errorf("after %v: got %v", outcome, err)
					}
				})
			}
			synctest.Wait()
			close(release)
			wg.Wait()
			if made.Load() != wantMade.Load() {
				t.Errorf("after %v: waiters made it %d times", outcome, made.Load())
			}
			_, err := c.File(t.Context(), "k", "a", text(""))
			must(t, err)
		})
	}
}

func TestProcessesAgreeOnOneEntry(t *testing.T) {
	dir := t.TempDir()
	for range 50 {
		var wg sync.WaitGroup
		var entries [4]Entry
		for i := range entries {
			wg.Go(func() {
				c, err := Open(dir)
				if err == nil {
					entries[i], err = c.File(t.Context(), "k", "a", text(strconv.Itoa(i)))
				}
				if err != nil {
					t.Error(err)
				}
			})
		}
		wg.Wait()
		for _, e := range entries {
			if e.Digest != fmt.Sprintf("%x", sha256.Sum256([]byte(read(e.Path)))) {
				t.Fatalf("an entry was replaced: %v", entries)
			}
		}
		must(t, os.Truncate(entries[0].Path, 0)) // so that they race to replace it
	}
}

func TestCleanDuringBuild(t *testing.T) {
	dir, made := t.TempDir(), 0
	got, err := openAt(t, dir).Dir(t.Context(), "k", "a", func(work string) error {
		must(t, os.WriteFile(work+"/first", []byte("1"), 0o600))
		if made++; made == 1 {
			_, err := Clean(dir)
			must(t, err)
		}
		return os.MkdirAll(work+"/second", 0o700)
	})
	must(t, err)
	if read(got+"/first") != "1" {
		t.Error("half a folder was stored")
	}
}

func TestOpenSweepsOnlyUnlockedTemps(t *testing.T) {
	dir := t.TempDir()
	c := openAt(t, dir)
	live, err := c.newTemp(createDir)
	must(t, err)
	defer live.release()
	dead, err := c.newTemp(createDir)
	must(t, err)
	dead.Close()
	f, err := c.Temp()
	must(t, err)
	defer f.Close()
	openAt(t, dir)
	if !exists(live.Name()) || exists(dead.Name()) || exists(f.Name()) {
		t.Errorf("left %v, want only %s", list(c.root+"/"+tempName), live.Name())
	}
}

func TestTrim(t *testing.T) {
	dir := t.TempDir()
	c := openAt(t, dir)
	aged := func(key string, days time.Duration) string {
		fetch(t, c, fileExt, key, new(int))
		path, when := c.path("k", key, fileExt), time.Now().Add(-days*24*time.Hour)
		must(t, os.Chtimes(path, when, when))
		return path
	}
	stale, older, old, reused := aged("a", 31), aged("b", 9), aged("c", 2), aged("d", 31)
	fetch(t, openAt(t, dir), fileExt, "d", new(int))
	c.Trim()
	if exists(stale) || !exists(older) || !exists(reused) {
		t.Error("Trim must remove just the stale entry")
	}
	stale = aged("a", 31)
	if c.Trim(); !exists(stale) {
		t.Error("trimmed twice in a day")
	}
	if c.trim(diskUsage(old) + diskUsage(reused)); exists(older) || !exists(old) {
		t.Error("the oldest must go first")
	}
	if c.trim(0); exists(old) || !exists(reused) {
		t.Error("just the recent entry must outlast a full cache")
	}
}

func TestCleanKeepsOtherFiles(t *testing.T) {
	dir := t.TempDir()
	must(t, os.Mkdir(dir+"/"+rootPrefix+"7", 0o700))
	must(t, os.WriteFile(dir+"/notes", nil, 0o600))
	must(t, openAt(t, dir).Put("../..", "../x", make([]byte, 50000)))
	freed, err := Clean(dir)
	must(t, err)
	if left := list(dir); freed < 50000 || len(left) != 2 || !exists(dir+"/notes") {
		t.Errorf("freed %d and left %v", freed, left)
	}
}

func TestUnusableFolder(t *testing.T) {
	file, denied := filepath.Join(t.TempDir(), "file"), t.TempDir()
	must(t, os.WriteFile(file, nil, 0o600))
	if root := openAt(t, denied).Root(); os.Geteuid() == 0 {
		must(t, os.Chown(root, 12345, 12345))
	} else {
		must(t, os.Chmod(root, 0o500))
		defer func() { must(t, os.Chmod(root, 0o700)) }()
	}
	for _, dir := range []string{file, denied} {
		if _, err := Open(dir); err == nil || !strings.Contains(err.Error(), dir) || !strings.Contains(err.Error(), "JUDGE_CACHE") {
			t.Errorf("%s: got %v", dir, err)
		}
	}
}

func TestVerifiedEntriesAreBounded(t *testing.T) {
	c := openAt(t, t.TempDir())
	for i := range 3 * maxVerifiedNames {
		c.markVerified(strconv.Itoa(i/2), verifiedEntry{manifest: manifest{names: []string{dataName}}})
	}
	if len(c.verified) != maxVerifiedNames {
		t.Errorf("%d verified entries", len(c.verified))
	}
}

func TestKeyIsUnambiguous(t *testing.T) {
	if Key("ab", "c") == Key("a", "bc") || Key() == Key("") || len(Key()) != 64 {
		t.Error("keys collide")
	}
}

// BenchmarkFile compares making and first using an entry with writing a plain file.
func BenchmarkFile(b *testing.B) {
	dir, content := b.TempDir(), strings.Repeat("1234567\n", 1<<17)
	var spent [3]time.Duration
	for b.Loop() {
		start := time.Now()
		must(b, os.WriteFile(dir+"/plain", []byte(content), 0o644))
		spent[0] += time.Since(start)
		for i := 1; i <= 2; i++ {
			start = time.Now()
			_, err := openAt(b, dir).File(b.Context(), "k", "a", text(content))
			must(b, err)
			spent[i] += time.Since(start)
		}
		c := openAt(b, dir)
		must(b, c.discard(c.path("k", "a", fileExt)))
		must(b, os.Remove(dir+"/plain"))
	}
	b.ReportMetric(float64(spent[1])/float64(spent[0]), "cold/write")
	b.ReportMetric(float64(spent[2])/float64(spent[0]), "warm/write")
	b.ReportMetric(float64(b.N*len(content))/1e6/spent[2].Seconds(), "warm-MB/s")
}

func TestTrimNamespaceRemovesOnlyItsOwnOldEntries(t *testing.T) {
	c, err := Open(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	store := func(namespace, key string, age time.Duration) string {
		e, err := c.File(t.Context(), namespace, key, func(w io.Writer) error { _, err := io.WriteString(w, key); return err })
		if used := time.Now().Add(-age); err != nil || os.Chtimes(filepath.Dir(e.Path), used, used) != nil {
			t.Fatal("cannot store", key, err)
		}
		return e.Path
	}
	old, recent, other := store("a", "old", 2*time.Minute), store("a", "recent", 0), store("b", "other", time.Hour)
	if c.TrimNamespace("a", 0); exists(old) || !exists(recent) || !exists(other) {
		t.Errorf("kept old: %v, recent: %v, other: %v", exists(old), exists(recent), exists(other))
	}
}

func TestWorkIsClaimedOnceAtATime(t *testing.T) {
	c, err := Open(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	first, other := c.Claim("a"), c.Claim("b")
	if first == nil || other == nil {
		t.Fatal("free work cannot be claimed")
	}
	defer first.Close()
	defer other.Close()
	if c.sweep(); c.Claim("a") != nil {
		t.Error("the work was claimed twice")
	}
}
