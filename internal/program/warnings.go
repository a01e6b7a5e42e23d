package program

import (
	"context"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/judge/judge/internal/base/display"
	"github.com/judge/judge/internal/base/lazy"
)

// warningsName is the file in which a build keeps the warnings that point at bugs.
const warningsName = "warnings.txt"

var (
	// compilerMessage matches a warning or a note of GCC or Clang, with the source that it quotes.
	compilerMessage = lazy.Regexp(`(?m)^(([^:\n]+):\d+(?::\d+)?): (warning|note): (.*)\n((?: *\d* \|.*\n)*)`)

	// bugWarning matches the end of a warning that points at a bug. Those that are not on by
	// default are turned on in languages.toml.
	bugWarning = lazy.Regexp(`\[-W(?:return-type|(?:maybe-|sometimes-)?uninitialized|format(?:-extra-args|-insufficient-args|-invalid-specifier)?|` +
		`aggressive-loop-optimizations|div(?:ision)?-by-zero|overflow|integer-overflow|shift-count-(?:overflow|negative)|` +
		`return-(?:local-addr|stack-address)|int-conversion)=?\]$`)

	// harmlessWarning matches those of them that correct contest programs often get: main with
	// no type, %lld for an int64_t, and scanf("%s", &array).
	harmlessWarning = lazy.Regexp(`with no type|defaults to .int|` +
		`type .long long.* has type .*[‘']long (?:unsigned )?int|type .char ?\*.,.* has type .char \(\*\)\[`)
)

// saveWarnings keeps, with the build in dir, those of the compiler's messages that point at
// a bug in the user's own files.
func (s *snapshot) saveWarnings(dir, messages string) error {
	var kept []string
	var pending string // a warning that has no place in the user's files yet
	for _, m := range compilerMessage().FindAllStringSubmatch(messages, -1) {
		place, file, level, text, quoted := m[1], m[2], m[3], m[4], m[5]
		if slices.ContainsFunc(s.files, func(f *source) bool { return f.ofDriver && f.staged == path.Clean(file) }) {
			pending = ""
			continue
		}
		if level == "warning" {
			if pending = ""; bugWarning().MatchString(text) && !harmlessWarning().MatchString(text) {
				pending = text
			}
		}
		// For a variable that std::max reads uninitialised, only the note names the user's line.
		if pending != "" && s.hasStaged(path.Clean(file)) {
			if warning := place + ": warning: " + pending + "\n" + quoted; !slices.Contains(kept, warning) {
				kept = append(kept, warning)
			}
			pending = ""
		}
	}
	if len(kept) == 0 {
		return nil
	}
	return os.WriteFile(filepath.Join(dir, warningsName), []byte(strings.Join(kept, "")), 0o644)
}

// Warnings returns the compiler's warnings that point at bugs, with the user's file names,
// for a program that has been built. They are not escaped.
func (p *Program) Warnings(ctx context.Context) string {
	config, err := p.config.Get(ctx, p.build)
	if err != nil {
		return ""
	}
	return config.warnings
}

// savedWarnings returns what saveWarnings has kept in dir.
func (s *sourceProgram) savedWarnings(dir string) string {
	text, err := os.ReadFile(filepath.Join(dir, warningsName))
	if err != nil {
		return ""
	}
	return display.ValidUTF8([]byte(s.withUserNames(string(text))))
}
