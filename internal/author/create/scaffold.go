// Package create starts a problem: a small complete one, for a setter to edit.
//
// A problem is templates/common together with the folder of one language. Files
// named *.tmpl lose that suffix, which keeps Go's tools off the Go ones, and get
// their {{id}} and {{ext}} filled in.
package create

import (
	"crypto/rand"
	"embed"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/judge/judge/internal/base/fsutil"
	"github.com/judge/judge/internal/problem/catalog"
)

//go:embed templates
var templates embed.FS

// Languages are those that a problem can start in; the first is the default.
var Languages = []string{"cpp", "python", "go"}

// Extension returns the extension of a language's sources, with no dot.
func Extension(language string) string {
	if language == "python" {
		return "py"
	}
	return language
}

// CheckID says why a new problem in c cannot have the id.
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
	if p, err := c.Find(id); err == nil && !strings.EqualFold(p.ID, id) {
		return fmt.Errorf("%q is an alias of problem %q; choose another id", id, p.ID)
	}
	return nil
}

// Create makes the folder id in parent, whole or not at all, and returns the
// paths of its files from there.
func Create(parent, id, language string) (files []string, err error) {
	dir, stage := filepath.Join(parent, id), filepath.Join(parent, ".judge-new-"+rand.Text())
	defer os.RemoveAll(stage)
	fill := strings.NewReplacer("{{id}}", id, "{{ext}}", Extension(language))
	for _, top := range []string{"templates/common", "templates/" + language} {
		err := fs.WalkDir(templates, top, func(source string, entry fs.DirEntry, err error) error {
			if err != nil {
				return err
			}
			file, isTemplate := strings.CutSuffix(strings.TrimPrefix(source, top), ".tmpl")
			if entry.IsDir() {
				return os.MkdirAll(stage+file, 0o777)
			}
			text, err := templates.ReadFile(source)
			if err != nil {
				return err
			}
			if isTemplate {
				text = []byte(fill.Replace(string(text)))
			}
			files = append(files, file[1:])
			return os.WriteFile(stage+file, text, 0o666)
		})
		if err != nil {
			return nil, fmt.Errorf("cannot create %s: %w", dir, err)
		}
	}
	if err := os.Rename(stage, dir); err != nil { // it never replaces a folder
		return nil, fmt.Errorf("cannot create %s: %w", dir, errors.Unwrap(err))
	}
	slices.Sort(files)
	return files, nil
}
