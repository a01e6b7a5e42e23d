package testenv

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// A Page is one Markdown file of the manual.
type Page struct {
	Path     string   // from the root of the checkout
	Prose    string   // all but the fenced blocks
	Commands []string // of the shell blocks, in order and without comments
	Jobs     []string // the lines of the YAML blocks
}

// Pages reads the manual of the checkout at root.
func Pages(t testing.TB, root string) []Page {
	t.Helper()
	paths, err := filepath.Glob(filepath.Join(root, "docs", "*.md"))
	if len(paths) == 0 {
		t.Fatalf("%s has no docs: %v", root, err)
	}
	names := []string{"README.md", "CONTRIBUTING.md", "examples/README.md"}
	for _, path := range paths {
		names = append(names, "docs/"+filepath.Base(path))
	}
	fence := regexp.MustCompile("(?ms)^ *```(\\w*)\n(.*?)^ *```$")
	comment := regexp.MustCompile(`(^|\s)#.*`)
	var pages []Page
	for _, name := range names {
		text, err := os.ReadFile(filepath.Join(root, name))
		if err != nil {
			t.Fatal(err)
		}
		page := Page{Path: name, Prose: fence.ReplaceAllString(string(text), "")}
		for _, block := range fence.FindAllStringSubmatch(string(text), -1) {
			for line := range strings.Lines(strings.ReplaceAll(block[2], "\\\n", "")) {
				switch line = strings.TrimSpace(comment.ReplaceAllString(line, "")); {
				case line == "":
				case block[1] == "sh" || block[1] == "bash" || strings.HasPrefix(block[2], "judge "):
					page.Commands = append(page.Commands, line)
				case block[1] == "yaml":
					page.Jobs = append(page.Jobs, line)
				}
			}
		}
		pages = append(pages, page)
	}
	return pages
}
