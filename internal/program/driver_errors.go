package program

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/judge/judge/internal/base/lazy"
)

// When a program fails at its driver, the compiler or the runtime names a file that the author
// has not written. This file says in plain words what is wrong, and whose fault it is.

var (
	twoMains = lazy.Regexp(`(?i)(?:multiple definition of|duplicate symbol|redefinition of|conflicting (?:types for|declaration of C function)|` +
		`duplicate class:) \W*(?:int |_)?main\b|main redeclared|name .main. is defined multiple times|more than one entry point|` +
		`conflicting overloads:\s.*\bmain\(`)

	// redeclared matches the error, at the submission's line, about a function that the driver has declared.
	redeclared = lazy.Regexp(`conflicting types for|ambiguating new declaration`)

	// How each compiler names what is missing, and then how it names a function that is called wrongly.
	missingName = lazy.Regexp(`(?:undefined reference to|undefined symbol:|implicit declaration of function|undeclared (?:identifier|function)|no member named|` +
		`undefined:|symbol: +(?:method|class|variable)|[Uu]nresolved reference:?|cannot find \w+|unresolved import|definition for|The (?:type or namespace )?name) ` +
		"[`'‘]?(?:solution::)?" + `(\w[\w:]*(?:\([^'’\n]*\))?)|[‘'](\w+)[’'] (?:was not declared|has not been declared|does not name a type)|` +
		`(?:to function|call to|: method|: function|conflicting types for|new declaration of) ` + "[`'‘]?" + `(?:[\w:<>,*& ]+ )??([\w:.]+)(?:[('’` + "`" + `]| in class|\n)`)
)

// compileError is what a compiler's output becomes for the caller of Build.
func (s *sourceProgram) compileError(ctx context.Context, output string, limit bool) error {
	failure := &CompileError{Output: s.explain(output), Limit: limit}
	switch {
	case s.driver == nil || limit || s.derived:
	case twoMains().MatchString(output):
		failure.Output = "error: " + s.ownMain() + "\n" + failure.Output
	case redeclared().MatchString(Cause(output)) && s.hasWord(firstGroup(missingName(), Cause(output)), true) && !s.failedInDriver(output):
		failure.Output = "error: " + s.misfit(firstGroup(missingName(), Cause(output))) + "\n" + failure.Output
	case s.failedInDriver(output):
		if err := s.checkDriver(ctx, output); err != nil {
			return err
		}
		failure.inDriver = failure.Output
		failure.Output = "error: " + s.misfit(firstGroup(missingName(), output)) + "\n" + failure.Output
	}
	return failure
}

// ownMain says what to do about a second entry point.
func (s *snapshot) ownMain() string {
	name := s.displayName(s.solution.location)
	if s.lang.hooks == hooks(javaHooks{}) {
		return name + " has a class Main, and so has the problem's driver; name your class as the statement does, and remove its main method"
	}
	return name + " has a main function, but the problem's driver starts the program; remove main, and keep the function that the statement asks for"
}

// solutionPaths replaces the submission's name in the traces of a compiled program.
func (s *snapshot) solutionPaths() replacer {
	// Go has the compiler's folder before the path, and the JVM has no folder.
	staged := s.solution.staged
	place := regexp.MustCompile(`(?:(?:/\S*/|\./)?` + regexp.QuoteMeta(staged) + `|(\()` + regexp.QuoteMeta(path.Base(staged)) + `):`)
	return patternReplacer{place, "${1}" + strings.ReplaceAll(s.displayName(s.solution.location), "$", "$$") + ":"}
}

type patternReplacer struct {
	pattern  *regexp.Regexp
	template string
}

func (r patternReplacer) Replace(text string) string {
	return r.pattern.ReplaceAllString(text, r.template)
}

// misfit says why the driver cannot call function, which may have its parameters or be "".
func (s *snapshot) misfit(function string) string {
	name := s.displayName(s.solution.location)
	bare, _, _ := strings.Cut(function, "(")
	bare = bare[strings.LastIndexAny(bare, ":.")+1:]
	visible := map[hooks]string{
		cHooks{}: ", and that it is not static", cHooks{plusPlus: true}: ", and that it is neither static nor private",
		rustHooks{}: ", and that it is pub", javaHooks{}: ", and whether it must be static", csharpHooks{}: ", and whether it must be public or static",
		nodeHooks{}: ", and that it is exported, as in module.exports = { " + bare + " }",
	}[s.lang.hooks]
	switch {
	case !s.hasWord(bare, true):
		return "the problem's driver cannot call the code in " + name + "; check the function's name, parameters and result against the statement"
	case !s.hasWord(bare, false):
		return name + " does not define " + function + ", which the problem's driver calls; define it, with the name that the statement gives"
	}
	return "the problem's driver cannot call " + function + " as " + name + " has it; check its parameters and result against the statement" + visible
}

// hasWord reports whether a word is in the driver's files, or else in the submission's.
func (s *snapshot) hasWord(word string, ofDriver bool) bool {
	return slices.ContainsFunc(s.files, func(f *source) bool {
		return f.ofDriver == ofDriver && f.root == ownFiles && slices.Contains(identifier().FindAllString(string(f.data), -1), word)
	})
}

