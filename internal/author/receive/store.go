package receive

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/BurntSushi/toml"

	"github.com/judge/judge/internal/author/create"
	"github.com/judge/judge/internal/problem"
	"github.com/judge/judge/internal/problem/catalog"
)

// maxIDSuffix limits the search for a free id.
const maxIDSuffix = 1000

// A Receipt says what happened to one message.
type Receipt struct {
	ID       string   `json:"problem"`
	Title    string   `json:"title"`
	Dir      string   `json:"dir"`
	Tests    int      `json:"tests"`
	Known    bool     `json:"known"` // it was there already, and nothing was written
	Warnings []string `json:"warnings,omitempty"`

	// Batch is how many problems were sent together, and Place is this one's number among them.
	Place, Batch int `json:"-"`
}

func (m *message) source() string { return cmp.Or(m.URL, m.Group) }

// samples returns the files of the message's tests, by path.
func (m *message) samples() map[string]string {
	dir := "tests/" + problem.SampleGroup + "/"
	if m.Interactive { // comparing with one side of an interaction would give false verdicts
		dir = "examples/"
	}
	files := map[string]string{}
	for i, t := range m.Tests {
		for ext, text := range map[string]string{".in": t.Input, ".ans": t.Output} {
			if text = strings.ReplaceAll(text, "\r\n", "\n"); text != "" && !strings.HasSuffix(text, "\n") {
				text += "\n"
			}
			files[dir+strconv.Itoa(i+1)+ext] = text
		}
	}
	return files
}

// store makes the problem's folder in c.Dir, unless it is there.
func (m *message) store(c catalog.Catalog) (r Receipt, err error) {
	r = Receipt{Title: m.Name, Tests: len(m.Tests), Warnings: m.warnings}
	if m.Interactive {
		r.Tests = 0
	}
	entries, _ := os.ReadDir(c.Dir) // CheckID reports a folder that cannot be read
	for _, entry := range entries {
		r.ID, r.Dir = entry.Name(), filepath.Join(c.Dir, entry.Name())
		if strings.HasPrefix(r.ID, ".") || !m.describes(r.Dir) {
			continue
		}
		if !m.hasSamples(r.Dir) {
			if m.URL == "" { // a title alone does not make it the same problem
				continue
			}
			r.Warnings = append(r.Warnings, "the page's samples differ from those in the folder; remove the folder to take them")
		}
		r.Known = true
		return r, nil
	}
	id := m.id()
	for n := 1; n <= maxIDSuffix; n++ {
		if r.ID = id; n > 1 {
			r.ID += "-" + strconv.Itoa(n)
		}
		if err = create.CheckID(c, r.ID); err == nil {
			r.Dir = filepath.Join(c.Dir, r.ID)
			return r, m.create(r.Dir)
		}
	}
	return r, err
}

// describes reports whether the problem in dir has the message's title and source.
// It ignores the other keys, so that a problem with an error in them still counts.
func (m *message) describes(dir string) bool {
	file := filepath.Join(dir, problem.ConfigFile)
	if info, err := os.Stat(file); err != nil || !info.Mode().IsRegular() {
		return false
	}
	var have struct{ Title, Source string }
	_, err := toml.DecodeFile(file, &have)
	return err == nil && have.Title == m.Name && have.Source == m.source()
}

func (m *message) hasSamples(dir string) bool {
	for name, text := range m.samples() {
		if have, err := os.ReadFile(filepath.Join(dir, name)); err != nil || string(have) != text {
			return false
		}
	}
	return true
}

func (m *message) create(dir string) error {
	text, err := problem.Config{
		Title: m.Name, Source: m.source(),
		TimeLimit:   new(problem.Amount(fmt.Sprintf("%.0fms", m.TimeLimit))),
		MemoryLimit: new(problem.Amount(fmt.Sprintf("%.0fMiB", m.MemoryLimit))),
	}.Marshal()
	if err != nil {
		return err
	}
	files := m.samples()
	files[problem.ConfigFile] = string(text)
	return create.Folder(dir, files)
}
