package program

import (
	"context"
	"fmt"
	"io/fs"
	"maps"
	"path"
	"slices"
	"strings"
	"testing/fstest"

	"github.com/judge/judge/internal/base/lazy"
	"github.com/judge/judge/internal/program/cache"
)

// Drivers start the programs of a problem that asks for a function. A driver is an overlay
// that has the entry point, and that knows the submission by one name.
type Drivers struct {
	// ByLanguage has a file or a folder for a language's id, or for that of its base.
	ByLanguage map[string]Spec

	// Examples are right solutions. A driver that compiles with none of them is broken.
	Examples []Spec

	// Hidden keeps the drivers' text out of compile errors and tracebacks.
	Hidden bool

	// Optional builds a program as it is if it has a main function, or if its language has no driver.
	Optional bool
}

// A Driver is the files of one of the [Drivers], by their paths beside the submission.
type Driver struct {
	Files    Files  // the sources, with the headers that they use
	Data     Files  // a folder's other files, for the working folder of each run
	Main     string // a key of Files
	Solution string // the name under which the submission is built, as "solution.cpp"

	spec Spec
}

// Driver reads the driver that is listed under a language's id. It builds nothing.
func (b *Builder) Driver(drivers *Drivers, id string) (*Driver, error) {
	spec := drivers.ByLanguage[id]
	d, err := readDriver(b.Languages, spec, id)
	if err != nil {
		return nil, fmt.Errorf("cannot use the driver %s: %w", spec.Name, err)
	}
	return d, nil
}

func readDriver(table *Languages, spec Spec, id string) (*Driver, error) {
	lang, err := table.byID(id)
	if err != nil {
		return nil, err
	}
	info, err := fs.Stat(spec.FS, spec.Path)
	if err != nil {
		return nil, cannotRead(spec.Name, err)
	}
	spec.KeepData = true
	s := &snapshot{spec: spec, lang: lang, headers: spec.Include}
	switch {
	case info.IsDir():
		err = s.readFolder(table)
	case !lang.hasExtension(spec.Path):
		err = fmt.Errorf("it is no %s source; end its name with %s", lang.title(), lang.Extensions[0])
	default:
		err = s.readFile()
	}
	if err != nil {
		return nil, err
	}
	d := &Driver{Files: Files{}, Data: Files{}, Solution: s.solutionName(), spec: spec}
	if s.lang.isSolution(s.main.path) {
		return nil, fmt.Errorf("the submission is built as %s; name the driver main%s", d.Solution, path.Ext(d.Solution))
	}
	if !lang.interpreted() && !lang.hooks.isMain(s, s.main) {
		return nil, fmt.Errorf("it has no main function; add one that reads the input, calls the function of %s and prints the result", d.Solution)
	}
	// The hooks will arrange the files again, together with the submission's. A solution.EXT
	// among them is a template, whose place the submission takes.
	s.files = slices.DeleteFunc(s.files, func(f *source) bool { return f.path == "" || s.lang.isSolution(f.path) })
	for _, f := range s.files {
		name, below := strings.CutPrefix(f.path, s.top().path+"/")
		if f.root == ownFiles && !below && s.top().path != "." {
			return nil, fmt.Errorf("it uses %s, which is outside its folder; move that file beside it", f.path)
		}
		if f.staged = "src/" + name; f.isData && !s.isCode(name) {
			d.Data[name] = &fstest.MapFile{Data: f.data, Mode: 0o644}
		}
	}
	sources := s.sources()
	d.Main = sources.Main
	for name, data := range sources.Files {
		if d.Data[name] == nil {
			d.Files[name] = &fstest.MapFile{Data: data, Mode: 0o644}
		}
	}
	return d, nil
}

// Driver returns the driver that the program is built with, or nil.
func (p *Program) Driver() *Driver {
	if s, ok := p.backend.(*sourceProgram); ok {
		return s.driver
	}
	return nil
}

// Digest identifies the driver's content.
func (d *Driver) Digest() string { return cache.Key(d.Main, d.Files.Digest(), d.Data.Digest()) }

// Includes reports whether the driver has the submission in an #include.
func (d *Driver) Includes() bool {
	return slices.ContainsFunc(slices.Collect(maps.Values(d.Files)), func(f *fstest.MapFile) bool {
		return slices.Contains(scanIncludes(f.Data), include{d.Solution, true})
	})
}

