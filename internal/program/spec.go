package program

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/judge/judge/internal/base/fsutil"
	"github.com/judge/judge/internal/base/suggest"
)

// A Spec says where a program is. It is plain data: nothing is read or built
// until a Builder opens it.
type Spec struct {
	// Name is what messages call the program: the path as the user wrote it.
	Name string

	// Builtin names a function compiled into the judge, as "bossroom/solve".
	// If it is set, the fields below are not.
	Builtin string

	// Path is a file or a folder in FS. Included headers and imported modules
	// are followed anywhere in FS. Only a Spec from FromPath leads outside it.
	FS   fs.FS
	Path string

	// Disk is Path on this machine, if the user named it there. An executable
	// then runs in place, so that it finds the libraries beside it.
	Disk string

	// Private lists folders on disk in which the program may use no file, unless it lies in
	// that folder itself, or the file lies in the program's folder or under Builder.Include.
	Private []string

	// Alone builds the program without the files next to it, as for a graded submission.
	Alone bool

	// Problem is what a submission is for. If it is set, a person's folder may hold more than
	// one program; see [Program.Choice]. Identify, if set, returns the problem that a word
	// names, or "". Without it only Problem itself is known.
	Problem  string
	Identify func(word string) string

	// Lang is a language's id, or a standard such as "cpp17", which is then the only one
	// tried. Empty means that the files decide.
	Lang string

	// Prefer is what a package says that the program was written for: a standard such as
	// "cpp17", or a language with a base, such as "pypy". It is tried first, if it suits
	// the program's language and this machine has it.
	Prefer string

	// Include holds further header folders, searched in order.
	Include []fs.FS

	// Overlays holds, by language id, the id of its base or else under "", files that are copied over
	// the sources, and into the working folder of each run.
	Overlays map[string]fs.FS

	// Drivers is set if the program is a function, which the problem's code calls.
	Drivers *Drivers

	// Flags are appended to the compile command, so they override the language's own.
	Flags []string

	// Defines are NAME or NAME=VALUE, for conditional compilation; see [Program.TakesDefines].
	Defines []string

	// With names further sources in FS that are compiled together with a single file.
	With []string

	// Limits are those that a problem sets on building it.
	Limits BuildLimits

	// KeepData keeps a folder's other files beside its sources; see [Program.Data].
	KeepData bool
}

// takesLang reports whether --lang applies: it does to a submission, and never to one of
// a problem's programs.
func (s Spec) takesLang() bool { return s.Disk != "" || s.Alone }

// FromPath returns the Spec of a PROGRAM argument. It checks only the path: what the
// content means can depend on Spec.Lang, so Open checks that.
func FromPath(path string) (Spec, error) {
	if path == "" {
		return Spec{}, errors.New("the program's name is empty; name a source file, a folder or an executable")
	}
	info, err := os.Stat(path)
	switch {
	case errors.Is(err, fs.ErrNotExist):
		return Spec{}, notFound(path)
	case err != nil:
		return Spec{}, cannotRead(path, err)
	case !info.IsDir() && !info.Mode().IsRegular():
		return Spec{}, fmt.Errorf("%s is neither a file nor a folder; save the program in a file", path)
	}
	// Abs alone would drop "link/..", and so could name another file.
	dir, base := filepath.Split(path)
	if info.IsDir() {
		dir, base = path, "."
	}
	if dir, err = fsutil.RealPath(dir); err != nil {
		return Spec{}, fmt.Errorf("cannot find the folder of %s: %w", path, err)
	}
	return Spec{Name: path, FS: diskFS{dir: dir}, Path: base, Disk: filepath.Join(dir, base)}, nil
}

func cannotRead(name string, err error) error {
	return fmt.Errorf("cannot read %s: %w", name, fsutil.Cause(err))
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

// diskFS is a folder on disk. Unlike os.DirFS it accepts names that are not UTF-8,
// which archives made on Windows contain, and names that start with "..".
type diskFS struct {
	dir     string
	reading func(path string) // if set, called just before Open or Stat
}

// tracked makes fsys report to Builder.Reading, if it is a folder on disk.
func (b *Builder) tracked(fsys fs.FS) fs.FS {
	if disk, ok := fsys.(diskFS); ok {
		return diskFS{disk.dir, b.Reading}
	}
	return fsys
}

func (d diskFS) path(name string) string {
	if strings.HasPrefix(name, "../") {
		return filepath.Join(d.dir, name) // only FromPath's folder is left so, and its path has no links
	}
	return d.dir + "/" + name
}

func (d diskFS) trackedPath(name string) string {
	if d.reading != nil {
		d.reading(d.path(name))
	}
	return d.path(name)
}

func (d diskFS) Open(name string) (fs.File, error)      { return os.Open(d.trackedPath(name)) }
func (d diskFS) Stat(name string) (fs.FileInfo, error)  { return os.Stat(d.trackedPath(name)) }
func (d diskFS) Lstat(name string) (fs.FileInfo, error) { return os.Lstat(d.path(name)) }
func (d diskFS) ReadLink(name string) (string, error)   { return os.Readlink(d.path(name)) }
