package export

import (
	"cmp"
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/judge/judge/internal/program"
)

// A bundle is a program with all the files that it needs.
type bundle struct {
	program.Sources
	name, lang string
	keepsName  bool   // the main file must not be renamed
	prefer     string // see program.Spec.Prefer
	hasDriver  bool
}

func (e *exporter) readProgram(spec program.Spec) (*bundle, error) {
	spec.Overlays = nil // they are exported once, with the problem
	if e.driversApart {
		spec.Drivers = nil
	}
	prog, err := e.suite.Builder.Open(spec)
	if err != nil {
		return nil, conflictf("cannot export %s: %v", spec.Name, err)
	}
	if spec.Builtin != "" {
		return e.builtinProgram(spec.Builtin)
	}
	b := &bundle{name: stem(spec.Path), lang: prog.Language(), prefer: spec.Prefer}
	if sources := prog.Sources(); sources != nil {
		b.Sources = *sources
		if d := prog.Driver(); d != nil {
			bundleWithDriver(b, d)
		}
		e.inlineFlags(b, spec.Flags)
		return b, nil
	}
	b.Main = path.Base(spec.Path)
	data, err := fs.ReadFile(spec.FS, spec.Path)
	b.Files = files{b.Main: data}
	return b, err
}

// readICPCProgram is readProgram for a program that another tool will build and run as it is.
func (e *exporter) readICPCProgram(spec program.Spec) (*bundle, error) {
	b, err := e.readProgram(spec)
	if err == nil {
		b.flattenC()
	}
	return b, err
}

// inlineFlags turns the compiler's -D and -U into lines of the sources.
func (e *exporter) inlineFlags(b *bundle, flags []string) {
	var lines []byte
	for _, flag := range flags {
		name, value, _ := strings.Cut(flag[min(len(flag), 2):], "=")
		switch c := b.lang == "c" || b.lang == "cpp"; {
		case c && strings.HasPrefix(flag, "-D"):
			lines = fmt.Appendf(lines, "#define %s %s\n", name, cmp.Or(value, "1"))
		case c && strings.HasPrefix(flag, "-U"):
			lines = fmt.Appendf(lines, "#undef %s\n", name)
		default:
			e.warn("left out the compiler flag %s of the problem's programs; check the export with `judge verify`", flag)
		}
	}
	for _, unit := range b.Units {
		b.Files[unit] = slices.Concat(lines, b.Files[unit])
	}
}

// nameAfterClass gives a Java source the name of the class with its main method, as other tools
// run the class that the file's name gives. It then keeps its own name as a folder's.
func (b *bundle) nameAfterClass() {
	if b.lang != "java" || b.Class == "" || len(b.Files) > 1 || !b.isFlat() {
		return
	}
	data := b.Files[b.Main]
	b.Main = b.Class + ".java"
	b.Files, b.Units, b.keepsName = files{b.Main: data}, []string{b.Main}, true
}

// addProgram adds a program as one file if it can be, else as a folder, and returns its path.
func (e *exporter) addProgram(b *bundle, stem string) string {
	if len(b.Files) == 1 && !b.Script && (!b.keepsName || b.Main == path.Base(stem)+path.Ext(b.Main)) {
		// The extension is part of the name, so that a.py does not rename a.java, whose
		// class must match its file.
		name := e.names.uniqueFile(stem, path.Ext(b.Main))
		e.files[name] = b.Files[b.Main]
		return name
	}
	stem = e.names.unique(stem)
	e.addProgramFolder(b, stem)
	return stem
}

// addProgramFolder adds a program as a folder, and gives its main file the conventional name.
func (e *exporter) addProgramFolder(b *bundle, dir string) {
	const pythonEntry = "__main__.py"
	entry := map[string]string{"python": pythonEntry, "pypy": pythonEntry, "executable": "run"}[b.lang]
	if _, taken := b.Files[entry]; taken || b.Script || b.hasDriver || path.Dir(b.Main) != "." || stem(b.Main) == "main" && entry == pythonEntry && len(b.Files) > 1 {
		entry = ""
	}
	for name, data := range b.Files {
		if name == b.Main && entry != "" {
			name = entry
		}
		e.files[path.Join(dir, name)] = data
	}
}
