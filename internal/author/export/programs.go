package export

import (
	"bytes"
	"cmp"
	"fmt"
	"io/fs"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/judge/judge/internal/program"
	"github.com/judge/judge/internal/program/kit"
)

// A bundle is a program with all the files that it needs.
type bundle struct {
	program.Sources
	name, lang string
}

func (x *plan) open(spec program.Spec) (*bundle, error) {
	spec.Overlays = nil // they belong to the problem
	prog, err := x.s.Builder.Open(spec)
	if err != nil {
		return nil, refuse("cannot export %s: %v", spec.Name, err)
	}
	if spec.Builtin != "" {
		return x.builtin(spec.Builtin)
	}
	b := &bundle{name: stem(spec.Path), lang: prog.Language()}
	if sources := prog.Sources(); sources != nil {
		b.Sources = *sources
		x.keepFlags(b, spec.Flags)
		return b, nil
	}
	b.Main = path.Base(spec.Path)
	data, err := fs.ReadFile(spec.FS, spec.Path)
	b.Files = files{b.Main: data}
	return b, err
}

// keepFlags turns the compiler's -D and -U into lines of the sources.
func (x *plan) keepFlags(b *bundle, flags []string) {
	var lines []byte
	for _, flag := range flags {
		name, value, _ := strings.Cut(flag[min(len(flag), 2):], "=")
		switch c := b.lang == "c" || b.lang == "cpp"; {
		case c && strings.HasPrefix(flag, "-D"):
			lines = fmt.Appendf(lines, "#define %s %s\n", name, cmp.Or(value, "1"))
		case c && strings.HasPrefix(flag, "-U"):
			lines = fmt.Appendf(lines, "#undef %s\n", name)
		default:
			x.warn("left out the compiler flag %s of the problem's programs; check the export with `judge verify`", flag)
		}
	}
	for _, unit := range b.Units {
		b.Files[unit] = slices.Concat(lines, b.Files[unit])
	}
}

// put adds a program as one file if it can be, else as a folder, and returns its path.
func (x *plan) put(b *bundle, stem string) string {
	if len(b.Files) == 1 && !b.Script {
		// A namesake in another language must not rename it: Java ties a class to its file.
		name := x.names.claimFile(stem, path.Ext(b.Main))
		x.files[name] = b.Files[b.Main]
		return name
	}
	stem = x.names.claim(stem)
	x.putFolder(b, stem)
	return stem
}

// putFolder adds a program as a folder, in which its start has the customary name.
func (x *plan) putFolder(b *bundle, dir string) {
	start := map[string]string{"python": "__main__.py", "executable": "run"}[b.lang]
	if _, taken := b.Files[start]; taken || b.Script || path.Dir(b.Main) != "." || stem(b.Main) == "main" && b.lang == "python" && len(b.Files) > 1 {
		start = ""
	}
	for name, data := range b.Files {
		if name == b.Main && start != "" {
			name = start
		}
		x.files[path.Join(dir, name)] = data
	}
}

// builtinMains are the bodies of main for a built-in's functions.
var builtinMains = map[string]string{
	"validate": `	input, err := io.ReadAll(os.Stdin)
	if err == nil {
		_, err = Validate(input, Problem.Validate)
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(43)
	}
	os.Exit(42)`,
	"solve": `	if err := Problem.Solve(io.Reader(os.Stdin), os.Stdout); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}`,
}

// builtin makes a Go program that needs only the standard library, by joining a
// built-in's package and kit into one. A validator made so exits with 42 or 43.
func (x *plan) builtin(name string) (*bundle, error) {
	id, function, _ := strings.Cut(name, "/")
	body, ok := builtinMains[function]
	if !ok {
		return nil, refuse("builtin:%s cannot run outside the judge; name a source file in its place", name)
	}
	builtins := x.s.Builder.Builtins
	own := builtins[slices.IndexFunc(builtins, func(b kit.Builtin) bool { return b.ID == id })].Files
	b := &bundle{name: function, lang: "go", Sources: program.Sources{Main: "main.go", Files: files{
		"main.go": fmt.Appendf(nil, "package main\n\nimport (\n\t\"fmt\"\n\t\"io\"\n\t\"os\"\n)\n\nfunc main() {\n%s\n}\n", body),
	}}}
	// The file that declares Problem embeds the folder, and names every function.
	b.Files["problem.go"] = fmt.Appendf(nil, "package main\n\nvar Problem = Builtin{%s: %s}\n", strings.ToUpper(function[:1])+function[1:], function)
	clause, qualifier := regexp.MustCompile(`(?m)^package \w+`), regexp.MustCompile(`\bkit\.([A-Z])`)
	kitImport := regexp.MustCompile(`(?m)^\n?(import |\t)"[^"]*/internal/program/kit"\n`)
	for prefix, fsys := range map[string]fs.FS{"": own, "kit_": kit.Source} {
		names, _ := fs.Glob(fsys, "*.go") // the pattern is well formed
		for _, name := range names {
			data, err := fs.ReadFile(fsys, name)
			if err != nil {
				return nil, err
			}
			if bytes.Contains(data, []byte("//go:embed")) || strings.HasPrefix(name, "generate") || name == "brute.go" {
				continue
			}
			data = clause.ReplaceAll(kitImport.ReplaceAll(data, nil), []byte("package main"))
			b.Files[prefix+name] = qualifier.ReplaceAll(data, []byte("$1"))
		}
	}
	return b, nil
}

func sameProgram(a *program.Spec, b program.Spec) bool {
	return a != nil && a.Builtin == b.Builtin && a.Path == b.Path
}