// shownName returns the path in the problem of one of the driver's files.
func (d *Driver) shownName(name string) string {
	if path.Base(d.spec.Path) == d.Main { // the driver is a file
		return path.Join(path.Dir(d.spec.Name), name)
	}
	return path.Join(d.spec.Name, name)
}

// solutionName returns the name by which a driver knows the submission. Of the language's
// extensions it has the one that the driver writes, or else the first.
func (s *snapshot) solutionName() string {
	if s.lang.hooks == hooks(javaHooks{}) {
		return "Solution.java"
	}
	for _, ext := range s.lang.Extensions {
		for _, f := range s.files {
			if text := string(f.data); strings.Contains(text, "solution"+ext+`"`) || strings.Contains(text, "solution"+ext+"'") {
				return "solution" + ext
			}
		}
	}
	return "solution" + s.lang.Extensions[0]
}

// isSolution reports whether a file is named as a driver knows the submission, in any letter case.
func (l *language) isSolution(name string) bool {
	return l.hasExtension(name) && strings.EqualFold(stemOf(name), "solution")
}

// idFor returns the id under which a language's driver is listed, or "". d may be nil.
func (d *Drivers) idFor(l *language) string {
	for _, id := range []string{l.id, l.Base} {
		if d != nil && d.ByLanguage[id].FS != nil {
			return id
		}
	}
	return ""
}

// needsDriver reports whether the program is refused without one. The programs that give a
// problem's answers may be whole programs in a language that has none.
func (s Spec) needsDriver() bool { return s.Drivers != nil && !s.Drivers.Optional && s.Problem != "" }

var mainWord = lazy.Regexp(`\bmain\b`)

// takesDriver reports whether s is to be built with a driver.
func (s *snapshot) takesDriver() bool {
	// isMain would miss a main function that a macro or a header defines.
	mayHaveMain := func(f *source) bool { return mainWord().Match(stripCode(f.data)) }
	return s.spec.Drivers.idFor(s.lang) != "" && (!s.spec.Drivers.Optional || !slices.ContainsFunc(s.files, mayHaveMain))
}

// openWithDriver is the end of Open for a snapshot that takes a driver.
func (b *Builder) openWithDriver(s *snapshot) (*Program, error) {
	d, err := b.Driver(s.spec.Drivers, s.spec.Drivers.idFor(s.lang))
	if err != nil {
		return b.newProgram(s.spec.Name, s.lang.id, refused{err, s.choice}), nil
	}
	if s, err = s.withDriver(d); err != nil {
		return nil, err
	}
	p := b.newProgram(s.spec.Name, s.lang.id, &sourceProgram{b, s})
	p.overlay = d.Data
	return p, nil
}

// withDriver returns the snapshot with its function's file renamed, and the driver beside it.
func (s *snapshot) withDriver(d *Driver) (*snapshot, error) {
	entry := s.main
	if i := slices.IndexFunc(s.files, func(f *source) bool { return f.root == ownFiles && s.lang.isSolution(f.path) }); s.folder && i >= 0 && !s.lang.isSolution(entry.path) {
		entry = s.files[i]
	}
	text, err := fs.ReadFile(s.spec.FS, entry.path) // finish may have rewritten the paths in entry.data
	if err != nil {
		return nil, cannotRead(s.spec.Name, err)
	}
	text, _ = s.decode(text)
	dir := path.Dir(entry.path)
	solution := location{ownFiles, path.Join(dir, d.Solution)}

	own := *s
	own.shown = map[location]string{solution: s.displayName(entry.location)}
	own.files = slices.DeleteFunc(slices.Clone(s.files), func(f *source) bool { return f == entry || s.givesWayTo(d, dir, f) })
	if len(own.files) == 0 {
		text = inPackageOf(d.Files[d.Main].Data, text, s.lang)
		if s.lang.hooks == hooks(javaHooks{}) {
			text = asClassSolution(d.Files[d.Main].Data, text)
		}
	}
	added := maps.Clone(d.Files)
	added[d.Solution] = &fstest.MapFile{Data: text}
	both := own.overlaid(dir, added)
	for name := range d.Files {
		at := location{ownFiles, path.Join(dir, name)}
		if f := both.seen[at]; f != nil {
			f.ofDriver, f.assumed, both.shown[at] = true, nil, d.shownName(name)
		}
	}
	if both.err != nil {
		return nil, both.err
	}
	both.driver, both.solution, both.main = d, both.seen[solution], both.seen[location{ownFiles, path.Join(dir, d.Main)}]
	both.solution.assumed, both.startError = entry.assumed, ""
	return both, both.finish()
}

