package testenv

import (
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// A Page is one Markdown file of the manual.
type Page struct {
	Path     string   // relative to the root of the checkout
	Prose    string   // the text without its fenced blocks
	Commands []string // the lines of the shell blocks, without comments
	Jobs     []string // the lines of the YAML blocks
}

// Pages reads the READMEs, CONTRIBUTING.md and every page in or below docs/, in the
// checkout at root.
func Pages(t testing.TB, root string) []Page {
	t.Helper()
	names := []string{"README.md", "CONTRIBUTING.md", "examples/README.md"}
	err := fs.WalkDir(os.DirFS(root), "docs", func(name string, _ fs.DirEntry, err error) error {
		if strings.HasSuffix(name, ".md") {
			names = append(names, name)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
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
