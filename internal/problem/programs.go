package problem

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/judge/judge/checker"
	"github.com/judge/judge/internal/base/suggest"
	"github.com/judge/judge/internal/program"
)

const defaultTolerance = 1e-6

// program finds the program that key names. functions are those of a built-in
// that can play its part.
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

	file := path.Clean(strings.ReplaceAll(name, `\`, "/"))
	switch {
	case file == ".":
		return nil, l.doc.Errorf(key, `no program is named; write %s = "FILE", with a file in the problem's folder`, key[strings.LastIndexByte(key, '.')+1:])
	case !fs.ValidPath(file):
		return nil, l.doc.Errorf(key, "%q is outside the problem's folder; copy it in, and give its path from there", name)
	}
	info, err := fs.Stat(l.fsys, file)
	switch _, linkErr := fs.ReadLink(l.fsys, file); {
	case errors.Is(err, fs.ErrNotExist) && linkErr != nil:
		return nil, l.doc.Errorf(key, "%q does not exist; %s", name, l.nearFile(file))
	case err != nil:
		return nil, l.doc.Errorf(key, "%w", l.explain(file, err))
	case !info.Mode().IsRegular() && !info.IsDir():
		return nil, l.doc.Errorf(key, "%q is neither a file nor a folder; name a program", name)
	}
	l.named[file] = true
	return &program.Spec{Name: name, FS: l.fsys, Path: file, Include: l.testlibFolder()}, nil
}

// testlibFolder returns the folder of the problem's testlib.h as a header path, so
// that a program in any folder can include it.
func (l *loader) testlibFolder() []fs.FS {
	for _, dir := range []string{".", "include", "files"} {
		if _, err := fs.Stat(l.fsys, path.Join(dir, "testlib.h")); err == nil {
			if sub, err := fs.Sub(l.fsys, dir); err == nil {
				return []fs.FS{sub}
			}
		}
	}
	return nil
}

// tool reads the keys that a checker program and an interactor share.
func (l *loader) tool(table string, c ToolConfig) (Tool, error) {
	spec, err := l.program(table+".program", c.Program)
	if err != nil {
		return Tool{}, err
	}
	t := Tool{Protocol: Protocol(c.Kind), Program: *spec, Args: c.Args}
	if c.MaxScore != nil {
		t.MaxScore = *c.MaxScore
		if ok := t.MaxScore > 0 && t.MaxScore <= maxPoints; !ok {
			return Tool{}, l.doc.Errorf(table+".max_score", "max_score is the %s's score for a test that is wholly right, and must be above 0 and at most %d, not %v", table, int(maxPoints), t.MaxScore)
		}
	}
	return t, nil
}

