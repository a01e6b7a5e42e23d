package testcaseac

import (
	"fmt"
	"io/fs"
	"path"
	"strings"

	"github.com/judge/judge/internal/base/fsutil"
	"github.com/judge/judge/internal/problem"
)

// A role is the part that a file plays.
type role int

const (
	other role = iota
	correct
	rejected
	generator
	single
	input
	answer
	validator
	checkerProgram
	statement
)

func roleOf(name string) role {
	ext := path.Ext(name)
	_, source := tagByExtension[ext]
	switch {
	case (fsutil.Dotfile | fsutil.Metadata | fsutil.Backup).Matches(name):
		return other
	case name == validatorFile:
		return validator
	case name == checkerFile:
		return checkerProgram
	case name == "description.md":
		return statement
	case source && strings.HasPrefix(name, "correct"):
		return correct
	case source && (name == "rejected"+ext || strings.HasPrefix(name, "rejected_")):
		return rejected
	case source && strings.HasPrefix(name, "generator"):
		return generator
	case source && strings.HasPrefix(name, "singlegen"):
		return single
	case ext == ".out", strings.Contains(name, ".out."):
		return answer
	case strings.HasPrefix(name, "testcase"), strings.Contains(name, ".in"):
		return input
	}
	return other
}

func (r *reader) list() error {
	entries, err := fs.ReadDir(r.fsys, ".")
	if err != nil {
		return err
	}
	r.files = map[role][]string{}
	for _, entry := range entries {
		name, kind := entry.Name(), entry.Type()
		part := roleOf(name)
		if part == other {
			continue
		}
		if kind == fs.ModeSymlink {
			info, err := fs.Stat(r.fsys, name)
			if err != nil {
				return fmt.Errorf("%s is a link that leads out of the problem's folder, or nowhere; put a copy of the file in its place", name)
			}
			kind = info.Mode()
		}
		if !kind.IsRegular() {
			return fmt.Errorf("%s is not a file; remove or rename it", name)
		}
		r.files[part] = append(r.files[part], name)
	}
	for _, name := range r.files[statement] {
		r.p.Statements = map[string]problem.File{"en": *r.file(name)}
	}
	return nil
}

func (r *reader) file(name string) *problem.File {
	return problem.FileIn(r.fsys, r.dir, name)
}
