package problem

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/judge/judge/internal/base/suggest"
	"github.com/judge/judge/internal/program"
)

// program finds the program that key names. functions are those of a built-in
// that the key may name.
func (l *loader) program(key, name string, functions ...string) (*program.Spec, error) {
	if builtin, ok := strings.CutPrefix(name, "builtin:"); ok {
		id, function, _ := strings.Cut(builtin, "/")
		switch {
		case len(functions) == 0:
			return nil, l.doc.Errorf(key, "no built-in function can do this job; name a program in the problem's folder")
		case id == "" || !slices.Contains(functions, function):
			return nil, l.doc.Errorf(key, "%q is not a built-in function for this job; write %q", name, "builtin:"+cmp.Or(id, "ID")+"/"+functions[0])
		}
		return &program.Spec{Name: name, Builtin: builtin}, nil
	}

	file, info, err := l.namedFile(key, "program", name)
	if err != nil {
		return nil, err
	}
	if !info.Mode().IsRegular() && !info.IsDir() {
		return nil, l.doc.Errorf(key, "%q is neither a file nor a folder; name a program", name)
	}
	l.programPaths = append(l.programPaths, file)
	return &program.Spec{Name: name, FS: l.fsys, Path: file, Include: testlibFolder(l.fsys)}, nil
}

// namedFile finds the file or folder that key names. what is its job, for errors.
func (l *loader) namedFile(key, what, name string) (file string, info fs.FileInfo, err error) {
	switch file = path.Clean(strings.ReplaceAll(name, `\`, "/")); {
	case file == ".":
		return "", nil, l.doc.Errorf(key, `no %s is named; write %s = "FILE", with a file in the problem's folder`, what, key[strings.LastIndexByte(key, '.')+1:])
	case !fs.ValidPath(file):
		return "", nil, l.doc.Errorf(key, "%q is outside the problem's folder; copy it in, and give its path from there", name)
	}
	info, err = fs.Stat(l.fsys, file)
	switch _, linkErr := fs.ReadLink(l.fsys, file); {
	case errors.Is(err, fs.ErrNotExist) && linkErr != nil:
		return "", nil, l.doc.Errorf(key, "%q does not exist; %s", name, l.suggestFile(file))
	case err != nil:
		return "", nil, l.doc.Errorf(key, "%w", l.explain(file, err))
	}
	return file, info, nil
}

// testlibFolder returns the folder of the problem's testlib.h as an include path, so
// that a program in any folder can include it.
func testlibFolder(fsys fs.FS) []fs.FS {
	for _, dir := range []string{".", "include", "files"} {
		if _, err := fs.Stat(fsys, path.Join(dir, "testlib.h")); err == nil {
			sub, _ := fs.Sub(fsys, dir) // dir is a valid path
			return []fs.FS{sub}
		}
	}
	return nil
}

func (l *loader) suggestFile(file string) string {
	for _, dir := range []string{path.Dir(file), ".", solutionsDir} {
		entries, _ := l.readDir(dir) // a folder that cannot be listed has nothing to suggest
		var names []string
		for _, entry := range entries {
			names = append(names, entry.Name())
		}
		if near := suggest.Nearest(path.Base(file), names); near != "" {
			return fmt.Sprintf("did you mean %q?", path.Join(dir, near))
		}
	}
	return "give the path of a file from the problem's folder, with no arguments"
}

func (l *loader) programs() (err error) {
	c := &l.config
	if c.Reference != nil {
		if l.p.Reference, err = l.program("reference", *c.Reference, "solve", "brute"); err != nil {
			return err
		}
	}
	if c.Brute != nil {
		if l.p.Brute, err = l.program("brute", *c.Brute, "brute", "solve"); err != nil {
			return err
		}
	}
	if c.Validator != nil {
		validator, err := l.program("validator", *c.Validator, "validate")
		if err != nil {
			return err
		}
		l.p.Validators = []program.Spec{*validator}
	}
	return nil
}

const solutionsDir = "solutions"

// failures are the verdicts that a solution named bad_ may get.
var failures = []string{"WA", "TLE", "MLE", "OLE", "RE", "CE"}

func (l *loader) solutions() error {
	entries, err := l.List(solutionsDir)
	if err != nil {
		l.p.warn("%v", err) // judging needs no example solution
		return nil
	}
	slices.SortFunc(entries, func(a, b fs.DirEntry) int { return CompareNames(a.Name(), b.Name()) })
	var unknown []string
	for _, entry := range entries {
		name, file := entry.Name(), path.Join(solutionsDir, entry.Name())
		if isDoc(name) || slices.Contains([]string{".h", ".hh", ".hpp", ".hxx", ".inc"}, path.Ext(name)) {
			continue
		}
		prefix, _, cut := strings.Cut(name, "_")
		verdict := strings.ToUpper(prefix)
		kind, err := l.entryType(solutionsDir, entry)
		named, spec := cut && (kind.IsRegular() || kind.IsDir()), program.Spec{Name: file, FS: l.fsys, Path: file}
		switch {
		case err != nil:
			l.p.warn("%v", err)
		case named && (verdict == "AC" || slices.Contains(failures, verdict)):
			l.p.Solutions = append(l.p.Solutions, Solution{Program: spec, Expect: []string{verdict}})
		case named && verdict == "BAD":
			l.p.Solutions = append(l.p.Solutions, Solution{Program: spec, Expect: slices.Clone(failures), Advisory: true})
		case !l.holdsProgram(file):
			unknown = append(unknown, file)
		}
	}
	if len(unknown) > 0 {
		l.p.warn("skipped %s: a solution's name starts with its verdict: ac_, wa_, tle_, mle_, ole_, re_, ce_ or bad_", l.Several(unknown))
	}
	return nil
}

// holdsProgram reports whether file is, or contains, a program that problem.toml names.
func (l *loader) holdsProgram(file string) bool {
	return slices.ContainsFunc(l.programPaths, func(named string) bool { return named == file || strings.HasPrefix(named, file+"/") })
}
