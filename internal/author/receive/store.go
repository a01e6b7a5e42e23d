package receive

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/BurntSushi/toml"

	"github.com/judge/judge/internal/author/create"
	"github.com/judge/judge/internal/problem"
	"github.com/judge/judge/internal/problem/catalog"
)

// maxNamesakes bounds the search for a free id.
const maxNamesakes = 1000

// A Receipt says what became of one page.
type Receipt struct {
	ID       string   `json:"problem"`
	Title    string   `json:"title"`
	Dir      string   `json:"dir"`
	Tests    int      `json:"tests"`
	Known    bool     `json:"known"` // it was there already, and nothing was written
	Warnings []string `json:"warnings,omitempty"`

	// The page is number Place of Batch that were sent together.
	Place, Batch int `json:"-"`
}

func (p *page) source() string { return cmp.Or(p.URL, p.Group) }

// samples returns the files of the page's tests, by path.
func (p *page) samples() map[string]string {
	dir := "tests/" + problem.SampleGroup + "/"
	if p.Interactive { // comparing with one side of a dialogue would give false verdicts
		dir = "examples/"
	}
	files := map[string]string{}
	for i, t := range p.Tests {
		for ext, text := range map[string]string{".in": t.Input, ".ans": t.Output} {
			if text = strings.ReplaceAll(text, "\r\n", "\n"); text != "" && !strings.HasSuffix(text, "\n") {
				text += "\n"
			}
			files[dir+strconv.Itoa(i+1)+ext] = text
		}
	}
	return files
}

// store makes the page's folder in c.Dir, unless it is there.
func (p *page) store(c catalog.Catalog) (Receipt, error) {
	r := Receipt{Title: p.Name, Tests: len(p.Tests), Warnings: p.warnings}
	if p.Interactive {
		r.Tests = 0
	}
	entries, err := os.ReadDir(c.Dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return r, fmt.Errorf("cannot read the folder of problems: %w", err)
	}
	for _, entry := range entries {
		r.ID, r.Dir = entry.Name(), filepath.Join(c.Dir, entry.Name())
		if strings.HasPrefix(r.ID, ".") || !p.describes(r.Dir) {
			continue
		}
		if !p.hasSamples(r.Dir) {
			if p.URL == "" { // a title alone does not make it the same page
				continue
			}
			r.Warnings = append(r.Warnings, "the page's samples differ from those in the folder; remove the folder to take them")
		}
		r.Known = true
		return r, nil
	}
	id := p.id()
	for n := 1; n <= maxNamesakes; n++ {
		if r.ID = id; n > 1 {
			r.ID += "-" + strconv.Itoa(n)
		}
		if err = create.CheckID(c, r.ID); err == nil {
			r.Dir = filepath.Join(c.Dir, r.ID)
			return r, p.create(r.Dir)
		}
	}
	return r, err
}

// describes reports whether the problem in dir has the page's title and source.
func (p *page) describes(dir string) bool {
	file := filepath.Join(dir, problem.ConfigFile)
	if info, err := os.Stat(file); err != nil || !info.Mode().IsRegular() {
		return false
	}
	var have struct{ Title, Source string }
	_, err := toml.DecodeFile(file, &have)
	return err == nil && have.Title == p.Name && have.Source == p.source()
}

func (p *page) hasSamples(dir string) bool {
	for name, text := range p.samples() {
		if have, err := os.ReadFile(filepath.Join(dir, name)); err != nil || string(have) != text {
			return false
		}
	}
	return true
}

// create makes the folder, whole or not at all.
func (p *page) create(dir string) error {
	text, err := problem.Config{
		Title: p.Name, Source: p.source(),
		TimeLimit:   new(problem.Amount(fmt.Sprintf("%.0fms", p.TimeLimit))),
		MemoryLimit: new(problem.Amount(fmt.Sprintf("%.0fMiB", p.MemoryLimit))),
	}.Marshal()
	if err != nil {
		return err
	}
	files := p.samples()
	files[problem.ConfigFile] = string(text)
	return create.Folder(dir, files)
}
