package program

import (
	"cmp"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/judge/judge/internal/base/suggest"
	"github.com/judge/judge/internal/base/tomlfile"
	"github.com/judge/judge/internal/base/units"
	"github.com/judge/judge/runner"
)

// addedLanguages became built-in after the first release, so a user's table may define them
// in full. Such an entry stands alone, as it always did.
var addedLanguages = []string{"csharp", "kotlin", "pypy", "ruby"}

// mergeUserTable returns the built-in languages merged with a user's languages.toml.
func mergeUserTable(file string, data []byte) (*Languages, error) {
	var table map[string]language
	doc, err := tomlfile.Decode(file, data, &table)
	if err != nil {
		return nil, err
	}
	list, builtinIDs := slices.Clone(builtinLanguages()), new(Languages).IDs()
	index := func(id string) int { return slices.IndexFunc(list, func(l *language) bool { return l.id == id }) }
	// Built-in languages come first, so that a new one inherits their changes.
	ids := slices.Sorted(maps.Keys(table))
	rank := func(id string) int {
		switch {
		case index(id) < 0:
			return 2
		case table[id].Base != "":
			return 1
		}
		return 0
	}
	slices.SortStableFunc(ids, func(a, b string) int { return rank(a) - rank(b) })
	for _, id := range ids {
		user, l := table[id], language{hooks: defaultHooks{}}
		old := index(id)
		switch base := index(user.Base); {
		case user.Base != "" && !slices.Contains(builtinIDs, user.Base):
			return nil, doc.Errorf(id+".base", "%q is not a built-in language; choose from %s", user.Base, strings.Join(builtinIDs, ", "))
		case user.Base == "" && user.Extensions != nil && user.Run != nil && slices.Contains(addedLanguages, id):
		case user.Base != "" && (old < 0 || list[old].Base != user.Base):
			l = *list[base]
			l.Name, l.Install = "", ""
		case old >= 0:
			l = *list[old]
			if changes := table[user.Base]; user.Base != "" { // as for any other entry with a base
				changes.Base, changes.Name, changes.Install, changes.Tool = "", "", "", nil
				l.merge(changes)
			}
		case user.Run == nil:
			if near := suggest.Nearest(id, builtinIDs); near != "" {
				return nil, doc.Errorf(id, "the new language %q has no run command; did you mean [%s]?", id, near)
			}
		}
		l.id = id
		l.merge(user)
		if err := l.check(doc); err != nil {
			return nil, err
		}
		if old >= 0 {
			list = slices.Delete(list, old, old+1)
		}
		// Only a language that lists its extensions takes them over from the others.
		switch {
		case user.Extensions != nil:
			list = append(list, &l)
		case old >= 0:
			list = slices.Insert(list, old, &l)
		default:
			list = slices.Insert(list, 0, &l)
		}
	}
	return &Languages{list}, nil
}

// merge copies every key that the user set.
func (l *language) merge(user language) {
	l.Base = cmp.Or(user.Base, l.Base)
	l.Name = cmp.Or(user.Name, l.Name)
	l.OutOfMemory = cmp.Or(user.OutOfMemory, l.OutOfMemory)
	l.CompileTime = cmp.Or(user.CompileTime, l.CompileTime)
	l.CompileMemory = cmp.Or(user.CompileMemory, l.CompileMemory)
	// A literal command in the position of {tool} becomes the tool, so that it is probed.
	for _, pair := range [][2][]string{{l.Compile, user.Compile}, {l.Run, user.Run}} {
		old, now := pair[0], pair[1]
		wasTool := len(l.Tool) == 0 || len(old) > 0 && old[0] == "{tool}"
		if user.Tool == nil && wasTool && len(now) > 0 && !strings.Contains(now[0], "{") {
			user.Tool, now[0] = []string{now[0]}, "{tool}"
		}
	}
	if user.Tool != nil || user.Install != "" {
		l.Install = user.Install // the old advice was for the old tool
	}
	if user.Compile != nil {
		l.Link = nil // it belonged to the old compile command
	}
	for to, from := range map[*[]string][]string{
		&l.Extensions: user.Extensions, &l.Tool: user.Tool, &l.Compile: user.Compile, &l.Link: user.Link,
		&l.Run: user.Run, &l.Env: user.Env, &l.Readable: user.Readable,
	} {
		if from != nil {
			*to = from
		}
	}
}

