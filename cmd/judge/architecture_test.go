package main

import (
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// The table of wings in docs/architecture.md is the import order. A package belongs
// to the row of its folder, or else of the nearest folder above it.
func TestImportsPointDownTheTableOfWings(t *testing.T) {
	t.Parallel()
	const module = "github.com/judge/judge/"
	text, err := os.ReadFile(filepath.Join(repository, "docs/architecture.md"))
	if err != nil {
		t.Fatal(err)
	}
	_, section, _ := strings.Cut(string(text), "\n## Wings\n")
	section, _, _ = strings.Cut(section, "\n## ")
	var wings []string
	for _, row := range regexp.MustCompile("(?m)^\\| `(.+?)`").FindAllStringSubmatch(section, -1) {
		if _, err := os.Stat(filepath.Join(repository, row[1])); err != nil {
			t.Errorf("the table names a folder that is gone: %v", err)
		}
		wings = append(wings, row[1])
	}
	rank := func(name string) int {
		for i, wing := range wings {
			if strings.HasPrefix(name+"/", wing+"/") {
				return i
			}
		}
		t.Fatalf("%s belongs to no wing of the table", name)
		return 0
	}

	commandLineOnly := regexp.MustCompile(`^(github.com/spf13/|golang.org/x/term$|os/signal$)`)
	out, err := exec.Command("go", "list", "-f", `{{.ImportPath}} {{join .Imports " "}}`, module+"...").Output()
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(out)) {
		names := strings.Fields(line)
		importer := strings.TrimPrefix(names[0], module)
		own := rank(importer)
		for _, name := range names[1:] {
			if strings.HasPrefix(importer, "internal/") && importer != "internal/cli" && commandLineOnly.MatchString(name) {
				t.Errorf("%s imports %s, but only internal/cli may know of flags and terminals", importer, name)
			}
			if name, ours := strings.CutPrefix(name, module); ours && rank(name) < own {
				t.Errorf("%s imports %s, which is higher in the table", importer, name)
			}
		}
	}
}

// The page names functions and types as package.Name, and methods as package.Type.Name.
func TestTheArchitecturePageNamesCodeThatExists(t *testing.T) {
	t.Parallel()
	text, err := os.ReadFile(filepath.Join(repository, "docs/architecture.md"))
	must(t, err)
	sources := map[string]string{} // by package name
	must(t, filepath.WalkDir(repository, func(path string, _ fs.DirEntry, err error) error {
		if err == nil && strings.HasSuffix(path, ".go") && !strings.HasSuffix(path, "_test.go") {
			var source []byte
			source, err = os.ReadFile(path)
			sources[filepath.Base(filepath.Dir(path))] += string(source)
		}
		return err
	}))
	names := regexp.MustCompile("`([a-z]+)(?:\\.(\\w+))?\\.(\\w+)`").FindAllStringSubmatch(string(text), -1)
	if len(names) == 0 {
		t.Fatal("the page names no function")
	}
	for _, m := range names {
		declaration := `(?m)^(type|func) ` + m[3] + `\b`
		if m[2] != "" {
			declaration = `(?m)^func \((\w+ )?\*?` + m[2] + `\) ` + m[3] + `\b`
		}
		notCode := m[3] == "go" || m[3] == "toml" || m[1] == "package"
		if !notCode && !regexp.MustCompile(declaration).MatchString(sources[m[1]]) {
			t.Errorf("there is no %s", m[0])
		}
	}
}
