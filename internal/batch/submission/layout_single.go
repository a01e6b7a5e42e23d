package submission

import (
	"path"
	"slices"
	"strings"

	"github.com/judge/judge/internal/base/lazy"
	"github.com/judge/judge/internal/program/pick"
)

// readSingle reads the whole folder as one person's work.
func (f *finder) readSingle() {
	if len(f.baekjoonFolders(".")) > 0 {
		f.addSolutions(".", f.name)
		return
	}
	f.addPerson(f.owner(".", f.name, ""))
}

// isSingle reports whether the folder looks like one person's work, and whether it could
// not also be a class. A class of files that are programs by themselves never does.
func (f *finder) isSingle(top []node) (one, sure bool) {
	src := slices.ContainsFunc(top, isSrc)
	if !src && (f.Problem == "" || !slices.ContainsFunc(top, f.isSourceFile)) {
		return false, false
	}
	if f.areVersions(top) {
		return true, true
	}
	authors := slices.DeleteFunc(slices.Clone(top), func(n node) bool {
		return !n.IsDir() || isProjectFolder(n.Name()) || !slices.ContainsFunc(f.list(n.path), f.namedAfterProblem)
	})
	if len(authors) > 1 && !f.OnePerson { // WHO/PROBLEM.ext, beside starter code
		return false, false
	}
	p := f.owner(".", f.name, "")
	choices, err := f.choose(p, f.Picker)
	if err != nil {
		return false, false
	}
	c := choices[0]
	joined := usesOthers(c)
	parts := map[string]bool{} // of the top, that the program needs
	for name := range c.Files {
		if part, _, _ := strings.Cut(name, "/"); name == c.Main || joined && f.isCode(name) {
			parts[part] = true
		}
	}
	// A project's other programs are beside its own, and a class's are in people's folders.
	class := slices.ContainsFunc(top, func(n node) bool { return n.IsDir() && !parts[n.path] && !isProjectFolder(n.Name()) })
	sources := slices.DeleteFunc(slices.Clone(top), func(n node) bool { return !n.IsDir() && !f.isCode(n.Name()) })
	switch project := f.isProject(top); {
	case f.Problem == "":
		return !class, true
	case c.Note == "":
		return src || len(parts) > 1 || project && len(sources) > 1 && !class, true
	case src || project && (len(parts) > 1 || f.OnePerson && !class):
		return true, !class && len(c.Tied) == 0 && len(sources)-len(parts) <= maxSpare
	}
	return false, false
}

var (
	word       = lazy.Regexp(`[\pL\pN_]+`)
	definition = lazy.Regexp(`(\w+)\s*\([^;{}()]*\)[^;{}()]*\{`) // of a function, or an "if"
)

// usesOthers reports whether an entry point names another file of its program, or a function
// that only another defines. A compiled program takes in every source without a main
// function, and that could be a classmate's or a forgotten draft.
func usesOthers(c pick.Choice) bool {
	if len(c.Files) < 2 {
		return false
	}
	own, words := string(c.Files[c.Main]), map[string]bool{}
	for _, w := range word().FindAllString(own, -1) {
		words[w] = true
	}
	for _, m := range definition().FindAllStringSubmatch(own, -1) {
		delete(words, m[1])
	}
	for name, data := range c.Files {
		if name == c.Main {
			continue
		}
		if base := path.Base(name); words[trimExt(base)] || words[path.Base(path.Dir(name))] || strings.Contains(own, base) ||
			slices.ContainsFunc(definition().FindAllSubmatch(data, -1), func(m [][]byte) bool { return words[string(m[1])] }) {
			return true
		}
	}
	return false
}

// maxSpare is the most files and folders that a project with a second program is taken
// to have at its top beside what its program needs. More may be a class beside starter code.
const maxSpare = 2

// mayBeSingle reports whether a folder with no submission in the named layout is worth
// reading as one person's.
func (f *finder) mayBeSingle(top []node) bool {
	return f.OnePerson || f.Problem == "" && slices.ContainsFunc(top, func(n node) bool {
		return !n.IsDir() && f.namedAfterProblem(n)
	})
}

// isProject reports whether a folder's children have a name that no person has.
func (f *finder) isProject(children []node) bool {
	return slices.ContainsFunc(children, func(n node) bool {
		if n.IsDir() {
			return isProjectFolder(n.Name())
		}
		return f.isSourceFile(n) && f.isProgramName(f.stem(n))
	})
}

// isProgramName reports whether a file's name, without its extension, is surely no person's.
func (f *finder) isProgramName(stem string) bool {
	id, err := f.Identify(stem)
	return id != "" || err != nil || slices.Contains([]string{"main", "sol", "solution"}, strings.ToLower(stem))
}

// versionMark matches what follows the name of a file in another version of it, and in no person's name.
var versionMark = lazy.Regexp(`(?i)\A(?:[-_ ]+(?:old|new|final|fixed|bak|backup|copy|orig|prev|draft|test|v\d|복사본|사본|최종)[-_ ]?\d*| ?\(\d+\))*\z`)

// areVersions reports whether the children hold several sources that are all named after
// one of them, as sol.py, sol_old.py and test_sol.py are, and no folder. kim.py and
// kim-minsu.py are two people.
func (f *finder) areVersions(children []node) bool {
	var stems []string
	for _, n := range children {
		if n.IsDir() {
			return false
		}
		if f.isSourceFile(n) {
			stems = append(stems, f.stem(n))
		}
	}
	if len(stems) < 2 {
		return false
	}
	shortest := slices.MinFunc(stems, func(a, b string) int { return len(a) - len(b) })
	onePerson := f.OnePerson || f.isProgramName(shortest)
	return !slices.ContainsFunc(stems, func(stem string) bool {
		suffix, ok := strings.CutPrefix(strings.TrimPrefix(stem, "test_"), shortest)
		return !ok || !versionMark().MatchString(suffix) && (!onePerson || !strings.ContainsAny(suffix[:1], " _-("))
	}) && slices.ContainsFunc(stems, func(stem string) bool { return stem != shortest })
}

func (f *finder) isSourceFile(n node) bool { return !n.IsDir() && f.isSource(n.Name()) }

func isSrc(n node) bool { return n.IsDir() && n.Name() == "src" }

func isProjectFolder(name string) bool {
	return slices.Contains([]string{"src", "include", "lib", "test", "tests", "scripts", "tools", "doc", "docs", "data", "build", "bin", "out"}, name)
}
