package program

import (
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/judge/judge/internal/base/fsutil"
)

// scriptLanguage is the language of a folder that has its own "run" script, or a
// "build" script that creates one, as ICPC packages allow.
var scriptLanguage = &language{
	id: "executable", Name: "build and run scripts", hooks: defaultHooks{},
	Extensions: []string{""},
	Compile:    []string{"/bin/sh", "-c", `cd src && if [ -f build ]; then ./build; fi && { [ -f run ] || ! echo "build made no file named run"; }`},
	Run:        []string{"{dir}/src/run"},
}

// readFolder finds the entry point and adds its sources. In a problem's folder those are all.
func (s *snapshot) readFolder(table *Languages) error {
	s.folder, s.personal = true, s.spec.Problem != "" && s.spec.takesLang()
	names, err := s.list()
	if err != nil {
		return err
	}
	s.listed = names
	// A graded submission does not choose its own compiler or interpreter.
	if script := slices.IndexFunc(names, s.isScript); s.lang == nil && script >= 0 && !s.spec.Alone {
		s.lang = scriptLanguage
		for _, name := range names {
			s.add(location{ownFiles, name}, nil)
		}
		s.main = s.seen[location{ownFiles, names[script]}]
		return s.finish()
	}

	langs := []*language{s.lang}
	if s.lang == nil {
		langs = nil
		for _, name := range names {
			if l := table.byExtension(name); l != nil && !slices.Contains(langs, l) {
				langs = append(langs, l)
			}
		}
	}
	if s.personal {
		if chosen, err := s.choose(table, langs); err != nil {
			return err
		} else if chosen {
			return s.finish()
		}
	}
	var found, runnable []*snapshot
	var mains []string
	for _, l := range langs {
		one, candidates := s.readAs(l, names)
		if one.err != nil {
			return one.err
		}
		if len(one.files) == 0 {
			continue
		}
		found, one.main = append(found, one), one.files[0]
		for _, f := range one.byConvention(candidates) {
			one.main, runnable, mains = f, append(runnable, one), append(mains, s.displayName(f.location))
		}
	}
	switch {
	case len(found) == 0 && s.lang != nil:
		return fmt.Errorf("%s holds no %s source (%s); check --lang, or name a file", s.spec.Name, s.lang.title(), strings.Join(s.lang.Extensions, " "))
	case len(found) == 0:
		return fmt.Errorf("the folder %s holds no source in a known language; name a source file or an executable, or add its language to languages.toml", s.spec.Name)
	case len(mains) > 1:
		if len(mains) > 4 {
			mains = append(mains[:3], fmt.Sprintf("%d more", len(mains)-3))
		}
		return fmt.Errorf("the folder %s holds several programs (%s); name one file, or keep one program in a folder", s.spec.Name, strings.Join(mains, ", "))
	case len(mains) == 1:
		*s = *runnable[0]
	case len(found) > 1:
		fix := "keep one program in it"
		if s.spec.takesLang() {
			fix = "give --lang"
		}
		return fmt.Errorf("the folder %s holds sources in several languages and none has a main function; %s", s.spec.Name, fix)
	default:
		*s = *found[0] // the compiler will say what is missing
	}
	if err := s.finish(); err != nil {
		return err
	}
	return s.addData(names)
}

func (s *snapshot) isScript(name string) bool {
	if name != path.Join(s.spec.Path, "run") && name != path.Join(s.spec.Path, "build") {
		return false
	}
	head, _ := readHead(s.spec.FS, name) // if unreadable, it is no script
	return len(shebang(head)) > 0
}

// readAs returns a copy of an empty snapshot with the named files of one language and
// what they import, and the possible entry points among them.
func (s *snapshot) readAs(l *language, names []string) (_ *snapshot, mains []*source) {
	s = new(*s)
	s.lang = l
	for _, name := range names {
		if s.lang.hasExtension(name) && !strings.HasSuffix(name, "_test.go") {
			if f := s.add(location{ownFiles, name}, nil); f != nil {
				f.unit = true
			}
		}
	}
	// With Spec.Alone, a folder can use its own headers but nothing outside it.
	alone := s.spec.Alone
	if alone {
		s.spec.FS, s.spec.Alone = listedFS{s.spec.FS, s.listed}, false
	}
	s.addAllImports()
	s.spec.Alone = alone
	for _, f := range s.files {
		if f.unit && s.lang.hooks.isMain(s, f) {
			mains = append(mains, f)
		}
	}
	return s, mains
}

// byConvention lets the name decide among scripts, any of which could be the entry point.
func (s *snapshot) byConvention(mains []*source) []*source {
	if len(mains) > 1 && s.lang.interpreted() {
		for _, stem := range conventionalNames {
			for _, f := range mains {
				if strings.EqualFold(strings.TrimSuffix(f.path, path.Ext(f.path)), path.Join(s.spec.Path, stem)) {
					return []*source{f}
				}
			}
		}
	}
	return mains
}

// list returns the folder's files, without junk.
func (s *snapshot) list() (names []string, err error) {
	visited := 0
	err = fs.WalkDir(s.spec.FS, s.spec.Path, func(name string, d fs.DirEntry, err error) error {
		if err != nil {
			return cannotRead(s.displayName(location{ownFiles, name}), err)
		}
		if visited++; visited > maxFiles {
			return fmt.Errorf("the folder %s holds over %d files; name the source file, or a folder with one program", s.spec.Name, maxFiles)
		}
		junk := IsJunk(d)
		switch {
		case name == s.spec.Path:
		case junk && d.IsDir():
			return fs.SkipDir
		case junk:
		case d.Type().IsRegular(), d.Type() == fs.ModeSymlink && !s.spec.Alone && !s.isDisguisedLink(name):
			names = append(names, name)
		}
		return nil
	})
	return names, err
}

// IsJunk reports whether a file or folder is no part of the program in whose folder it lies.
func IsJunk(d fs.DirEntry) bool {
	return fsutil.Dotfile.Matches(d.Name()) || d.IsDir() && (fsutil.Metadata|fsutil.Dependencies|fsutil.BuildFolder).Matches(d.Name())
}

// listedFS hides all files but the listed ones.
type listedFS struct {
	fsys  fs.FS
	names []string
}

func (l listedFS) Open(name string) (fs.File, error) {
	if !slices.Contains(l.names, name) {
		return nil, &fs.PathError{Op: "open", Path: name, Err: fs.ErrNotExist}
	}
	return l.fsys.Open(name)
}
