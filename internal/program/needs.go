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

// A need is a requirement that a program places on a worker, as a string that another
// machine can check and people can read.

const (
	needLanguage    = "language "
	needInterpreter = "interpreter "
	needPlatform    = "platform "
	thisPlatform    = runtime.GOOS + "/" + runtime.GOARCH
)

// Need returns what a machine must have in order to run the program as this one
// would, or "" if any will do.
func (p *Program) Need() string {
	switch o := p.backend.(type) {
	case *sourceProgram:
		if o.lang != scriptLanguage {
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

// ForeignNeed is Need for a file that cannot be opened here. It is empty except for a
// Linux binary for amd64 or arm64, since a worker would refuse anything else too.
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

// need names a language and a digest of its entry, so that a worker whose table
// differs does not match. Toolchain paths are left out, as they vary by machine.
func (t *Languages) need(l *language) string {
	owned := slices.DeleteFunc(slices.Clone(l.Extensions), func(ext string) bool { return t.byExtension(ext) != l })
	entry := fmt.Sprintf("%T %q %v %v", l.hooks,
		[][]string{l.Extensions, owned, l.Tool, l.Compile, l.Link, l.Run, l.Env, {l.OutOfMemory}}, l.CompileTime, l.CompileMemory)
	return fmt.Sprintf("%s%s (entry %.8s)", needLanguage, l.id, cache.Key(entry+l.Base))
}
