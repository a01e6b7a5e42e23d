package program

import (
	"cmp"
	_ "embed"
	"fmt"
	"io"
	"maps"
	"os"
	"path"
	"slices"
	"strings"
	"sync"

	"github.com/BurntSushi/toml"

	"github.com/judge/judge/internal/base/fsutil"
	"github.com/judge/judge/internal/base/suggest"
	"github.com/judge/judge/internal/base/tomlfile"
)

//go:embed languages.toml
var builtinTable string

// A language is one entry of the table.
type language struct {
	Base          string   `toml:"base"`
	Name          string   `toml:"name"`
	Extensions    []string `toml:"extensions"`
	Tool          []string `toml:"tool"`
	Install       string   `toml:"install"`
	Compile       []string `toml:"compile"`
	Link          []string `toml:"link"`
	Run           []string `toml:"run"`
	Env           []string `toml:"env"`
	Readable      []string `toml:"readable"`
	OutOfMemory   string   `toml:"out_of_memory"`
	CompileTime   any      `toml:"compile_time"`
	CompileMemory any      `toml:"compile_memory"`

	id    string
	hooks hooks
}

// Languages is the table of languages. A nil table is the built-in one.
type Languages struct {
	list []*language // if two claim an extension, the later one wins
}

var builtinLanguages = sync.OnceValue(func() []*language {
	var table map[string]*language
	if _, err := toml.Decode(builtinTable, &table); err != nil {
		panic(err) // the table is part of the binary
	}
	var list []*language
	for _, id := range slices.Sorted(maps.Keys(table)) {
		l := table[id]
		if base := table[l.Base]; base != nil {
			l = new(*base)
			l.merge(*table[id])
		}
		l.id, l.hooks = id, cmp.Or[hooks](builtinHooks[id], builtinHooks[l.Base], defaultHooks{})
		if l.Base == "" {
			list = append(list, l)
		} else {
			list = slices.Insert(list, 0, l) // its base keeps the extensions
		}
	}
	return list
})

// LoadLanguages returns the built-in languages merged with userFile, if that is not "".
func LoadLanguages(userFile string) (*Languages, error) {
	if userFile == "" {
		return &Languages{}, nil
	}
	f, err := os.Open(userFile) // it may be a pipe
	if err != nil {
		return nil, fmt.Errorf("cannot read the table of languages: %w", err)
	}
	defer f.Close()
	data, err := io.ReadAll(fsutil.Limit(f, tomlfile.MaxSize))
	if err != nil {
		return nil, fmt.Errorf("cannot read the table of languages %s: %w", userFile, fsutil.Cause(err))
	}
	return mergeUserTable(userFile, data)
}

func (t *Languages) all() []*language {
	if t == nil || t.list == nil {
		return builtinLanguages()
	}
	return t.list
}

// IDs returns the id of every language, sorted.
func (t *Languages) IDs() []string {
	var ids []string
	for _, l := range t.all() {
		ids = append(ids, l.id)
	}
	slices.Sort(ids)
	return ids
}

// ForFile returns the id of the language that has a file's extension, or "".
func (t *Languages) ForFile(name string) string {
	if l := t.byExtension(name); l != nil {
		return l.id
	}
	return ""
}

// IsCode reports whether a file is named as a source or a header is.
func (t *Languages) IsCode(name string) bool {
	return t.byExtension(name) != nil || slices.Contains(headerExtensions, strings.ToLower(path.Ext(name)))
}

func (t *Languages) byExtension(name string) *language {
	ext := path.Ext(name)
	for _, want := range []string{ext, strings.ToLower(ext)} {
		for _, l := range slices.Backward(t.all()) {
			if slices.Contains(l.Extensions, want) {
				return l
			}
		}
	}
	return nil
}

// find returns the first language that matches, or nil.
func (t *Languages) find(match func(*language) bool) *language {
	if i := slices.IndexFunc(t.all(), match); i >= 0 {
		return t.all()[i]
	}
	return nil
}

// byName finds a language by its id, or else by its name, extension or tool.
func (t *Languages) byName(name string) *language {
	if name == "" {
		return nil
	}
	if exact := t.find(func(l *language) bool { return l.id == name }); exact != nil {
		return exact
	}
	named := t.find(func(l *language) bool { return strings.EqualFold(l.id, name) || strings.EqualFold(l.Name, name) })
	if named == nil && !strings.Contains(name, ".") {
		named = t.byExtension("." + name)
	}
	return cmp.Or(named, t.byTool(name))
}

// resolve returns the language that --lang names, and the standard if it names one.
func (t *Languages) resolve(name string) (*language, *standard, error) {
	if l := t.byName(name); l != nil {
		return l, nil, nil
	}
	return t.byStandard(name)
}

// byID is the language of resolve, and an error if there is none.
func (t *Languages) byID(id string) (*language, error) {
	if l, _, err := t.resolve(id); l != nil || err != nil {
		return l, err
	}
	if near := suggest.Nearest(id, t.IDs()); near != "" {
		return nil, fmt.Errorf("unknown language %q; did you mean %q?", id, near)
	}
	return nil, fmt.Errorf("unknown language %q; choose from %s, or add it to languages.toml", id, strings.Join(t.IDs(), ", "))
}

// ID returns the id of the language that --lang names.
func (t *Languages) ID(name string) (string, error) {
	l, err := t.byID(name)
	if err != nil {
		return "", err
	}
	return l.id, nil
}

// byTool finds the language that has a tool, and does not just inherit it.
func (t *Languages) byTool(command string) *language {
	return t.find(func(l *language) bool {
		inherits := func(base *language) bool {
			return base != l && base.id == l.Base && slices.Contains(base.Tool, command)
		}
		return slices.Contains(l.Tool, command) && t.find(inherits) == nil
	})
}

func (l *language) title() string { return cmp.Or(l.Name, l.id) }

// hasExtension reports whether a file has one of the language's extensions.
func (l *language) hasExtension(name string) bool {
	ext := path.Ext(name)
	return slices.Contains(l.Extensions, ext) || ext != ".C" && slices.Contains(l.Extensions, strings.ToLower(ext))
}

// interpreted reports whether the tool itself runs the program.
func (l *language) interpreted() bool { return l.Run[0] == "{tool}" }
