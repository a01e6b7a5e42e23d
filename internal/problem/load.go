package problem

import (
	"cmp"
	"fmt"
	"io/fs"
	"path"
	"strings"
	"unicode"

	"github.com/judge/judge/internal/base/suggest"
	"github.com/judge/judge/internal/base/tomlfile"
)

// Load reads the problem in fsys. dir is the same folder on disk, or "" if the
// problem is embedded. A folder on disk should be opened with [os.OpenRoot],
// which keeps links from leading outside it.
//
// A problem with no tests loads, so that tests can be added to it.
func Load(fsys fs.FS, id, dir string) (*Problem, error) {
	f, err := NewTree(fsys, id, dir)
	if err != nil {
		return nil, err
	}
	l := loader{Tree: f, p: &Problem{ID: id, Dir: dir, Origin: cmp.Or(dir, "built-in"), Advice: configAdvice}}
	for _, step := range []func() error{
		l.readConfig, l.names, l.limits, l.allowances, l.programs, l.checker, l.interactor,
		l.groups, l.generators, l.tests, l.statements, l.solutions,
	} {
		if err := step(); err != nil {
			return nil, err
		}
	}
	l.p.doc = l.doc
	return l.p, nil
}

// A loader builds a Problem from its folder. Each step of Load reads one part.
type loader struct {
	Tree
	config       Config
	doc          *tomlfile.Doc
	programPaths []string // of the programs that problem.toml names
	p            *Problem
}

// warnAt adds a warning about a key of problem.toml.
func (l *loader) warnAt(key, format string, args ...any) {
	l.p.warn("%v", l.doc.Errorf(key, format, args...))
}

func (p *Problem) warn(format string, args ...any) {
	p.Warnings = append(p.Warnings, fmt.Sprintf(format, args...))
}

// suggestion names the nearest of the known words, or else lists them.
func suggestion(word string, known []string) string {
	if near := suggest.Nearest(word, known); near != "" {
		return fmt.Sprintf("did you mean %q?", near)
	}
	return "use one of: " + strings.Join(known, ", ")
}

func (l *loader) names() error {
	l.p.Title = cmp.Or(strings.TrimSpace(l.config.Title), l.p.ID)
	l.p.Source = l.config.Source
	l.p.Aliases = l.config.Aliases
	for i, alias := range l.p.Aliases {
		if strings.TrimSpace(alias) == "" || strings.Contains(alias, "/") || strings.ContainsFunc(alias, unicode.IsControl) {
			return l.doc.Errorf(fmt.Sprint("aliases.", i), `%q cannot be an alias: use a word without "/", which would make it a path`, alias)
		}
	}
	return nil
}

func (l *loader) statements() error {
	entries, err := l.readDir(".")
	if err != nil {
		return err
	}
	l.p.Statements = map[string]File{}
	for _, entry := range entries {
		name := strings.ToLower(entry.Name())
		rest, ok := strings.CutPrefix(name, "statement.")
		if !ok || path.Ext(name) != ".md" {
			continue
		}
		lang := "en"
		if rest != "md" {
			lang = strings.TrimSuffix(rest, ".md")
		}
		kind, err := l.entryType(".", entry)
		other, taken := l.p.Statements[lang]
		switch {
		case err != nil:
			l.p.warn("%v", err)
		case !kind.IsRegular() || lang == "" || strings.Trim(lang, "abcdefghijklmnopqrstuvwxyz0123456789-_") != "":
			l.p.warn("skipped %s: a statement is a file named statement.md or, by its language, like statement.ko.md", l.Show(entry.Name()))
		case taken:
			l.p.warn("skipped %s: %s is the statement in that language", l.Show(entry.Name()), other.Path)
		default:
			l.p.Statements[lang] = *l.file(entry.Name())
		}
	}
	return nil
}
