// Package create makes a new problem's folder. [Create] fills it with a small complete
// problem for a setter to edit.
//
// That problem is one in templates: its folder common plus that of one language. A file
// named *.tmpl loses that suffix, which hides the Go sources from Go's tools. It has its
// {{id}} and {{ext}} filled in, and its {{groups}}, {{generators}} and {{scoring}} from
// templates/parts.
package create

import (
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/judge/judge/internal/base/fsutil"
	"github.com/judge/judge/internal/problem/catalog"
	"github.com/judge/judge/internal/program"
)

//go:embed templates
var templates embed.FS

// Languages are those that have templates. The first is the default.
var Languages = []string{"cpp", "python", "go"}

// Extension returns the extension of a language's sources, with no dot.
func Extension(language string) string {
	if language == "python" {
		return "py"
	}
	return language
}

// CheckID returns an error unless a new problem in c can have the id.
func CheckID(c catalog.Catalog, id string) error {
	if err := fsutil.CheckName("a problem's id", id); err != nil {
		if strings.Contains(id, "/") {
			return fmt.Errorf("%w; --problems chooses the folder above it", err)
		}
		return err
	}
	for _, b := range c.Builtins {
		if strings.EqualFold(b.ID, id) {
			return fmt.Errorf("%q is a built-in problem; choose another id, or extend that one with `judge add %s`", id, b.ID)
		}
	}
	entries, err := os.ReadDir(c.Dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return fmt.Errorf("cannot read the folder of problems: %w", err)
	}
	for _, entry := range entries {
		if strings.EqualFold(entry.Name(), id) {
			return fmt.Errorf("%s already exists, and nothing is overwritten; choose another id", filepath.Join(c.Dir, entry.Name()))
		}
	}
	if p, err := c.Find(id); err == nil {
		defer p.Close()
		if !strings.EqualFold(p.ID, id) {
			return fmt.Errorf("%q is an alias of problem %q; choose another id", id, p.ID)
		}
	}
	return nil
}

// Options say what a new problem has. Checker and Interactor exclude each other.
type Options struct {
	Language                      string
	Subtasks, Checker, Interactor bool
}

// folders returns those in templates whose files make up the problem.
func (o Options) folders() []string {
	switch {
	case o.Interactor:
		return []string{"interactor/common", "interactor/" + o.Language}
	case o.Checker:
		return []string{"checker/common", "checker/" + o.Language}
	case o.Subtasks: // the plain problem lacks a solution that earns only some points
		return []string{"plain/common", "plain/" + o.Language, "subtasks/" + o.Language}
	}
	return []string{"plain/common", "plain/" + o.Language}
}

// Create writes a problem from the templates into the new folder id in parent, and
// returns the paths of its files in that folder.
func Create(parent, id string, o Options) ([]string, error) {
	parts, err := program.ReadFiles(templates, "templates/parts")
	if err != nil {
		return nil, err
	}
	groups, scoring := parts["groups.toml"].Data, ""
	if o.Subtasks {
		groups, scoring = parts["subtasks.toml"].Data, string(parts["subtasks.md"].Data)
	}
	fill := strings.NewReplacer("{{id}}", id, "{{ext}}", Extension(o.Language), "{{scoring}}", scoring,
		"{{groups}}", string(groups), "{{generators}}", string(parts["generators.toml"].Data))
	files := map[string]string{}
	for _, folder := range o.folders() {
		found, err := program.ReadFiles(templates, "templates/"+folder)
		if err != nil {
			return nil, err
		}
		for source, f := range found {
			name, isTemplate := strings.CutSuffix(source, ".tmpl")
			if files[name] = string(f.Data); isTemplate {
				files[name] = fill.Replace(files[name])
			}
		}
	}
	return slices.Sorted(maps.Keys(files)), Folder(filepath.Join(parent, id), files)
}

// Folder makes the new folder dir, whole or not at all. files maps paths in it to contents.
func Folder(dir string, files map[string]string) error {
	failed := func(err error) error { return fmt.Errorf("cannot create %s: %w", dir, fsutil.Cause(err)) }
	stage, err := fsutil.NewStage(filepath.Dir(dir), fsutil.CreatePrefix)
	if err != nil {
		return failed(err)
	}
	defer stage.Close()
	for name, text := range files {
		err := stage.Add(filepath.Join(filepath.Base(dir), name), func(f *os.File) error {
			_, err := f.WriteString(text)
			return err
		})
		if err != nil {
			return failed(err)
		}
	}
	if err := stage.Commit(); err != nil {
		return failed(err)
	}
	return nil
}