func (l *loader) nearFile(file string) string {
	for _, dir := range []string{path.Dir(file), ".", solutionsDir} {
		entries, _ := l.list(dir) // a folder that cannot be listed has nothing to suggest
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

func (l *loader) checker() error {
	c := l.config.Checker
	kind := cmp.Or(c.Kind, string(checker.Tokens))
	kinds := []string{"tokens", "lines", "exact", "floats", "testlib", "icpc"}
	external := kind == string(Testlib) || kind == string(ICPC)
	switch {
	case !slices.Contains(kinds, kind):
		return l.doc.Errorf("checker.kind", "unknown checker kind %q; %s", kind, choose(kind, kinds))
	case c.Program != "" && !external:
		return l.doc.Errorf("checker.program", `a checker of kind %q runs no program; set kind = "testlib" or "icpc", or remove program`, kind)
	case c.Tolerance != nil && kind != string(checker.Floats):
		return l.doc.Errorf("checker.tolerance", `a checker of kind %q has no tolerance; set kind = "floats", or remove tolerance`, kind)
	case c.IgnoreCase && external:
		return l.doc.Errorf("checker.ignore_case", "the checker's program decides about letter case; remove ignore_case")
	case c.Args != nil && !external:
		return l.doc.Errorf("checker.args", "a checker of kind %q runs no program; remove args", kind)
	case c.MaxScore != nil && !external:
		return l.doc.Errorf("checker.max_score", "a checker of kind %q gives no scores; remove max_score", kind)
	case external:
		tool, err := l.tool("checker", c.ToolConfig)
		l.p.Checker.Tools = []Tool{tool}
		return err
	}

	compare := &l.p.Checker.Compare
	compare.Kind, compare.IgnoreCase = checker.Kind(kind), c.IgnoreCase
	if compare.Kind != checker.Floats {
		return nil
	}
	tolerance := defaultTolerance
	if c.Tolerance != nil {
		tolerance = *c.Tolerance
	}
	if ok := tolerance >= 0 && tolerance < 1; !ok {
		return l.doc.Errorf("checker.tolerance", "tolerance must be at least 0 and below 1, not %v; for six decimal places write 1e-6", tolerance)
	}
	compare.AbsTolerance, compare.RelTolerance = tolerance, tolerance
	return nil
}

func (l *loader) interactor() error {
	c := l.config.Interactor
	if c == nil {
		return nil
	}
	// The two protocols give exit codes opposite meanings, so there is no default.
	kinds := []string{string(Testlib), string(ICPC)}
	switch {
	case c.Kind == "":
		return l.doc.Errorf("interactor.kind", `the interactor has no kind; add kind = "testlib" or "icpc"`)
	case !slices.Contains(kinds, c.Kind):
		return l.doc.Errorf("interactor.kind", "unknown interactor kind %q; %s", c.Kind, choose(c.Kind, kinds))
	case c.Kind == string(ICPC) && l.config.Checker.Kind != "":
		return l.doc.Errorf("checker.kind", "an icpc interactor gives the verdict itself and writes nothing for a checker; remove [checker]")
	}
	tool, err := l.tool("interactor", *c)
	l.p.Interactor = &tool
	l.p.Checker.CompareLog = l.config.Checker.Kind != "" && l.p.Checker.Tools == nil
	return err
}

const solutionsDir = "solutions"

func (l *loader) solutions() error {
	entries, err := l.list(solutionsDir)
	if err != nil {
		l.p.warn("%v", err) // judging needs no example solution
		return nil
	}
	slices.SortFunc(entries, func(a, b fs.DirEntry) int { return naturalCompare(a.Name(), b.Name()) })
	var strays []string
	for _, entry := range entries {
		name, file := entry.Name(), path.Join(solutionsDir, entry.Name())
		if junk.Matches(name) || note(name) || slices.Contains([]string{".h", ".hh", ".hpp", ".hxx", ".inc"}, path.Ext(name)) {
			continue
		}
		prefix, _, cut := strings.Cut(name, "_")
		verdict := strings.ToUpper(prefix)
		kind, err := l.kind(solutionsDir, entry)
		switch {
		case err != nil:
			l.p.warn("%v", err)
		case cut && (kind.IsRegular() || kind.IsDir()) && slices.Contains([]string{"AC", "WA", "TLE", "MLE", "OLE", "RE", "CE"}, verdict):
			l.p.Solutions = append(l.p.Solutions, Solution{Program: program.Spec{Name: file, FS: l.fsys, Path: file}, Expect: []string{verdict}})
		case !l.holdsNamed(file):
			strays = append(strays, file)
		}
	}
	if len(strays) > 0 {
		l.p.warn("skipped %s: a solution's name starts with its verdict: ac_, wa_, tle_, mle_, ole_, re_ or ce_", l.several(strays))
	}
	return nil
}

// holdsNamed reports whether file is, or contains, a program of problem.toml.
func (l *loader) holdsNamed(file string) bool {
	for named := range l.named {
		if named == file || strings.HasPrefix(named, file+"/") {
			return true
		}
	}
	return false
}
