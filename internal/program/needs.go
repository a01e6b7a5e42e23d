package program

import (
	"context"
	"fmt"
	"path"
	"runtime"
	"slices"
	"strings"

	"github.com/judge/judge/internal/program/cache"
)

// This file says what a program needs of a machine, in words that another
// machine can check and that people can read.

const (
	needLanguage    = "language "
	needInterpreter = "interpreter "
	needPlatform    = "platform "
	thisPlatform    = runtime.GOOS + "/" + runtime.GOARCH
)

// Need returns what a machine must have in order to run the program as this one
// would, or "" if any will do.
func (p *Program) Need() string {
	switch o := p.origin.(type) {
	case *sourced:
		if o.lang != scripted {
			return o.b.Languages.need(o.lang)
		}
	case *executable:
		if len(o.interpreter) > 0 {
			return needInterpreter + path.Base(o.interpreter[0])
		}
		if system, _ := platformOf(o.content); system != "" {
			return needPlatform + thisPlatform
		}
	}
	return ""
}

// ForeignNeed is Need for a file that cannot be opened here. Only a binary for
// one of the usual Linux machines has any: all else is refused there as well.
func ForeignNeed(content []byte) string {
	if system, processor := platformOf(content); system == "linux" && (processor == "amd64" || processor == "arm64") {
		return needPlatform + system + "/" + processor
	}
	return ""
}

// Meets reports whether this machine has what Need returned on some machine.
func (b *Builder) Meets(ctx context.Context, need string) bool {
	if name, ok := strings.CutPrefix(need, needInterpreter); ok {
		_, err := systemInterpreter(name, []string{name})
		return err == nil
	}
	for _, l := range b.Languages.all() {
		if strings.HasPrefix(need, needLanguage+l.id+" ") && need == b.Languages.need(l) {
			_, err := b.toolchain(ctx, l)
			return err == nil
		}
	}
	return need == needPlatform+thisPlatform
}

// need names a language with a digest of its entry, so that two tables cannot
// differ unnoticed. Where a toolchain lies is each machine's own affair.
func (t *Languages) need(l *language) string {
	owned := slices.DeleteFunc(slices.Clone(l.Extensions), func(ext string) bool { return t.byExtension(ext) != l })
	entry := fmt.Sprintf("%T %q %v %v", l.family,
		[][]string{l.Extensions, owned, l.Tool, l.Compile, l.Link, l.Run, l.Env, {l.OutOfMemory}}, l.CompileTime, l.CompileMemory)
	return fmt.Sprintf("%s%s (entry %.8s)", needLanguage, l.id, cache.Key(entry))
}

// Including returns a builder like b with other header folders.
func (b *Builder) Including(dirs []string) *Builder {
	return &Builder{Runner: b.Runner, Cache: b.Cache, Languages: b.Languages, Builtins: b.Builtins, Include: dirs, precompiler: b.precompiler}
}
