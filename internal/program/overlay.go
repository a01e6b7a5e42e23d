package program

import (
	"cmp"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"
	"testing/fstest"

	"github.com/judge/judge/internal/base/units"
	"github.com/judge/judge/internal/program/cache"
)

// Files are a folder's regular files, in memory.
type Files fstest.MapFS

// ReadFiles reads all the files in and below dir, and follows links to files.
func ReadFiles(fsys fs.FS, dir string) (Files, error) {
	const maxSize = 1024 * units.MiB
	files, size := Files{}, int64(0)
	err := fs.WalkDir(fsys, dir, func(name string, d fs.DirEntry, err error) error {
		if err != nil || d.IsDir() {
			return err
		}
		info, err := fs.Stat(fsys, name)
		if err != nil {
			return err
		}
		if size += info.Size(); !info.Mode().IsRegular() || size > maxSize || len(files) == maxFiles {
			return fmt.Errorf("%s: only files can be given to a program, and at most %d or %s of them", name, maxFiles, units.Size(maxSize))
		}
		data, err := fs.ReadFile(fsys, name)
		files[strings.TrimPrefix(name, dir+"/")] = &fstest.MapFile{Data: data, Mode: 0o644}
		return err
	})
	return files, err
}

// Digest identifies the names and the contents.
func (f Files) Digest() string {
	var parts []string
	for _, name := range slices.Sorted(maps.Keys(f)) {
		parts = append(parts, name, string(f[name].Data))
	}
	return cache.Key(parts...)
}

// overlaidWith returns f with the files of top, which may be nil, copied over it.
func (f Files) overlaidWith(top fs.FS) (fs.FS, error) {
	if top == nil {
		return fstest.MapFS(f), nil
	}
	more, err := ReadFiles(top, ".")
	both := maps.Clone(f)
	maps.Copy(both, more)
	return fstest.MapFS(both), err
}

// overlay returns the snapshot with the Spec's overlay for its language copied over
// it, and the overlay's files.
func (s *snapshot) overlay() (*snapshot, Files, error) {
	fsys := cmp.Or(s.spec.Overlays[s.lang.id], s.spec.Overlays[s.lang.Base], s.spec.Overlays[""])
	if fsys == nil || s.lang == scriptLanguage {
		return s, nil, nil
	}
	added, err := ReadFiles(fsys, ".")
	if err != nil {
		return nil, nil, fmt.Errorf("cannot read the files that the problem adds to %s: %w", s.spec.Name, err)
	}
	both := s.overlaid(s.top().path, added)
	both.main = both.seen[s.main.location]
	for _, name := range slices.Sorted(maps.Keys(added)) {
		// Any script could be the entry point, so only the conventional name makes it one.
		f, stem := both.seen[location{ownFiles, path.Join(s.top().path, name)}], strings.Trim(stemOf(name), "_")
		if f != nil && s.lang.hasExtension(name) && s.lang.hooks.isMain(both, f) && (!s.lang.interpreted() || strings.EqualFold(stem, "main")) {
			both.main = f
		}
	}
	return both, added, both.finish()
}

// overlaid returns a snapshot of the same files, with added copied into dir. It has no main
// file yet, and is not finished.
func (s *snapshot) overlaid(dir string, added Files) *snapshot {
	all := fstest.MapFS{}
	for name, file := range added {
		all[path.Join(dir, name)] = file
	}
	both := new(*s)
	both.main, both.files, both.seen, both.size, both.references, both.searchedFirst = nil, nil, nil, 0, nil, nil
	if both.spec.FS, both.spec.Alone = all, false; s.home != "" {
		both.spec.FS = layeredFS{all, s.spec.FS}
	}
	for _, f := range s.files {
		if f.root != ownFiles {
			continue
		}
		if s.home == "" {
			all[f.path] = cmp.Or(all[f.path], &fstest.MapFile{Data: f.data})
		}
		if taken := both.add(f.location, nil); taken != nil {
			taken.unit, taken.pkg = f.unit, f.pkg
			if added[strings.TrimPrefix(f.path, dir+"/")] == nil {
				taken.assumed = f.assumed // it was read from the decoded text
			}
		}
	}
	for _, name := range slices.Sorted(maps.Keys(added)) {
		if f := both.add(location{ownFiles, path.Join(dir, name)}, nil); f != nil && s.lang.hasExtension(name) {
			f.unit = true
		}
	}
	both.addAllImports()
	return both
}

// layeredFS is below, with the files of top in place of its own.
type layeredFS struct {
	top   fstest.MapFS
	below fs.FS
}

func (l layeredFS) layer(name string) fs.FS {
	if l.top[name] != nil {
		return l.top
	}
	return l.below
}

func (l layeredFS) Open(name string) (fs.File, error)     { return l.layer(name).Open(name) }
func (l layeredFS) Stat(name string) (fs.FileInfo, error) { return fs.Stat(l.layer(name), name) }
