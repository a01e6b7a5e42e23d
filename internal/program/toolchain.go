package program

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/judge/judge/internal/program/cache"
)

// A Toolchain is what builds or runs a language on this machine.
type Toolchain struct {
	Name    string // the language, as people write it
	Path    string // the real tool, not a shim
	Version string
}

// A toolchain is the result of a probe. Its fields are exported to be cached.
type toolchain struct {
	Path, Version string
	Identity      string            // what tells it from others, besides its path and version
	Values        values            // placeholders
	Commands      map[string]string // the paths of other commands that the table names
	Env           []string
	Readable      []string          // what the tool needs to see
	Runtime       []string          // what a compiled program needs to see
	Stamps        map[string]string // the probe stands while these files do
}

// Toolchain finds a language's tool. If it is absent or broken, the error is a
// *MissingToolError.
func (b *Builder) Toolchain(ctx context.Context, lang string) (Toolchain, error) {
	l, err := b.Languages.byID(lang)
	if err != nil {
		return Toolchain{}, err
	}
	t, err := b.toolchain(ctx, l)
	if err != nil {
		return Toolchain{Name: l.title()}, err
	}
	return Toolchain{Name: l.title(), Path: t.Path, Version: t.Version}, nil
}

func (b *Builder) toolchain(ctx context.Context, l *language) (*toolchain, error) {
	return b.toolchains.Get(ctx, l, func(ctx context.Context) (*toolchain, error) {
		t, err := b.findTool(ctx, l)
		if err != nil {
			return nil, err
		}
		t.Commands = map[string]string{}
		for _, argv := range [][]string{l.Compile, l.Link, l.Run} {
			if len(argv) == 0 || strings.Contains(argv[0], "{") {
				continue
			}
			found := lookPath(argv[0])
			if found == "" {
				return nil, l.missing(argv[0] + " was not found")
			}
			t.Commands[argv[0]], t.Readable = found, append(t.Readable, installation(found)...)
		}
		for _, dir := range l.Readable {
			if _, err := os.Stat(dir); err != nil {
				return nil, l.missing(dir + ", which it lists as readable, was not found")
			}
		}
		return t, nil
	})
}

// findTool returns the first of a language's tools that works.
func (b *Builder) findTool(ctx context.Context, l *language) (*toolchain, error) {
	if len(l.Tool) == 0 {
		return &toolchain{}, nil
	}
	var broken string
	for _, name := range l.Tool {
		found := lookPath(name)
		if found == "" {
			continue
		}
		t, err := b.probe(ctx, l, found)
		if err == nil || ctx.Err() != nil {
			return t, err
		}
		if broken == "" {
			broken = fmt.Sprintf("%s does not work (%s)", found, summary(err.Error()))
		}
	}
	if broken != "" {
		return nil, l.missing(broken)
	}
	return nil, l.missing(l.Tool[0] + " was not found")
}

// probe asks a command where its toolchain is, unless nothing has changed since
// it was last asked.
func (b *Builder) probe(ctx context.Context, l *language, command string) (*toolchain, error) {
	const kind, format = "toolchain", "1"
	key := cache.Key(append(steering(), format, fmt.Sprintf("%#v", l.family), command, stamp(command))...)
	if record, ok := b.Cache.Get(kind, key); ok {
		if t := new(toolchain); json.Unmarshal(record, t) == nil && t.fresh() {
			return t, nil
		}
	}
	t := &toolchain{Path: command, Values: values{}, Stamps: map[string]string{}}
	if err := l.family.probe(ctx, t); err != nil {
		return nil, err
	}
	t.watch(t.Path)
	t.Values["{tool}"] = []string{t.Path}
	if t.Values["{bin}"] == nil {
		t.Values["{bin}"] = []string{filepath.Dir(t.Path)}
	}
	if record, err := json.Marshal(t); err == nil {
		_ = b.Cache.Put(kind, key, record) // failing only costs another probe
	}
	return t, nil
}

func (t *toolchain) watch(file string) { t.Stamps[file] = stamp(file) }

func (t *toolchain) fresh() bool {
	for file, was := range t.Stamps {
		if stamp(file) != was {
			return false
		}
	}
	return true
}

// resolve gives a command its full path, as a program's PATH is not the user's.
func (t *toolchain) resolve(argv []string) []string {
	if found, ok := t.Commands[argv[0]]; ok {
		return slices.Concat([]string{found}, argv[1:])
	}
	return argv
}
