package program

import (
	"path"
	"strings"

	"github.com/judge/judge/internal/base/lazy"
)

var (
	// An error of gcc, clang, as, javac, kotlinc, mcs or rustc; of Python or Node; or a broken limit.
	errorLine = lazy.Regexp(`^(?:(?:\S.*?(?::\d+|\(\d+,\d+\))|[^\s:]+): )?(?:fatal error|error|Error)(?:\[E\d+\]| CS\d+)?: |` +
		`^(?:Sorry: )?(?:Syntax|Indentation|Tab|Value|Recursion|Memory)Error\b|^the compiler went over `)
	// What a linker says before its driver reports only that it failed.
	linkerLine   = lazy.Regexp(`(?:undefined reference to|multiple definition of|relocation truncated to fit|undefined symbol:|duplicate symbol|cannot find -l).*|"\S.*", referenced from`)
	linkerFailed = lazy.Regexp(`ld returned \d+ exit status|linker command failed|linking with .* failed`)
	// A warning or a note, with a line that leads up to a message or quotes the source.
	notErrorLine = lazy.Regexp(`^(?:.*?[\d)]: |[^\s:]+: )?(?i:warning|note)(?: CS\d+|\[\w+\])?:|^(?:\s|\d+ +\||In file included from |hint: )|: In (?:\w+ )*(?:function|of) `)
)

// Cause returns the line of a CompileError's Output that names why it failed.
func Cause(output string) string {
	lines, first := strings.Split(strings.TrimSpace(output), "\n"), ""
	for i, line := range lines {
		if notErrorLine().MatchString(line) {
			continue
		}
		if linkerFailed().MatchString(line) {
			if cause := linkerLine().FindString(output); cause != "" {
				cause, _, _ = strings.Cut(cause, "; ") // the rest names temporary files
				return strings.Replace(cause, ", referenced from", " is undefined", 1)
			}
		}
		if errorLine().MatchString(line) {
			return shortenSystemPath(line) + missingSymbol(lines[i:])
		}
		if first == "" {
			first = line
		}
	}
	if first == "" {
		return lines[0]
	}
	return first // Go and Ruby start with it
}

// shortenSystemPath drops the folders of a compiler's own header, which would fill the line.
func shortenSystemPath(line string) string {
	if file, rest, ok := strings.Cut(line, ":"); ok && path.IsAbs(file) && strings.Contains(file, "/include/") {
		return path.Base(file) + ":" + rest
	}
	return line
}

// missingSymbol returns the name that javac gives three lines after "cannot find symbol".
func missingSymbol(lines []string) string {
	if len(lines) > 3 && strings.HasSuffix(lines[0], "cannot find symbol") {
		if symbol, ok := strings.CutPrefix(strings.TrimSpace(lines[3]), "symbol:"); ok {
			return ": " + strings.TrimSpace(symbol)
		}
	}
	return ""
}
