package program

import (
	"cmp"
	"fmt"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing/fstest"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/encoding"

	"github.com/judge/judge/internal/base/fsutil"
	"github.com/judge/judge/internal/base/units"
	"github.com/judge/judge/internal/program/cache"
)

const (
	maxFiles = 5000
	maxBytes = 64 * units.MiB
	ownFiles = -1 // the location.root of a file in Spec.FS
)

// A snapshot holds all the files of one program in memory.
type snapshot struct {
	spec     Spec
	lang     *language
	headers  []fs.FS
	folder   bool
	encoding encoding.Encoding // of sources that are not UTF-8; nil for the default

	// These are set for a program that the user named on disk; see library.go.
	home     string            // the folder that Spec.FS is
	offered  []string          // the folders of Builder.Include
	searched []location        // the roots that addRoots has returned
	reading  func(path string) // Builder.Reading

	searchedFirst []location // the folders that Python searches before the script's

	listed   []string // a folder's files
	personal bool     // the folder is a person's, and may hold more than the program
	choice   *Choice  // set if it is

	main  *source
	files []*source
	seen  map[location]*source // nil for a file that is missing or was rejected
	size  int64
	err   error // for the first file that exists but could not be added

	bySize     map[int64][]*source
	references []reference
	refusals   []refusal

	extra      vars   // placeholders that the hooks define
	startError string // why the program cannot start, even if it compiles
	tooLong    error  // set if it breaks the problem's code limit

	// These are set for a function that is built with a driver, whose file is then main.
	driver   *Driver
	solution *source
	shown    map[location]string // the display names of both

	ordinary *Program // set for the checked build of that program

	derived  bool      // it is a changed copy of another; see Program.derive
	standard *standard // of that one's build
}

// A location is a path in Spec.FS or in one of the header folders.
type location struct {
	root int // an index of snapshot.headers, or ownFiles
	path string
}

// A source is one file of a snapshot.
type source struct {
	location
	staged   string // its path in the compiler's folder
	data     []byte
	info     fs.FileInfo
	assumed  *assumption // nil unless its encoding had to be assumed
	unit     bool        // it is named on the compiler's command line
	isData   bool        // it is no source; see Spec.KeepData
	ofDriver bool        // it is the problem's, and no part of the submission
	imported bool        // another file includes or imports it
	pkg      string      // the import path of the Go package that it belongs to, if that is imported
}

func (s *snapshot) fsOf(root int) fs.FS {
	if root == ownFiles {
		return s.spec.FS
	}
	return s.headers[root]
}

func (s *snapshot) readFile() error {
	if s.main = s.add(location{ownFiles, s.spec.Path}, nil); s.main == nil {
		return cmp.Or(s.err, fmt.Errorf("%s is no longer a file", s.spec.Name))
	}
	s.main.unit = true
	for _, name := range s.spec.With {
		f := s.add(location{ownFiles, name}, nil)
		if f == nil {
			return cmp.Or(s.err, fmt.Errorf("%s is built together with %s, which is not a file", s.spec.Name, name))
		}
		f.unit = true
	}
	s.addAllImports()
	return s.finish()
}

func (s *snapshot) addAllImports() {
	for i := 0; i < len(s.files); i++ { // the list grows on the way
		s.lang.hooks.addImports(s, s.files[i])
	}
}

// add reads a regular file into the snapshot, unless accept rejects its text. It
// returns nil if the file is not added.
func (s *snapshot) add(p location, accept func([]byte) bool) *source {
	if f, ok := s.seen[p]; ok || s.err != nil {
		return f
	}
	if s.seen == nil {
		s.seen, s.bySize = map[location]*source{}, map[int64][]*source{}
	}
	s.seen[p] = nil
	info, err := fs.Stat(s.fsOf(p.root), p.path)
	if fsutil.Escapes(err) {
		name := strings.TrimPrefix(p.path, s.top().path+"/")
		s.refusals = append(s.refusals, refusal{name, "is a link that leads outside the problem's folder; " + fsutil.CopyWithoutLinks})
	}
	if err != nil || !info.Mode().IsRegular() {
		return nil
	}
	if len(s.files) == maxFiles || s.size+info.Size() > maxBytes {
		s.err = fmt.Errorf("%s is too large: a program may have %d files and %s of sources", s.spec.Name, maxFiles, units.Size(maxBytes))
		return nil
	}
	data, err := fs.ReadFile(s.fsOf(p.root), p.path)
	if err != nil {
		s.err = cannotRead(s.displayName(p), err)
		return nil
	}
	data, assumed := s.decode(data)
	if accept != nil && !accept(data) {
		return nil
	}
	f := &source{location: p, data: data, info: info, assumed: assumed}
	s.bySize[info.Size()] = append(s.bySize[info.Size()], f)
	s.seen[p], s.files, s.size = f, append(s.files, f), s.size+info.Size()
	return f
}

