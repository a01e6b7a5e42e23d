package testcaseac

import (
	"path"
	"strings"

	"github.com/judge/judge/internal/base/fsutil"
	"github.com/judge/judge/internal/problem"
)

// A role is what a file is for.
type role int

const (
	other role = iota
	correct
	rejected
	generator
	singleGenerator // takes no seed, and makes one test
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
		return singleGenerator
	case ext == ".out", strings.Contains(name, ".out."):
		return answer
	case strings.HasPrefix(name, "testcase"), strings.Contains(name, ".in"):
		return input
	}
	return other
}

// list sorts the folder's files by role.
func (r *reader) list() error {
	entries, err := r.Entries(".", func(name string) bool { return roleOf(name) == other })
	r.files = map[role][]string{}
	for _, e := range entries {
		if e.IsDir {
			return r.Errorf(".", "%s is not a file; remove or rename it", e.Name)
		}
		role := roleOf(e.Name)
		r.files[role] = append(r.files[role], e.Name)
	}
	for _, name := range r.files[statement] {
		r.Problem.Statements = map[string]problem.File{"en": *r.File(name)}
	}
	return err
}
