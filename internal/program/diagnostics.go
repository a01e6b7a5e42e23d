package program

import (
	"cmp"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/judge/judge/internal/base/lazy"
)

// A CompileError means that the sources do not compile.
type CompileError struct {
	// Output is the compiler's messages, with the user's file names. It is not escaped.
	Output string

	// Limit is set if a compile limit was exceeded, which may not happen next time.
	Limit bool

	inDriver string // the compiler's messages, if the first error is in a driver
}

func (e *CompileError) Error() string {
	return "compilation failed:\n" + strings.TrimRight(e.Output, "\n")
}

// A MissingToolError means that this machine cannot build or run a language. The
// sources are never the cause.
type MissingToolError struct {
	Language string // for display, as "C++"
	Cause    string
	Fix      string
}

func (e *MissingToolError) Error() string {
	return "cannot use " + e.Language + ": " + e.Cause + "; " + e.Fix
}

func (l *language) missing(cause string) error {
	fix := cmp.Or(l.Install, "install it, or correct ["+l.id+"] in languages.toml")
	return &MissingToolError{Language: l.title(), Cause: cause, Fix: fix}
}

// headBuffer keeps the start of a compiler's messages, where the first error is.
type headBuffer struct {
	text []byte
	cut  bool
}

func (h *headBuffer) Write(p []byte) (int, error) {
	n := min(len(p), maxCompilerOutput-len(h.text))
	h.text, h.cut = append(h.text, p[:n]...), h.cut || n < len(p)
	return len(p), nil
}

func (h *headBuffer) String() string {
	if h.cut {
		return string(h.text) + "\n(further messages were cut)\n"
	}
	return string(h.text)
}

// oneLine shortens a tool's error output to one line.
func oneLine(output string) string {
	words := []rune(strings.Join(strings.Fields(output), " "))
	if len(words) > 300 {
		return string(words[:300]) + "..."
	}
	return string(words)
}

// userPaths replaces the sources' paths in dir with the names that the user knows.
func (s *snapshot) userPaths(dir string) *strings.Replacer {
	files := slices.SortedFunc(slices.Values(s.files), func(a, b *source) int { return cmp.Compare(len(b.staged), len(a.staged)) })
	var pairs []string
	for _, f := range files {
		if f.path != "" {
			pairs = append(pairs, path.Join(dir, f.staged), s.displayName(f.location))
		}
	}
	return strings.NewReplacer(pairs...)
}

// HintPrefix starts the last line of a CompileError's Output, if that is the judge's advice.
const HintPrefix = "hint: "

var roundaboutPath = lazy.Regexp(`\b(?:src|include)(?:/[^/:\n]+)*?/\.\.?/[^:\n]+`)

// explain restores the user's file names in a compiler's errors, and adds a hint.
func (s *sourceProgram) explain(output string) string {
	output = s.withUserNames(s.withoutDriver(output))
	if hint := s.buildHint(output); hint != "" {
		output += HintPrefix + hint + "\n"
	}
	return output
}

// withUserNames restores the user's file names in a compiler's messages.
func (s *sourceProgram) withUserNames(output string) string {
	if s.lang.interpreted() { // Node prints the path of the scratch folder too
		for _, f := range slices.Compact([]*source{s.main, cmp.Or(s.solution, s.main)}) {
			output = regexp.MustCompile(`(?m)^(?:file://)?/\S*/(`+regexp.QuoteMeta(f.staged)+`:\d+)$`).ReplaceAllString(output, "$1")
			// Python names no folder in an IndentationError.
			output = strings.ReplaceAll(output, "("+path.Base(f.staged)+", line ", "("+f.staged+", line ")
		}
	}
	// A compiler spells a header's path as the #include does.
	output = roundaboutPath().ReplaceAllStringFunc(output, func(file string) string {
		if s.hasStaged(path.Clean(file)) {
			return path.Clean(file)
		}
		return file
	})
	return s.userPaths(".").Replace(output)
}
