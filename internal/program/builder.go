package program

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/judge/judge/internal/base/fsutil"
	"github.com/judge/judge/internal/base/suggest"
	"github.com/judge/judge/internal/program/cache"
	"github.com/judge/judge/internal/program/kit"
	"github.com/judge/judge/internal/program/once"
	"github.com/judge/judge/runner"
)

// A Builder opens programs. It is safe for concurrent use, and must not be
// copied or changed once it has been used.
type Builder struct {
	Runner    *runner.Runner
	Cache     *cache.Cache
	Languages *Languages
	Builtins  []kit.Builtin
	Include   []string // header folders, searched after a Spec's own

	// Reading, if set, is told of each path on this machine just before Open reads
	// it or looks for it, in a Spec from FromPath or under Include.
	Reading func(path string)

	toolchains once.Map[*language, *toolchain]
	trials     once.Map[*language, struct{}]

	precompiler *precompiler // nil unless Precompile was called
}

// FromPath returns the Spec of a PROGRAM argument. What kind of program it is
// can depend on Spec.Lang, so faults of its content are reported by Open.
func FromPath(path string) (Spec, error) {
	if path == "" {
		return Spec{}, errors.New("the program's name is empty; name a source file, a folder or an executable")
	}
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return Spec{}, notFound(path)
	case err != nil:
		return Spec{}, fmt.Errorf("cannot read %s: %w", path, fsutil.Cause(err))
	case !info.IsDir() && !info.Mode().IsRegular():
		return Spec{}, fmt.Errorf("%s is neither a file nor a folder; save the program in a file", path)
	}
	// Abs alone would cancel ".." against a link, and so name another file.
	dir, base := filepath.Split(path)
	if info.IsDir() {
		dir, base = path, "."
	}
	if !filepath.IsAbs(dir) {
		var wd string
		if wd, err = os.Getwd(); err != nil {
			return Spec{}, fmt.Errorf("cannot find the working folder: %w", err)
		}
		dir = wd + "/" + dir
	}
	if dir, err = filepath.EvalSymlinks(dir); err != nil {
		return Spec{}, fmt.Errorf("cannot read %s: %w", path, fsutil.Cause(err))
	}
	return Spec{Name: path, FS: diskFS(dir), Path: base, Disk: filepath.Join(dir, base)}, nil
}

func notFound(path string) error {
	if target, err := os.Readlink(path); err == nil {
		return fmt.Errorf("%s is a link to %s, which does not exist", path, target)
	}
	dir, base := filepath.Split(path)
	entries, _ := os.ReadDir(dir + ".") // a folder that cannot be listed has nothing to suggest
	var names []string
	for _, entry := range entries {
		names = append(names, entry.Name())
	}
	if near := suggest.Nearest(base, names); near != "" {
		return fmt.Errorf("%s does not exist; did you mean %s?", path, dir+near)
	}
	return fmt.Errorf("%s does not exist; name a source file, a folder or an executable", path)
}

// Open takes a snapshot of a program's sources. It builds and runs nothing.
func (b *Builder) Open(spec Spec) (*Program, error) {
	if spec.Name == "" {
		spec.Name = spec.Builtin + spec.Path
	}
	if spec.Builtin != "" {
		return b.openBuiltin(spec)
	}
	spec.FS = b.noted(spec.FS)
	var lang *language
	info, err := fs.Stat(spec.FS, spec.Path)
	if err != nil {
		return nil, fmt.Errorf("cannot read %s: %w", spec.Name, fsutil.Cause(err))
	}
	if spec.Lang != "" {
		if lang, err = b.Languages.byID(spec.Lang); err != nil {
			return nil, err
		}
	}
	s := &snapshot{spec: spec, lang: lang, headers: slices.Clone(spec.Include)}
	for _, dir := range b.Include {
		if info, err := os.Stat(dir); err != nil || !info.IsDir() {
			return nil, fmt.Errorf("the header path %s is not a folder; give --include the folder that holds the headers", dir)
		}
		s.headers = append(s.headers, b.noted(diskFS(dir)))
	}
	switch {
	case info.IsDir():
		err = s.readFolder(b.Languages)
	case !info.Mode().IsRegular():
		err = fmt.Errorf("%s is neither a file nor a folder; save the program in a file", spec.Name)
	default:
		var head []byte
		if head, err = readHead(spec); err != nil {
			return nil, err
		}
		if s.lang = b.languageOf(spec, lang, head); s.lang == nil {
			return b.openExecutable(spec, info, head)
		}
		err = s.readFile()
	}
	if err != nil {
		return nil, err
	}
	s, added, err := s.overlay()
	if err != nil {
		return nil, err
	}
	p := b.newProgram(spec.Name, s.lang.id, &sourced{b, s})
	p.added = added
	return p, nil
}

// diskFS is a folder on this machine. Unlike os.DirFS, it takes names that are
// not UTF-8, as archives made on Windows leave them.
type diskFS string

func (d diskFS) path(name string) string {
	if !filepath.IsLocal(name) {
		return "" // no such file
	}
	return string(d) + "/" + name
}

func (d diskFS) Open(name string) (fs.File, error) {
	f, err := os.Open(d.path(name))
	if err != nil {
		return nil, err
	}
	return f, nil
}

func (d diskFS) Stat(name string) (fs.FileInfo, error)  { return os.Stat(d.path(name)) }
func (d diskFS) Lstat(name string) (fs.FileInfo, error) { return os.Lstat(d.path(name)) }
func (d diskFS) ReadLink(name string) (string, error)   { return os.Readlink(d.path(name)) }
