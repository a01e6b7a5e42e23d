package view

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// tree makes files, and links written as "NAME -> TARGET". A target that starts
// with a slash starts at the tree's root.
func tree(t testing.TB, names ...string) string {
	t.Helper()
	root, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	for _, name := range names {
		name, to, isLink := strings.Cut(root+"/"+name, " -> ")
		if err := os.MkdirAll(filepath.Dir(name), 0o755); err != nil {
			t.Fatal(err)
		}
		if filepath.IsAbs(to) {
			to = root + to
		}
		if isLink {
			err = os.Symlink(to, name)
		} else {
			err = os.WriteFile(name, []byte("3.12\n"), 0o755)
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	return root
}

// beneath lists the entries within root, by their relative paths.
func beneath(root string, entries []Entry) string {
	var names []string
	for _, e := range entries {
		if name, ok := strings.CutPrefix(e.Path, root+"/"); ok {
			names = append(names, name)
		}
	}
	return strings.Join(names, " ")
}

var maze = []string{"a/b/f", "a/g", "rel -> a/b", "abs -> /rel", "a/up -> ..", "loop -> loop", "broken -> gone"}

func TestResolve(t *testing.T) {
	root := tree(t, maze...)
	for _, tt := range []struct {
		name, links, target string
		ok                  bool
	}{
		{"a//./b/", "", "a/b", true},
		{"rel/f", "rel", "a/b/f", true},
		{"abs/f", "abs rel", "a/b/f", true},
		{"rel/../g", "rel", "a/g", true},
		{"a/up/a/g", "a/up", "a/g", true},
		{"rel/not/yet", "", "a/b/not/yet", false},
		{"broken", "", "gone", false},
		{"loop", "", "loop", false},
	} {
		links, target, ok := resolve(root + "/" + tt.name)
		if beneath(root, links) != tt.links || target != root+"/"+tt.target || ok != tt.ok {
			t.Errorf("%+v: got %v, %s, %v", tt, links, target, ok)
		}
	}
}

func FuzzResolve(f *testing.F) {
	root := tree(f, maze...)
	parts := []string{"a", "b", "f", "g", "rel", "abs", "up", "loop", "broken", "..", ".", ""}
	f.Add([]byte{5, 9, 6, 4, 2})
	f.Fuzz(func(t *testing.T, steps []byte) {
		name := root
		for _, step := range steps[:min(len(steps), 12)] {
			name += "/" + parts[int(step)%len(parts)]
		}
		_, got, ok := resolve(name)
		if want, err := filepath.EvalSymlinks(name); err == nil && (!ok || got != want) || os.IsNotExist(err) && ok {
			t.Errorf("%s: %s, %v; want %s, %v", name, got, ok, want, err)
		}
	})
}

func entriesAt(paths string) (entries []Entry) {
	for path := range strings.FieldsSeq(paths) {
		if path = filepath.Join("/", path); path != "/" { // the root is never an entry
			entries = append(entries, Entry{Path: path})
		}
	}
	return entries
}

func TestOutermost(t *testing.T) {
	for paths, want := range map[string]string{"": "", "a a": "a", "a/b/c a/b": "a/b", "a ab": "a ab", "a/b a-b a a.b/c": "a-b a.b/c a"} {
		if got := beneath("", outermost(entriesAt(paths))); got != want {
			t.Errorf("%q: %q, want %q", paths, got, want)
		}
	}
}

// Each path is covered by exactly one of those that are kept.
func FuzzOutermost(f *testing.F) {
	f.Add("a/b a-b a a.b/c a")
	f.Fuzz(func(t *testing.T, paths string) {
		kept := outermost(entriesAt(paths))
		for _, e := range entriesAt(paths) {
			covers := slices.DeleteFunc(slices.Clone(kept), func(k Entry) bool { return !strings.HasPrefix(e.Path+"/", k.Path+"/") })
			if len(covers) != 1 {
				t.Errorf("%s is covered by %v", e.Path, covers)
			}
		}
	})
}

func TestHiddenPaths(t *testing.T) {
	root := tree(t, "d/open", "d/cache/answer", "d/cache/build/x", "d/cached", "d/peek -> cache/answer", "alias -> d/cache")
	for _, tt := range []struct{ hidden, readable, want string }{
		{"elsewhere", "d", "d"},
		{"d/cache", "d", "d/cached d/open d/peek"},
		{"alias", "d", "d/cached d/open d/peek"},
		{"d/cache/answer", "d", "d/cache/build d/cached d/open d/peek"},
		{"alias/not-yet", "d/cache", "d/cache/answer d/cache/build"},
		{"d/cache", "d/cache/build", "d/cache/build"},
	} {
		m := NewMaker()
		m.Hide([]string{root + "/" + tt.hidden})
		v, err := m.For("sh", nil, []string{root + "/" + tt.readable})
		if err != nil {
			t.Fatal(err)
		}
		if got := beneath(root, v.Manifest.Entries()); got != tt.want {
			t.Errorf("%+v: shown %q", tt, got)
		}
	}
}

func TestResolveShims(t *testing.T) {
	root := tree(t, ".pyenv/version")
	t.Setenv("RBENV_VERSION", "")
	for _, tt := range []struct{ dir, chosen, want string }{
		{".pyenv/shims", "", ".pyenv/versions/3.12/bin"},
		{".pyenv/shims", "3.9:3.8", ".pyenv/versions/3.9/bin"},
		{".pyenv/bin", "3.9", ".pyenv/bin"},
		{".rbenv/shims", "3.9", ".rbenv/shims"},
	} {
		t.Setenv("PYENV_VERSION", tt.chosen)
		if got := resolveShims(root + "/" + tt.dir); got != root+"/"+tt.want {
			t.Errorf("%+v: %s", tt, got)
		}
	}
}