// top returns the program's folder, or the folder of its main file.
func (s *snapshot) top() location {
	if s.folder {
		return location{ownFiles, s.spec.Path}
	}
	return location{ownFiles, path.Dir(s.spec.Path)}
}

func (f *source) dir() location { return location{f.root, path.Dir(f.path)} }

// finish gives each file its staged path.
func (s *snapshot) finish() error {
	if s.err != nil {
		return s.err
	}
	// Paths are relative to the deepest folder that holds every file, so that the digest
	// does not depend on where the program is.
	full := func(f *source) string { return path.Join("/", s.home, f.path) }
	base, _ := path.Split(full(s.main))
	for _, f := range s.files {
		for f.root == ownFiles && !strings.HasPrefix(full(f), base) {
			base, _ = path.Split(strings.TrimSuffix(base, "/"))
		}
	}
	for _, f := range s.files {
		if f.root == ownFiles {
			f.staged = "src/" + strings.ToValidUTF8(strings.TrimPrefix(full(f), base), "_")
		} else {
			f.staged = headerDir(f.root) + "/" + strings.ToValidUTF8(f.path, "_")
			if s.lang.interpreted() {
				f.staged = "src/" + f.staged // a build keeps no headers
			}
		}
	}
	for _, f := range s.files {
		// Compilers choose the language by extension, and gcc reads "@a.c" as a file of
		// options even if a folder precedes it.
		ext := path.Ext(f.path)
		known := slices.Contains(s.lang.Extensions, ext)
		if !known {
			ext = s.lang.Extensions[0]
		}
		if f.unit && s.lang != scriptLanguage && (!known || !isSafeName(path.Base(f.path))) {
			s.rename(f, "main", ext)
		}
	}
	s.extra = vars{}
	s.lang.hooks.arrange(s)
	s.redirectReferences()
	return nil
}

func headerDir(root int) string { return "include/" + strconv.Itoa(root) }

func isSafeName(name string) bool {
	return len(name) < 200 && utf8.ValidString(name) && name[0] != '-' && !strings.ContainsFunc(name, func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("_-+. ", r)
	})
}

// rename gives f an unused name in its folder.
func (s *snapshot) rename(f *source, stem, ext string) {
	name := path.Join(path.Dir(f.staged), stem+ext)
	for n := 2; s.hasStaged(name); n++ {
		name = path.Join(path.Dir(f.staged), stem+strconv.Itoa(n)+ext)
	}
	f.staged = name
}

func (s *snapshot) hasStaged(staged string) bool {
	return slices.ContainsFunc(s.files, func(f *source) bool { return f.staged == staged })
}

// displayName returns a file's name as the user would write it.
func (s *snapshot) displayName(p location) string {
	if name, ok := s.shown[p]; ok {
		return name
	}
	if p.root != ownFiles {
		return p.path
	}
	if p.path == s.spec.Path {
		return s.spec.Name
	}
	top := s.spec.Name
	if !s.folder {
		top = path.Dir(top)
	}
	below, _ := filepath.Rel(s.top().path, p.path) // both are paths in Spec.FS, and top never climbs
	return path.Join(top, below)
}

// digest is the same for a language and its base, as a machine may choose between them.
func (s *snapshot) digest() string {
	parts := []string{"sources", cmp.Or(s.lang.Base, s.lang.id), s.main.staged}
	for _, f := range s.files {
		parts = append(parts, f.staged, strconv.FormatBool(f.unit), f.pkg, string(f.data))
	}
	if s.ordinary != nil {
		parts = append(parts, "checked")
	}
	if s.derived {
		parts = append(parts, "derived")
	}
	if s.standard != nil {
		parts = append(parts, s.standard.version)
	}
	return cache.Key(append(parts, s.spec.Flags...)...)
}

func (s *snapshot) stagedFS() fstest.MapFS {
	files := fstest.MapFS{}
	for _, f := range s.files {
		files[f.staged] = &fstest.MapFile{Data: f.data, Mode: 0o644}
		if s.lang == scriptLanguage {
			files[f.staged].Mode = 0o755
		}
	}
	return files
}

// vars returns the placeholders that name files, for a build in dir.
func (s *snapshot) vars(dir string) vars {
	v := vars{"{dir}": {dir}, "{main}": {path.Join(dir, s.main.staged)}, "{output}": {path.Join(dir, outputName)}}
	for _, f := range s.files {
		if f.unit {
			v["{sources}"] = append(v["{sources}"], path.Join(dir, f.staged))
		}
	}
	for root := range s.headers {
		if slices.ContainsFunc(s.files, func(f *source) bool { return f.root == root }) {
			v["{includes}"] = append(v["{includes}"], "-I"+path.Join(dir, headerDir(root)))
		}
	}
	return v
}
