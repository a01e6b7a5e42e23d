package program

import (
	"fmt"
	"io/fs"
	"os"
	"slices"
	"sync"

	"github.com/judge/judge/internal/base/textfile"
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
	Encoding  string   // of sources that are not UTF-8; "" for the default

	// Reading, if set, is called with each path on disk just before Open reads it or looks
	// for it, in a Spec from FromPath or under Include.
	Reading func(path string)

	// Warn is told what a checked build cannot check, from any goroutine and perhaps repeatedly.
	// It must be set if one is built.
	Warn func(text string)

	toolchains   once.Map[*language, *toolchain]
	selfTests    once.Map[string, struct{}] // by language and standard
	noSanitizers sync.Map                   // the languages for which they were tried in vain

	precompiler precompiler // nil unless Precompile or PrecompileDetached was called
}

// With returns a builder like b with other header folders and another encoding.
func (b *Builder) With(include []string, encoding string) *Builder {
	return &Builder{
		Runner: b.Runner, Cache: b.Cache, Languages: b.Languages, Builtins: b.Builtins,
		Include: include, Encoding: encoding, Warn: b.Warn, precompiler: b.precompiler,
	}
}

// Open takes a snapshot of a program's sources. It builds and runs nothing.
func (b *Builder) Open(spec Spec) (*Program, error) {
	if spec.Name == "" {
		spec.Name = spec.Builtin + spec.Path
	}
	if spec.Builtin != "" {
		return b.openBuiltin(spec)
	}
	if i := slices.IndexFunc(spec.Defines, func(d string) bool { return !defineSyntax().MatchString(d) }); i >= 0 {
		return nil, fmt.Errorf("cannot define %q: write -D NAME or -D NAME=VALUE, with a name such as LOCAL or MAX_N", spec.Defines[i])
	}
	spec.FS = b.tracked(spec.FS)
	info, err := fs.Stat(spec.FS, spec.Path)
	if err != nil {
		return nil, cannotRead(spec.Name, err)
	}
	s := &snapshot{spec: spec, headers: slices.Clone(spec.Include)}
	if spec.Lang != "" {
		if s.lang, err = b.Languages.byID(spec.Lang); err != nil {
			return nil, err
		}
	}
	if b.Encoding != "" {
		if s.encoding, err = textfile.Encoding(b.Encoding); err != nil {
			return nil, err
		}
	}
	for _, dir := range b.Include {
		if info, err := os.Stat(dir); err != nil || !info.IsDir() {
			return nil, fmt.Errorf("the header path %s is not a folder; give --include the folder that holds the headers", dir)
		}
		s.headers = append(s.headers, diskFS{dir, b.Reading})
	}
	if disk, ok := spec.FS.(diskFS); ok && !spec.Alone {
		s.home, s.offered, s.reading = disk.dir, b.Include, b.Reading
	}
	switch {
	case info.IsDir():
		err = s.readFolder(b.Languages)
	case !info.Mode().IsRegular():
		err = fmt.Errorf("%s is neither a file nor a folder; save the program in a file", spec.Name)
	default:
		var head []byte
		if head, err = readHead(spec.FS, spec.Path); err != nil {
			return nil, cannotRead(spec.Name, err)
		}
		if s.lang = b.languageOf(spec, s.lang, head); s.lang == nil {
			if spec.needsDriver() {
				return b.refuse(s), nil
			}
			return b.openExecutable(spec, info, head)
		}
		err = s.readFile()
	}
	if err != nil {
		return nil, err
	}
	s.lang = b.Languages.variant(s)
	s.addDefines()
	s.tooLong = s.checkCodeLimit()
	switch {
	case s.takesDriver():
		return b.openWithDriver(s)
	case spec.needsDriver():
		return b.refuse(s), nil
	}
	s, added, err := s.overlay()
	if err != nil {
		return nil, err
	}
	p := b.newProgram(spec.Name, s.lang.id, &sourceProgram{b, s})
	p.overlay = added
	return p, nil
}
