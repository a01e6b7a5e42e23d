package polygon

import (
	"fmt"
	"io/fs"
	"path"
	"slices"
	"strings"
	"testing/fstest"

	"github.com/judge/judge/internal/base/lazy"
	"github.com/judge/judge/internal/program"
)

// A resource is a file that Polygon copies beside the programs that it builds.
type resource struct {
	Path     string  `xml:"path,attr"`
	ForTypes string  `xml:"for-types,attr"` // patterns of source types, as "cpp.*;c.*"
	Assets   []asset `xml:"assets>asset"`
}

// An asset is a role of the programs that get a resource.
type asset struct {
	Name string `xml:"name,attr"`
}

// graderLanguages has the languages for which a resource may be, with how their source types start.
var graderLanguages = []struct{ id, typePrefix, extensions string }{
	{"c", "c.", ".c"},
	{"cpp", "cpp.", ".cpp .cc .cxx"},
	{"csharp", "csharp.", ".cs"},
	{"go", "go", ".go"},
	{"java", "java", ".java"},
	{"javascript", "js.", ".js"},
	{"kotlin", "kotlin", ".kt"},
	{"python", "python.", ".py"},
	{"ruby", "ruby", ".rb"},
	{"rust", "rust", ".rs"},
}

// isFor reports whether solutions whose type starts with typePrefix get the resource.
func (res resource) isFor(typePrefix string) bool {
	patterns := strings.FieldsFunc(res.ForTypes, func(r rune) bool { return strings.ContainsRune(";, ", r) })
	return slices.Contains(res.Assets, asset{"solution"}) && (len(patterns) == 0 || slices.ContainsFunc(patterns, func(pattern string) bool {
		fixed, _, wild := strings.Cut(pattern, "*")
		return strings.HasPrefix(fixed, typePrefix) || wild && strings.HasPrefix(typePrefix, fixed)
	}))
}

// startsProgram matches a grader: it has a main function, or is a script that loads the solution.
var startsProgram = lazy.Regexp(`\b[mM]ain\s*\(|\b(?:import|from|require\w*)\W+solution\b`)

// graders makes a driver of each language's resources. Those that start no program, such as
// a library that solutions call, are only added to each submission.
func (r *reader) graders() error {
	p, drivers := r.Problem, map[string]program.Spec{}
	for _, lang := range graderLanguages {
		files, dir, isDriver := fstest.MapFS{}, "", false
		for _, res := range r.Resources {
			if !res.isFor(lang.typePrefix) {
				continue
			}
			file, err := r.lookup(res.Path)
			if err != nil {
				return err
			}
			if file == nil {
				return fmt.Errorf("%.100q is built into each solution, but is not in the package; download the package again", res.Path)
			}
			data, err := r.ReadText(file.Path)
			if err != nil {
				return err
			}
			files[path.Base(file.Path)], dir = &fstest.MapFile{Data: data}, path.Dir(file.Path)
			isDriver = isDriver || slices.Contains(strings.Fields(lang.extensions), path.Ext(file.Path)) && startsProgram().Match(data)
		}
		switch {
		case isDriver:
			drivers[lang.id] = program.Spec{Name: dir, FS: files, Path: ".", Include: r.include}
		case len(files) > 0 && p.Overlays == nil:
			p.Overlays = map[string]fs.FS{lang.id: files}
		case len(files) > 0:
			p.Overlays[lang.id] = files
		}
	}
	for i := range p.Solutions {
		p.Solutions[i].Program.Overlays = p.Overlays
	}
	if p.Reference != nil {
		p.Reference.Overlays = p.Overlays
	}
	if len(drivers) > 0 {
		p.SetDrivers(program.Drivers{ByLanguage: drivers})
	}
	return nil
}
