package pick

import (
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/judge/judge/internal/base/fsutil"
	"github.com/judge/judge/internal/program"
)

// Open opens a Spec from [program.FromPath] as the program that Choose would find there, and
// returns the note on the choice. Unless that program was packed, it is read from the
// disk, so that it may use a library outside its folder.
func (p Picker) Open(spec program.Spec) (_ *program.Program, note string, err error) {
	spec.Identify, p.Drivers = p.identify, func(string) *program.Drivers { return spec.Drivers }
	files, unread := p.readIfPacked(spec)
	w := p.Unpack(files)
	w.Unread = append(w.Unread, unread...)
	if len(files)+len(unread) > 0 {
		choices, err := p.Choose(w)
		if err != nil && spec.Path != "." {
			return nil, "", err
		}
		wasPacked := func(name string) bool { return w.origin[name] != "" }
		if err == nil && slices.ContainsFunc(slices.Collect(maps.Keys(choices[0].Files)), wasPacked) {
			prog, err := p.Builder.Open(inMemory(spec, choices[0]))
			return prog, choices[0].Note, err
		}
		if err == nil {
			note = choices[0].Note
		}
	}
	prog, err := p.Builder.Open(spec)
	switch {
	case err != nil && len(w.Unread) > 0:
		return nil, "", errors.New(strings.Join(w.Unread, "; "))
	case err == nil && note == "" && prog.Choice() != nil:
		note = prog.Choice().Note
	}
	return prog, note, err
}

func inMemory(spec program.Spec, c Choice) program.Spec {
	if spec.Path != "." {
		spec.Name = path.Dir(spec.Name)
	}
	spec.FS, spec.Path, spec.Disk, spec.Alone = asFS(c.Files), ".", "", true
	if len(c.Files) == 1 {
		spec.Name, spec.Path = path.Join(spec.Name, c.Main), c.Main
	}
	return spec
}

// readIfPacked returns the files that a program at spec may need, or none if no file is
// packed. unread says which could not be read.
func (p Picker) readIfPacked(spec program.Spec) (files Files, unread []string) {
	if spec.Path != "." && (!p.IsPacked(spec.Path) || p.Lang != "" && hasExt(spec.Path, ".txt")) {
		return nil, nil
	}
	var names []string
	err := fs.WalkDir(spec.FS, spec.Path, func(name string, d fs.DirEntry, err error) error {
		switch {
		case err != nil || name == ".":
			return err
		case d.IsDir() && program.IsJunk(d):
			return fs.SkipDir
		case len(names) == maxFiles:
			return errTooLarge
		case name == spec.Path || d.Type().IsRegular() && !program.IsJunk(d) && p.Needs(name) && path.Ext(name) != "":
			names = append(names, name)
		}
		return nil
	})
	if err != nil || !slices.ContainsFunc(names, p.IsPacked) {
		return nil, nil // Builder.Open reports a folder that cannot be listed
	}
	files = Files{}
	left := int64(4 * maxBytes)
	for _, name := range names {
		if p.Builder.Reading != nil {
			p.Builder.Reading(filepath.Join(strings.TrimSuffix(spec.Disk, "/"+spec.Path), name))
		}
		data, err := fsutil.ReadFile(spec.FS, name, min(left, maxBytes))
		if err != nil {
			unread = append(unread, fmt.Sprintf("%s cannot be opened: %v", name, fsutil.Cause(err)))
			continue
		}
		files[name], left = data, left-int64(len(data))
	}
	return files, unread
}
