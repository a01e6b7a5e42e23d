package export

import (
	"bytes"
	"cmp"
	"maps"
	"path"
	"slices"

	"github.com/judge/judge/internal/author/lex"
	"github.com/judge/judge/internal/problem"
	"github.com/judge/judge/internal/program"
)

// eachDriver calls add with the drivers that every submission needs. Neither format has a
// driver that a submission may do without.
func (e *exporter) eachDriver(add func(lang string, d *program.Driver)) error {
	drivers := e.problem.Drivers
	if drivers == nil {
		return nil
	}
	if drivers.Optional {
		e.warn("left out the grader, so a submission needs a main function; the solutions that are functions have a copy of it")
		return nil
	}
	for _, lang := range e.problem.DriverLanguages() {
		d, err := e.suite.Builder.Driver(drivers, lang)
		if err != nil {
			return &ConflictError{err}
		}
		add(lang, d)
	}
	return nil
}

// driverFiles returns a driver's sources and data.
func driverFiles(d *program.Driver) files {
	all := files{}
	for _, part := range []program.Files{d.Files, d.Data} {
		for name, f := range part {
			all[name] = f.Data
		}
	}
	return all
}

// addDrivers adds them as problem.toml has them. The programs that follow are exported without.
func (j *judgeExporter) addDrivers() error {
	return j.eachDriver(func(lang string, d *program.Driver) {
		dir, all := j.names.unique("drivers/"+safeName(lang, false)), driverFiles(d)
		for name, data := range all {
			j.files[path.Join(dir, name)] = data
		}
		c := j.config.Languages[lang]
		if c.Driver = &dir; len(all) == 1 {
			c.Driver = new(path.Join(dir, d.Main))
		}
		j.config.Languages[lang], j.driversApart = c, true
	})
}

// isWholeProgram reports whether a package's solution runs without a driver, which one in
// judge's format would need.
func (j *judgeExporter) isWholeProgram(s problem.Solution) bool {
	if !j.driversApart || s.Program.Problem != "" {
		return false
	}
	prog, err := j.suite.Builder.Open(s.Program)
	return err == nil && prog.Driver() == nil
}

// addDriverIncludes adds the drivers to include/.
func (e *exporter) addDriverIncludes() error {
	return e.eachDriver(func(lang string, d *program.Driver) {
		if lang == "pypy" && e.problem.Drivers.ByLanguage["python"].FS != nil {
			e.warn("left out the driver of PyPy: an ICPC package has one Python")
			return
		}
		all := driverFiles(d)
		solution := forICPC(all, d)
		for name, data := range all {
			e.files[path.Join("include", cmp.Or(map[string]string{"python": "python3", "pypy": "python3"}[lang], lang), name)] = data
		}
		if d.Includes() || !slices.Contains([]string{"c", "cpp", "csharp", "go", "kotlin"}, lang) {
			e.warn("an ICPC judge renames no submission, so tell contestants to name theirs %s", solution)
		}
	})
}

// bundleWithDriver makes b a whole program, since BAPCtools does not read include/. Tools that
// do read it overwrite the driver's files with the same.
func bundleWithDriver(b *bundle, d *program.Driver) {
	delete(b.Files, b.Main) // the driver's, under the name that it has in a build
	maps.Copy(b.Files, driverFiles(d))
	forICPC(b.Files, d)
	b.Main, b.hasDriver = icpcMain(d), true
	b.Units = slices.DeleteFunc(b.Units, func(name string) bool { return b.Files[name] == nil })
	if !slices.Contains(b.Units, b.Main) {
		b.Units = append(b.Units, b.Main)
	}
}

// icpcMain returns the name by which the tools know the entry point.
func icpcMain(d *program.Driver) string {
	name := "main" + path.Ext(d.Main)
	if path.Ext(name) == ".java" {
		name = "Main.java"
	}
	if d.Files[name] != nil {
		return d.Main
	}
	return name
}

// forICPC renames files that hold a driver, so that an ICPC judge can build them. It returns
// the name that the submission must then have.
func forICPC(all files, d *program.Driver) (solution string) {
	rename := func(from, to string) {
		if data, ok := all[from]; ok {
			delete(all, from)
			all[to] = data
		}
	}
	main, solution := icpcMain(d), d.Solution
	rename(d.Main, main)
	if d.Includes() { // there, every source is compiled by itself too
		solution = "solution.h"
		rename(d.Solution, solution)
	}
	for name, data := range all {
		switch {
		case d.Data[name] != nil:
		case main == "Main.java":
			all[name] = renameToMain(data, stem(d.Main))
		default:
			all[name] = bytes.ReplaceAll(data, []byte(`"`+d.Solution+`"`), []byte(`"`+solution+`"`))
		}
	}
	return solution
}

// renameToMain renames a class in a Java source. Strings stay, as the program may print them.
func renameToMain(source []byte, class string) []byte {
	for _, t := range slices.Backward(lex.Tokens("java", source)) {
		if t.Text == class {
			source = slices.Concat(source[:t.Start], []byte("Main"), source[t.End:])
		}
	}
	return source
}
