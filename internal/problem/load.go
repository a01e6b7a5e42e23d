package problem

import (
	"cmp"
	"fmt"
	"io/fs"
	"slices"
	"strings"
	"unicode"

	"github.com/judge/judge/internal/base/suggest"
	"github.com/judge/judge/internal/base/tomlfile"
)

// Load reads the problem in fsys. dir is the same folder on disk, or "" if the
// problem is embedded. A folder on disk should be opened with [os.OpenRoot],
// which keeps links from leading outside it.
//
// A problem with no tests loads, so that tests can be added to it. So does one that lacks
// answers or a spec, which a flag may give; see [Problem.CheckAnswers] and [Problem.CheckSpec].
func Load(fsys fs.FS, id, dir string) (*Problem, error) { return LoadWith(fsys, id, dir, nil) }

// LoadWith is Load as if config, unless it is nil, were the content of problem.toml.
func LoadWith(fsys fs.FS, id, dir string, config []byte) (*Problem, error) {
	f, err := NewTree(fsys, id, dir)
	if err != nil {
		return nil, err
	}
	l := loader{Tree: f, text: config, p: &Problem{ID: id, Dir: dir, Origin: cmp.Or(dir, "built-in"), BuiltIn: dir == "", Advice: configAdvice}}
	for _, step := range []func() error{
		l.readConfig, l.names, l.limits, l.allowances, l.programs, l.checker, l.interactor, l.passes,
		l.ioFiles, l.groups, l.generators, l.inputSpec, l.tests, l.includes, l.warnGroups, l.statements, l.solutions, l.drivers, l.validationCases,
	} {
		if err := step(); err != nil {
			return nil, err
		}
	}
	return l.p, nil
}

// A loader builds a Problem from its folder. Each step of Load reads one part.
type loader struct {
	Tree
	text         []byte // of problem.toml; nil to read the file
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

func (p *Problem) dropWarnings(containing string) {
	p.Warnings = slices.DeleteFunc(p.Warnings, func(w string) bool { return strings.Contains(w, containing) })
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
