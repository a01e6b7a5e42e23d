package program

import (
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/judge/judge/internal/base/display"
	"github.com/judge/judge/internal/base/units"
)

// A program that the user names on disk may use a library anywhere on this machine, as
// with a plain compiler. Its files are read into the snapshot like any others, so the
// compiler still sees nothing else. This file finds them, and says which may be read.

// diskPath returns p's path on this machine, or "" if the program is not on disk.
func (s *snapshot) diskPath(p location) string {
	if s.home == "" {
		return ""
	}
	if p.root == ownFiles {
		return path.Join(s.home, p.path)
	}
	if disk, ok := s.headers[p.root].(diskFS); ok {
		return disk.dir + "/" + p.path
	}
	return ""
}

// locate returns the location of a clean, absolute path.
func (s *snapshot) locate(file string) location {
	name, _ := filepath.Rel(s.home, file) // both are absolute
	return location{ownFiles, name}
}

// above returns the folder n levels above dir, which stays dir unless the program is on disk.
func (s *snapshot) above(dir location, n int) location {
	if s.home == "" || dir.root != ownFiles {
		return dir
	}
	return s.locate(path.Join(s.diskPath(dir), strings.Repeat("../", n)))
}

// realDir returns the folder that holds f once links are followed, where Python and Node
// look for its imports.
func (s *snapshot) realDir(f *source) location {
	if file := s.diskPath(f.location); file != "" {
		if dir := path.Dir(realPath(file)); dir != realPath(path.Dir(file)) {
			return s.locate(dir)
		}
	}
	return f.dir()
}

// diskCandidates is candidates for a folder on disk.
func (s *snapshot) diskCandidates(dir location, name string) (found []location) {
	written := location{dir.root, path.Join(dir.path, name)}
	full := s.diskPath(dir) + "/" + name
	switch {
	case path.IsAbs(name):
		written, full = s.locate(path.Clean(name)), name
	case dir.root == ownFiles:
		written = s.locate(s.diskPath(written))
	}
	if written.root == ownFiles || filepath.IsLocal(written.path) {
		found = []location{written}
	}
	if path.IsAbs(name) && isSystem(name) {
		return nil // the compiler sees it there
	}
	if path.IsAbs(name) || climbs(name) > 0 {
		// After a link, ".." leads to the folder above its target.
		folder, base := path.Split(full)
		if folder = realPath(folder); found == nil || path.IsAbs(name) || folder != realPath(path.Dir(s.diskPath(written))) {
			found = slices.Insert(found, 0, s.locate(path.Join(folder, base)))
		}
	}
	return found
}

// climbs counts the ".." in a path.
func climbs(name string) int {
	return len(slices.DeleteFunc(strings.Split(name, "/"), func(part string) bool { return part != ".." }))
}

// searchPath makes roots of the folders that some environment variables list, and
// returns them. Only a program on disk has any.
func (s *snapshot) searchPath(variables ...string) (dirs []location) {
	for _, variable := range variables {
		dirs = append(dirs, s.addRoots(filepath.SplitList(os.Getenv(variable))...)...)
	}
	return dirs
}

// addRoots is searchPath for the given folders, in which "" is the working folder.
func (s *snapshot) addRoots(folders ...string) (dirs []location) {
	if s.home == "" {
		return nil
	}
	for _, dir := range folders {
		// Installed packages are no library of the user's: they may need more than their sources.
		if dir = absolutePath(dir); dir == "" || isSystem(dir) || strings.HasSuffix(dir, "-packages") {
			continue
		}
		root := slices.IndexFunc(s.headers, func(fsys fs.FS) bool { disk, ok := fsys.(diskFS); return ok && disk.dir == dir })
		if root < 0 {
			root, s.headers = len(s.headers), append(slices.Clip(s.headers), diskFS{dir, s.reading})
		}
		if dirs = append(dirs, location{root, "."}); !slices.Contains(s.searched, location{root, "."}) {
			s.searched = append(s.searched, location{root, "."})
		}
	}
	return dirs
}

// sameFile returns the file of the snapshot that p is another path of, or nil.
func (s *snapshot) sameFile(p location) *source {
	if s.diskPath(p) == "" {
		return nil
	}
	info, err := fs.Stat(s.fsOf(p.root), p.path)
	if err != nil {
		return nil
	}
	for _, f := range s.bySize[info.Size()] {
		if os.SameFile(info, f.info) {
			return f
		}
	}
	return nil
}

// mayRead reports whether a source may use the file on disk at p, which it calls name.
// If the file exists and may not be used, it records why, for a hint.
func (s *snapshot) mayRead(p location, name string) bool {
	info, err := fs.Stat(s.fsOf(p.root), p.path)
	if err != nil || !info.Mode().IsRegular() {
		return false
	}
	file := absolutePath(s.diskPath(p))
	within := func(dir string) bool { return isWithin(file, dir) }
	var why string
	switch {
	case path.Ext(file) != path.Ext(name) && !s.isCode(file):
		why = "is a link to a file that is not named as code, which a program may not read; replace the link with a copy"
	case p.root == ownFiles && filepath.IsLocal(p.path) && !isHidden(p.path), slices.ContainsFunc(s.offered, within):
		return true
	case !s.isCode(file) && (path.Ext(file) != "" || isHidden(name) || info.Size() == 0 || info.Size() > units.MiB):
		// What is left may be a header with no extension, and is no device or large test.
		why = "is not named as code, and lies outside the program's folder; put it beside the source"
	case slices.ContainsFunc(s.spec.Private, func(dir string) bool { return within(dir) && !isWithin(s.home, dir) }):
		why = "lies among the problem's files, which a program may not read; if it holds no secret, give --include " + display.ShellQuote(path.Dir(file))
	default:
		opened, err := os.Open(file)
		if err == nil {
			opened.Close()
			return true
		}
		why = "exists, but you may not read it; correct its permissions"
	}
	s.refusals = append(s.refusals, refusal{name, why})
	return false
}

// A refusal says why a source did not get the file that it calls name.
type refusal struct{ name, why string }

// isWithin reports whether file, which has no link in its path, is dir or lies below it.
func isWithin(file, dir string) bool {
	if dir == "" {
		return false
	}
	below, err := filepath.Rel(absolutePath(dir), file)
	return err == nil && filepath.IsLocal(below)
}

// absolutePath returns file's absolute path, without links if it exists.
func absolutePath(file string) string {
	if !filepath.IsAbs(file) {
		here, _ := os.Getwd() // without it, the path names nothing
		file = here + "/" + file
	}
	return realPath(file)
}
