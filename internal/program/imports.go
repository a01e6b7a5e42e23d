package program

import (
	"io/fs"
	"path"
	"slices"
	"strings"
)

// addImport adds the file that from imports as name, relative to dir, and reports
// whether it exists. Only a program on disk may reach outside its root.
func (s *snapshot) addImport(from *source, dir location, name string, accept func([]byte) bool) bool {
	for _, p := range s.candidates(dir, name) {
		if f := s.addIfAllowed(p, name, accept); f != nil {
			f.imported = f.imported || f != from
			return true
		}
	}
	return false
}

// addIncluded is addImport for a file that from names by its path, in quotes. written is
// that path, which may lack the ending that name has. A file that has several paths is
// added once, as #pragma once and Node's modules need.
func (s *snapshot) addIncluded(from *source, dir location, written, name string, accept func([]byte) bool) bool {
	for _, p := range s.candidates(dir, name) {
		f := s.seen[p]
		if f == nil {
			f = s.sameFile(p)
		}
		if f == nil {
			f = s.addIfAllowed(p, name, accept)
		}
		if f == nil {
			continue
		}
		if f != from {
			f.imported = true
			s.references = append(s.references, reference{from, f, dir, written, name})
		}
		return true
	}
	return false
}

// candidates returns where name may be, seen from dir.
func (s *snapshot) candidates(dir location, name string) []location {
	if s.diskPath(dir) != "" {
		return s.diskCandidates(dir, name)
	}
	if p := path.Join(dir.path, name); !path.IsAbs(name) && fs.ValidPath(p) {
		return []location{{dir.root, p}}
	}
	return nil
}

// addIfAllowed adds the file at p, which a source calls name, if it may use that file.
func (s *snapshot) addIfAllowed(p location, name string, accept func([]byte) bool) *source {
	if f, known := s.seen[p]; known {
		return f
	}
	if s.diskPath(p) != "" {
		if !s.mayRead(p, name) {
			return nil
		}
	} else if p.root == ownFiles && (s.spec.Alone || isHidden(name) || s.isDisguisedLink(p.path)) {
		return nil
	}
	return s.add(p, accept)
}

// isCode reports whether a file is named as a source or a header is.
func (s *snapshot) isCode(name string) bool {
	return s.lang != nil && s.lang.hasExtension(name) || slices.Contains(headerExtensions, strings.ToLower(path.Ext(name)))
}

func isHidden(name string) bool {
	for part := range strings.SplitSeq(name, "/") {
		if strings.HasPrefix(part, ".") && part != "." && part != ".." {
			return true
		}
	}
	return false
}

// isDisguisedLink reports whether name is a link to a file with another extension,
// such as an answer made to look like a header.
func (s *snapshot) isDisguisedLink(name string) bool {
	if s.home != "" {
		return path.Ext(realPath(s.home+"/"+name)) != path.Ext(name)
	}
	for range 8 {
		target, err := fs.ReadLink(s.spec.FS, name)
		if err != nil {
			return false
		}
		if path.Ext(target) != path.Ext(name) {
			return true
		}
		name = path.Join(path.Dir(name), target)
	}
	return true
}
