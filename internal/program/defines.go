package program

import (
	"slices"
	"strconv"
	"strings"

	"github.com/judge/judge/internal/base/lazy"
)

// A definer is an optional hook, for a language with conditional compilation.
type definer interface {
	// defineFlag returns the compiler's flag for NAME or NAME=VALUE.
	defineFlag(define string) string
}

func (cHooks) defineFlag(define string) string { return "-D" + define }

func (rustHooks) defineFlag(define string) string {
	if name, value, ok := strings.Cut(define, "="); ok {
		define = name + "=" + strconv.Quote(strings.Trim(value, `"`))
	}
	return "--cfg=" + define
}

func (csharpHooks) defineFlag(define string) string {
	name, _, _ := strings.Cut(define, "=") // a symbol of C# has no value
	return "-define:" + name
}

var defineSyntax = lazy.Regexp(`\A[A-Za-z_]\w*(?:\([\w ,.]*\))?(?:=.*)?\z`)

// addDefines turns Spec.Defines into flags, if the language has any for them.
func (s *snapshot) addDefines() {
	if h, ok := s.lang.hooks.(definer); ok {
		for _, define := range s.spec.Defines {
			s.spec.Flags = append(slices.Clip(s.spec.Flags), h.defineFlag(define))
		}
	}
}

// TakesDefines reports whether Spec.Defines has any effect on the program.
func (p *Program) TakesDefines() bool {
	s, ok := p.backend.(*sourceProgram)
	if ok {
		_, ok = s.lang.hooks.(definer)
	}
	return ok
}

// isOwnMacro reports whether flag defines one of Spec.Defines that does not configure the
// standard library. Such macros need no precompiled header of their own: if the header does
// mention one, GCC notices, and reads the header's text instead.
func (s *snapshot) isOwnMacro(flag string) bool {
	define, ok := strings.CutPrefix(flag, "-D")
	return ok && slices.Contains(s.spec.Defines, define) && !strings.HasPrefix(define, "_") && !strings.HasPrefix(define, "NDEBUG")
}
