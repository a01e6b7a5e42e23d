package receive

import (
	"cmp"
	"fmt"
	"net/url"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/judge/judge/internal/author/create"
	"github.com/judge/judge/internal/base/fsutil"
	"github.com/judge/judge/internal/base/tomlfile"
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

	// Alias is the site's number, if the new problem got it as an alias.
	Alias string `json:"-"`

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
			m.keepNumber(c, &r)
			return r, m.create(r.Dir, r.Alias)
		}
	}
	return r, err
}

// describes reports whether the problem in dir has the message's title and source.
// It ignores the other keys, so that a problem with an error in them still counts.
func (m *message) describes(dir string) bool {
	text, err := fsutil.ReadFile(os.DirFS(dir), problem.ConfigFile, tomlfile.MaxSize)
	if err != nil {
		return false
	}
	var have struct {
		Title  string `toml:"title"`
		Source string `toml:"source"`
	}
	_, err = tomlfile.Peek(problem.ConfigFile, text, &have)
	return err == nil && have.Title == m.Name && have.Source == m.source()
}

func (m *message) hasSamples(dir string) bool {
	for name, text := range m.samples() {
		if have, err := fsutil.ReadFile(os.DirFS(dir), name, int64(len(text))); err != nil || string(have) != text {
			return false
		}
	}
	return true
}

func (m *message) create(dir, alias string) error {
	text, err := problem.Config{
		Title: m.Name, Source: m.source(), Aliases: strings.Fields(alias),
		TimeLimit:   new(problem.Amount(fmt.Sprintf("%.0fms", m.TimeLimit))),
		MemoryLimit: new(problem.Amount(fmt.Sprintf("%.0fMiB", m.MemoryLimit))),
		InputFile:   m.files.Input, OutputFile: m.files.Output,
	}.Marshal()
	if err != nil {
		return err
	}
	files := m.samples()
	files[problem.ConfigFile] = string(text)
	return create.Folder(dir, files)
}

const (
	maxID = 40
	minID = 4 // a shorter title, like "A+B", says too little
)

// id returns a name for the problem's folder: from its title, or else from its URL.
func (m *message) id() string {
	id := slug(m.Name)
	u, err := url.Parse(m.URL)
	if len(id) >= minID && m.Name != m.URL || err != nil || u.Hostname() == "" {
		return cmp.Or(id, "problem")
	}
	site, _, _ := strings.Cut(strings.TrimPrefix(u.Hostname(), "www."), ".")
	words := []string{site}
	for word := range strings.SplitSeq(u.Path, "/") {
		if !strings.HasPrefix(word, "problem") && !strings.HasPrefix(word, "contest") && word != "tasks" {
			words = append(words, word)
		}
	}
	return cmp.Or(slug(strings.Join(words, " ")), "problem")
}

// The Latin letters for the initial consonant, the vowel and the final consonant of a
// Hangul syllable, and for Cyrillic letters, in Unicode's order.
const (
	hangulInitials = "g,kk,n,d,tt,r,m,b,pp,s,ss,,j,jj,ch,k,t,p,h"
	hangulVowels   = "a,ae,ya,yae,eo,e,yeo,ye,o,wa,wae,oe,yo,u,wo,we,wi,yu,eu,ui,i"
	hangulFinals   = "k,k,k,n,n,n,t,l,k,m,l,l,l,p,l,m,p,p,t,t,ng,t,t,k,t,p,t"
	cyrillic       = "a,b,v,g,d,e,zh,z,i,y,k,l,m,n,o,p,r,s,t,u,f,kh,ts,ch,sh,shch,,y,,e,yu,ya"
)

// slug keeps the words of text, in lower-case Latin letters joined by dashes.
func slug(text string) string {
	var latin strings.Builder
	spell := func(table string, i rune) { latin.WriteString(strings.Split(table, ",")[i]) }
	for _, r := range strings.ToLower(norm.NFKD.String(text)) { // this splits accents and syllables
		switch {
		case 'a' <= r && r <= 'z', '0' <= r && r <= '9':
			latin.WriteRune(r)
		case 0x1100 <= r && r <= 0x1112:
			spell(hangulInitials, r-0x1100)
		case 0x1161 <= r && r <= 0x1175:
			spell(hangulVowels, r-0x1161)
		case 0x11a8 <= r && r <= 0x11c2:
			spell(hangulFinals, r-0x11a8)
		case 'а' <= r && r <= 'я':
			spell(cyrillic, r-'а')
		case r != '\'' && r != '’' && !unicode.IsMark(r):
			latin.WriteByte(' ')
		}
	}
	id := strings.Join(strings.Fields(latin.String()), "-")
	if len(id) <= maxID {
		return id
	}
	if end := strings.LastIndexByte(id[:maxID+1], '-'); end > maxID/2 {
		return id[:end]
	}
	return id[:maxID]
}
