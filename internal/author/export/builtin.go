package export

import (
	"bytes"
	"fmt"
	"io/fs"
	"regexp"
	"slices"
	"strings"

	"github.com/judge/judge/internal/program"
	"github.com/judge/judge/internal/program/kit"
)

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

// builtinProgram makes a Go program that needs only the standard library, by joining a
// built-in's package and kit into one. Its validator exits with 42 or 43.
func (e *exporter) builtinProgram(name string) (*bundle, error) {
	id, function, _ := strings.Cut(name, "/")
	body, ok := builtinMains[function]
	if !ok {
		return nil, conflictf("builtin:%s cannot run outside the judge; name a source file in its place", name)
	}
	builtins := e.suite.Builder.Builtins
	own := builtins[slices.IndexFunc(builtins, func(b kit.Builtin) bool { return b.ID == id })].Files
	b := &bundle{name: function, lang: "go", Sources: program.Sources{Main: "main.go", Files: files{
		"main.go": fmt.Appendf(nil, "package main\n\nimport (\n\t\"fmt\"\n\t\"io\"\n\t\"os\"\n)\n\nfunc main() {\n%s\n}\n", body),
	}}}
	// The built-in's own Problem embeds its folder and names every function, so it is replaced.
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
