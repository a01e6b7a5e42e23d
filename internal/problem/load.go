package problem

import (
	"cmp"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/judge/judge/internal/base/suggest"
	"github.com/judge/judge/internal/base/tomlfile"
	"github.com/judge/judge/internal/base/units"
)

const (
	defaultMemory = 256 * units.MiB
	defaultOutput = 64 * units.MiB
	maxTime       = 24 * time.Hour
	maxTimeFactor = 100
)

// Load reads the problem in fsys. dir is the same folder on disk, or "" if the
// problem is embedded. A folder on disk should be opened with [os.OpenRoot],
// which keeps links from leading outside it.
//
// A problem with no tests loads, so that tests can be added to it.
func Load(fsys fs.FS, id, dir string) (*Problem, error) {
	f, err := newFolder(fsys, id, dir)
	if err != nil {
		return nil, err
	}
	l := loader{folder: f, p: &Problem{ID: id, Dir: dir, Origin: cmp.Or(dir, "built-in"), Advice: configAdvice}, named: map[string]bool{}}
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

type loader struct {
	folder
	config Config
	doc    *tomlfile.Doc
	named  map[string]bool // the paths of the programs that problem.toml names
	p      *Problem
}

// warnAt adds a warning about a key of problem.toml.
func (l *loader) warnAt(key, format string, args ...any) {
	l.p.warn("%v", l.doc.Errorf(key, format, args...))
}

func (p *Problem) warn(format string, args ...any) {
	p.Warnings = append(p.Warnings, fmt.Sprintf(format, args...))
}

// choose suggests the nearest of the known words, or else lists them.
func choose(word string, known []string) string {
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

func (l *loader) limits() (err error) {
	c, limits := &l.config, &l.p.Limits
	if c.TimeLimit == nil {
		return l.doc.Errorf("time_limit", `time_limit is missing; add a line such as time_limit = "1s" at the top`)
	}
	if limits.Time, err = l.duration("time_limit", *c.TimeLimit); err != nil {
		return err
	}
	if limits.Memory, err = l.size("memory_limit", c.MemoryLimit, defaultMemory); err != nil {
		return err
	}
	if limits.Memory < units.MiB {
		return l.doc.Errorf("memory_limit", `no program runs in %s; write a memory_limit such as "256MiB"`, units.Size(limits.Memory))
	}
	limits.Output, err = l.size("output_limit", c.OutputLimit, defaultOutput)
	return err
}

func (l *loader) duration(key string, a Amount) (time.Duration, error) {
	d, err := units.ParseDuration(string(a))
	switch {
	case err != nil:
		return 0, l.doc.Errorf(key, "%s: %w", key, err)
	case d > maxTime:
		return 0, l.doc.Errorf(key, `%s is more than a day; write it with its unit, like "1s" or "500ms"`, key)
	case a.bare() >= 100:
		l.warnAt(key, `%s = %s means %[2]s seconds; write "%[2]sms" for milliseconds, or "%[2]ss" if seconds are meant`, key, a)
	}
	return d, nil
}

func (l *loader) size(key string, a *Amount, otherwise int64) (int64, error) {
	if a == nil {
		return otherwise, nil
	}
	n, err := units.ParseSize(string(*a))
	if err != nil {
		return 0, l.doc.Errorf(key, "%s: %w", key, err)
	}
	if a.bare() >= 32768 {
		l.warnAt(key, `%s = %s means %s, as a bare number is in MiB; write the unit, like "%[2]sKiB" or "%[2]sB"`, key, *a, units.Size(n))
	}
	return n, nil
}

func (l *loader) allowances() (err error) {
	l.p.Allowances = map[string]Allowance{}
	for _, lang := range slices.Sorted(maps.Keys(l.config.Languages)) {
		c, key, a := l.config.Languages[lang], "language."+lang, Allowance{Factor: 1}
		if strings.ContainsFunc(lang, unicode.IsControl) {
			return l.doc.Errorf(key, "%q is not a language's id; write one such as [language.python]", lang)
		}
		if c.TimeFactor != nil {
			a.Factor = *c.TimeFactor
		}
		if ok := a.Factor >= 0.01 && a.Factor <= maxTimeFactor; !ok {
			return l.doc.Errorf(key+".time_factor", "time_factor multiplies the time limit and must be from 0.01 to %d, not %v", maxTimeFactor, a.Factor)
		}
		if c.TimeExtra != nil && !slices.Contains([]Amount{"0", "0s", "0ms"}, *c.TimeExtra) {
			if a.Extra, err = l.duration(key+".time_extra", *c.TimeExtra); err != nil {
				return err
			}
		}
		l.p.Allowances[lang] = a
	}
	return nil
}

func (l *loader) statements() error {
	entries, err := l.list(".")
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
		kind, err := l.kind(".", entry)
		other, taken := l.p.Statements[lang]
		switch {
		case err != nil:
			l.p.warn("%v", err)
		case !kind.IsRegular() || lang == "" || strings.Trim(lang, "abcdefghijklmnopqrstuvwxyz0123456789-_") != "":
			l.p.warn("skipped %s: a statement is a file named statement.md or, by its language, like statement.ko.md", l.show(entry.Name()))
		case taken:
			l.p.warn("skipped %s: %s is the statement in that language", l.show(entry.Name()), other.Path)
		default:
			l.p.Statements[lang] = *l.file(entry.Name())
		}
	}
	return nil
}