func (l *language) check(doc *tomlfile.Doc) error {
	fail := func(key, format string, args ...any) error { return doc.Errorf(l.id+"."+key, format, args...) }
	switch {
	case len(l.Run) == 0:
		return fail("run", `language %q has no run command; add one, as run = ["perl", "{main}"]`, l.id)
	case len(l.Extensions) == 0:
		return fail("extensions", `language %q has no extensions; add them, as extensions = [".pl"]`, l.id)
	case len(l.Link) > 0 && len(l.Compile) == 0:
		return fail("link", "link runs after compile, and there is no compile command")
	}
	for _, ext := range l.Extensions {
		if len(ext) < 2 || filepath.Ext(ext) != ext {
			return fail("extensions", "%q is not an extension; write a dot and what follows it, as %q", ext, "."+strings.TrimLeft(filepath.Ext("."+ext), "."))
		}
	}
	for _, c := range []struct {
		key  string
		argv []string
	}{{"tool", l.Tool}, {"compile", l.Compile}, {"link", l.Link}, {"run", l.Run}, {"env", l.Env}} {
		if err := l.checkCommand(c.key, c.argv); err != nil {
			return fail(c.key, "%w", err)
		}
	}
	for _, pair := range l.Env {
		if strings.Index(pair, "=") < 1 {
			return fail("env", "%q is not of the form NAME=value", pair)
		}
	}
	for _, dir := range l.Readable {
		if !filepath.IsAbs(dir) {
			return fail("readable", "%q is not an absolute path; write it out from /", dir)
		}
	}
	if _, err := l.compileTime(); err != nil {
		return fail("compile_time", "%w", err)
	}
	if _, err := l.compileMemory(); err != nil {
		return fail("compile_memory", "%w", err)
	}
	return nil
}

func (l *language) checkCommand(key string, argv []string) error {
	for i, arg := range argv {
		if i == 0 && key != "env" && (arg == "" || !filepath.IsAbs(arg) && strings.Contains(arg, " ")) {
			return fmt.Errorf(`%q is not a command; no shell reads it, so give each word apart, as ["g++", "-O2"]`, arg)
		}
		for _, name := range placeholder().FindAllString(arg, -1) {
			switch {
			case key == "tool":
				return fmt.Errorf("tool takes no placeholders, and has %s", name)
			case key == "env" && !slices.Contains(memoryPlaceholders, name):
				return fmt.Errorf("env takes no placeholders but %s, and has %s", strings.Join(memoryPlaceholders, " "), name)
			case !slices.Contains(placeholders, name):
				if near := suggest.Nearest(name, placeholders); near != "" {
					return fmt.Errorf("unknown placeholder %s; did you mean %s?", name, near)
				}
				return fmt.Errorf("unknown placeholder %s; choose from %s", name, strings.Join(placeholders, " "))
			case (name == "{tool}" || name == "{bin}") && len(l.Tool) == 0:
				return fmt.Errorf(`%s needs a tool; add one, as tool = ["perl"]`, name)
			}
		}
	}
	return nil
}

func (l *language) compileTime() (time.Duration, error) {
	return units.ParseDuration(fmt.Sprint(cmp.Or[any](l.CompileTime, "30s")))
}

func (l *language) compileMemory() (int64, error) {
	return units.ParseSize(fmt.Sprint(cmp.Or[any](l.CompileMemory, "2GiB")))
}

func (l *language) compileLimits() runner.Limits {
	cpu, _ := l.compileTime() // check has validated both
	memory, _ := l.compileMemory()
	return runner.Limits{
		CPU: cpu, Wall: 3*cpu + time.Second, Memory: memory,
		Output: 16 * units.MiB, Scratch: 512 * units.MiB, Processes: 512,
	}
}