// firstGroup returns the group that took part in the first match, or "".
func firstGroup(re *regexp.Regexp, text string) string {
	if m := re.FindStringSubmatch(text); m != nil {
		return cmp.Or(m[1:]...)
	}
	return ""
}

// aboutDriver tells for each line of a compiler's output whether it is about the driver. A line
// that names no source belongs to the one before it.
func (s *snapshot) aboutDriver(lines []string) []bool {
	about, current := make([]bool, len(lines)), false
	for i, line := range lines {
		first := len(line)
		for _, f := range s.files {
			base := path.Base(f.staged) // a linker and Python may name no folder
			for _, name := range []string{f.staged, base + ":(", "(" + base + ", line"} {
				if at := strings.Index(line, name); at >= 0 && at < first {
					first, current = at, f.ofDriver
				}
			}
		}
		about[i] = current
		if i > 0 && strings.HasPrefix(strings.TrimSpace(line), "--> ") { // rustc gives the place after the message
			about[i-1] = current
		}
	}
	return about
}

// failedInDriver reports whether the first error is about the driver.
func (s *snapshot) failedInDriver(output string) bool {
	lines := strings.Split(output, "\n")
	at := slices.IndexFunc(lines, func(line string) bool { return errorLine().MatchString(line) && !notErrorLine().MatchString(line) })
	return s.aboutDriver(lines)[max(at, 0)] // Go and Ruby start with it
}

// checkDriver returns an error if the driver, about which the compiler gave output, is broken:
// it is a script, which is compiled by itself, or it fails with each right solution too.
func (s *sourceProgram) checkDriver(ctx context.Context, output string) error {
	broken := func(with, output string) error {
		if s.hidesDriver() {
			return fmt.Errorf("the driver %s does not compile%s; `judge verify` shows why", s.driver.spec.Name, with)
		}
		return fmt.Errorf("the driver %s does not compile%s: %s", s.driver.spec.Name, with, oneLine(Cause(output)))
	}
	if s.lang.interpreted() {
		return broken("", s.explain(output))
	}
	drivers := *s.spec.Drivers
	drivers.Examples = nil
	var verdict error
	for _, spec := range s.spec.Drivers.Examples {
		spec.Drivers = &drivers
		example, err := s.b.Open(spec)
		if err != nil {
			continue
		}
		if d := example.Driver(); d == nil || d.Digest() != s.driver.Digest() {
			continue
		}
		err = example.Build(ctx)
		failure, ok := errors.AsType[*CompileError](err)
		if !ok {
			return err
		}
		if failure.inDriver != "" {
			verdict = cmp.Or(verdict, broken(" even with "+spec.Name, failure.inDriver))
		}
	}
	return verdict
}

var (
	// How Python, Node and Ruby name a function that is missing or is called wrongly.
	missingAtRun = lazy.Regexp(`cannot import name '(\w+)' from 'solution'|(?:'solution'|'Solution' object|type object 'Solution') has no attribute '(\w+)'|` +
		`NameError: name '(\w+)'|TypeError: (?:\w+\.)?(\w+)\(\) (?:takes|missing|got an unexpected)|(\w+) is not a (?:function|constructor)|` +
		`ReferenceError: (\w+) is not|(?:provide an export named|Named export) '(\w+)'|(?:undefined method|uninitialized constant) \W?(\w+)`)
	wrongArity = lazy.Regexp(`\A.*?(\w+)': wrong number of arguments.*\n\s*from (.*)`)

	// topLevelIO matches a statement outside all functions that reads, prints or calls main.
	topLevelIO = lazy.Regexp(`(?m)^(?:(?:print|puts|console\.log|(?:sys|process)\.stdout\.write) ?\(|(?:print|puts|pp?) [\w"]|(?:unittest\.)?main(?:\(\))?;?\s*$|` +
		`[^\s#/][^#\n]*(?:\binput\(|\bstdin\.read(?:lines?)?\(|= *gets\b|\bSTDIN\.read|readFileSync\())`)
)

// driverHint is RunHint for a script with a driver, which no compiler has checked against it.
func (s *snapshot) driverHint(stderr string) string {
	if s.driver == nil || !s.lang.interpreted() {
		return ""
	}
	name := s.displayName(s.solution.location)
	inOwnCode := strings.Contains(stderr, name+`", line`) || strings.Contains(stderr, name+":")
	if function := firstGroup(missingAtRun(), stderr); !inOwnCode && s.hasWord(function, true) {
		return s.misfit(function)
	}
	if m := wrongArity().FindStringSubmatch(stderr); m != nil && strings.HasPrefix(m[2], s.displayName(s.main.location)) {
		return s.misfit(m[1])
	}
	text := s.solution.data
	if at := topLevelIO().FindIndex(text); at != nil {
		guard := map[hooks]string{
			pythonHooks{}: `if __name__ == "__main__":`, nodeHooks{}: "if (require.main === module)", rubyHooks{}: "if __FILE__ == $0",
		}[s.lang.hooks]
		return fmt.Sprintf("%s:%d runs when the problem's driver loads the file, but only the driver may read and print; remove it, or put it under %s",
			name, 1+strings.Count(string(text[:at[0]]), "\n"), cmp.Or(guard, "a condition"))
	}
	return ""
}