// givesWayTo reports whether f is left out for a driver in dir: it is a program with which its
// author tries the function, or it would be loaded in place of one of the driver's files.
func (s *snapshot) givesWayTo(d *Driver, dir string, f *source) bool {
	if f.root != ownFiles {
		return false
	}
	if f.path == "" || f.unit && !s.lang.hooks.allowsSeveralMains() && s.lang.hooks != hooks(defaultHooks{}) && s.lang.hooks.isMain(s, f) {
		return true
	}
	for name := range d.Files {
		name = path.Join(dir, name)
		if f.path == name || s.lang.interpreted() && strings.HasPrefix(f.path, strings.TrimSuffix(name, path.Ext(name))+"/") {
			return true
		}
	}
	return false
}

var packageClause = lazy.Regexp(`(?m)^[ \t]*package[ \t]+([\w.]+)[ \t]*;?`)

// inPackageOf moves a source into the driver's package from one that the driver does not know,
// such as an editor has made up. Its lines keep their numbers.
func inPackageOf(driver, text []byte, l *language) []byte {
	if l.hooks != hooks(javaHooks{}) && l.hooks != hooks(kotlinHooks{}) && l.hooks != hooks(goHooks{}) {
		return text
	}
	driver = stripCode(driver)
	at := packageClause().FindSubmatchIndex(stripCode(text))
	if at == nil || strings.Contains(string(driver), "import "+string(text[at[2]:at[3]])+".") {
		return text
	}
	return slices.Concat(text[:at[0]], packageClause().Find(driver), text[at[1]:])
}

// asClassSolution renames the class of a Java source for a driver that calls Solution, since
// Java makes a student name the class after the file.
func asClassSolution(driver, text []byte) []byte {
	own, used := outlineJava(text), identifier().FindAllString(string(stripCode(driver)), -1)
	class := own.public
	if len(own.types) == 1 {
		class = own.types[0]
	}
	// A class that the driver names is part of the assignment, but Main is the driver's own.
	asked := slices.Contains(used, class) && class != "Main"
	if class == "" || asked || slices.Contains(own.types, "Solution") || !slices.Contains(used, "Solution") {
		return text
	}
	var renamed []byte
	end := 0
	for _, at := range identifier().FindAllIndex(stripCode(text), -1) {
		if string(text[at[0]:at[1]]) == class {
			renamed, end = append(append(renamed, text[end:at[0]]...), "Solution"...), at[1]
		}
	}
	return append(renamed, text[end:]...)
}

// refuse returns the program of a snapshot that needs a driver and has none.
func (b *Builder) refuse(s *snapshot) *Program {
	spec, language, what := s.spec, scriptLanguage.id, "an executable or a script"
	if s.lang != nil && s.lang != scriptLanguage {
		language, what = s.lang.id, "in "+s.lang.title()
	}
	var titles []string
	for id := range spec.Drivers.ByLanguage {
		if l, err := b.Languages.byID(id); err == nil {
			id = l.title()
		}
		titles = append(titles, id)
	}
	slices.Sort(titles)
	last := len(titles) - 1
	list := strings.TrimPrefix(strings.Join(titles[:last], ", ")+" or "+titles[last], " or ")
	return b.newProgram(spec.Name, language, refused{&CompileError{
		Output: fmt.Sprintf("error: this problem asks for a function in %s, and %s is %s; submit the function's source in such a language\n", list, spec.Name, what),
	}, s.choice})
}

// refused is a program whose build fails whatever its sources are. Open does not return the
// error, since its callers take that for the fault of whoever named the program.
type refused struct {
	err    error
	choice *Choice
}

func (r refused) digest() string                            { return cache.Key("refused", r.err.Error()) }
func (r refused) tools(context.Context) (string, error)     { return "", nil }
func (r refused) build(context.Context) (*runConfig, error) { return nil, r.err }
