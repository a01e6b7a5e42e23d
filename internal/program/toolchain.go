package program

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/judge/judge/internal/program/cache"
	"github.com/judge/judge/internal/program/fault"
)

// A Toolchain is what builds or runs a language on this machine.
type Toolchain struct {
	Name    string // the language, for display
	Path    string // the real tool, not a shim
	Version string
}

// A toolchain is the result of a probe. Its fields are exported to be cached.
type toolchain struct {
	Path, Version string
	Identity      string            // a file stamp, for a tool that reports no version
	Values        vars              // placeholders
	Commands      map[string]string // the paths of other commands that the table names
	Env           []string
	OutOfMemory   []string          // what this implementation prints besides the language's out_of_memory
	Readable      []string          // what the tool needs to see
	Runtime       []string          // what a compiled program needs to see
	Stamps        map[string]string // the probe is valid until one of these files changes
}

// Toolchain finds a language's tool. If it is absent or broken, the error is a
// *MissingToolError. If the machine disturbed the search, it is a *fault.Error.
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

// OpenOptional is Open for a program that a package can do without. It also fails if this
// machine lacks the toolchain of one of the rarer languages, which nobody need install.
func (b *Builder) OpenOptional(ctx context.Context, spec Spec) (*Program, error) {
	p, err := b.Open(spec)
	if err == nil && slices.Contains(addedLanguages, p.language) {
		if _, err := b.Toolchain(ctx, p.language); errors.As(err, new(*MissingToolError)) {
			return nil, err
		}
	}
	return p, err
}

// LacksOptional reports whether files with an extension are in one of the rarer built-in
// languages, and its tool is not in PATH.
func LacksOptional(extension string) bool {
	l := new(Languages).byExtension(extension)
	return l != nil && slices.Contains(addedLanguages, l.id) && !l.installed()
}

func (l *language) installed() bool {
	return slices.ContainsFunc(l.Tool, func(tool string) bool { return lookPath(tool) != "" })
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
			t.Commands[argv[0]], t.Readable = found, append(t.Readable, installPaths(found)...)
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
		switch low := b.lowToolLimits(); {
		case err == nil || ctx.Err() != nil:
			return t, err
		case low != "":
			return nil, &MissingToolError{Language: l.title(), Cause: found + " does not work (" + oneLine(err.Error()) + ")", Fix: fault.Warning(low)}
		case fault.Is(err):
			return nil, err
		}
		broken = cmp.Or(broken, fmt.Sprintf("%s does not work (%s)", found, oneLine(err.Error())))
	}
	return nil, l.missing(cmp.Or(broken, l.Tool[0]+" was not found"))
}

// probe finds the toolchain behind a command. The result is cached until the command
// or a version manager's settings change.
func (b *Builder) probe(ctx context.Context, l *language, command string) (*toolchain, error) {
	const namespace, format = "toolchain", "3"
	key := cache.Key(append(versionManagerState(), format, fmt.Sprintf("%#v", l.hooks), command, fileStamp(command), b.lowToolLimits())...)
	if record, ok := b.Cache.Get(namespace, key); ok {
		if t := new(toolchain); json.Unmarshal(record, t) == nil && t.fresh() {
			return t, nil
		}
	}
	var t *toolchain
	if _, err := fault.Repeat(ctx, func(ctx context.Context) (failed bool, err error) {
		t = &toolchain{Path: command, Values: vars{}, Stamps: map[string]string{}}
		return false, l.hooks.probe(ctx, t)
	}); err != nil {
		return nil, err
	}
	t.dependOn(t.Path)
	t.Values["{tool}"] = []string{t.Path}
	if t.Values["{bin}"] == nil {
		t.Values["{bin}"] = []string{filepath.Dir(t.Path)}
	}
	if record, err := json.Marshal(t); err == nil {
		_ = b.Cache.Put(namespace, key, record) // failing only costs another probe
	}
	return t, nil
}

// outOfMemoryPhrases returns the texts on stderr that turn a crash into MLE.
func (l *language) outOfMemoryPhrases(t *toolchain) []string {
	if l.OutOfMemory == "" {
		return t.OutOfMemory
	}
	return append([]string{l.OutOfMemory}, t.OutOfMemory...)
}

func (t *toolchain) dependOn(file string) { t.Stamps[file] = fileStamp(file) }

func (t *toolchain) fresh() bool {
	for file, was := range t.Stamps {
		if fileStamp(file) != was {
			return false
		}
	}
	return true
}

// resolve gives a command its full path, since a program does not inherit the user's PATH.
func (t *toolchain) resolve(argv []string) []string {
	if found, ok := t.Commands[argv[0]]; ok {
		return slices.Concat([]string{found}, argv[1:])
	}
	return argv
}
