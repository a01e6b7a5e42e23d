package polygon

import (
	"regexp"
	"strings"
	"sync"
)

// statedVersion matches the source types that state a standard. Its groups, joined, are the
// standard as --lang names it.
var statedVersion = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(?:(cpp)\.(?:.*\+\+|ms20)(\d\d)|(c)\.gcc(\d\d)|(java)\.?(\d+)|(rust)\.?(\d{4}))\b`)
})

// preferred returns Spec.Prefer for a source's type, such as "cpp.gcc13-64-winlibs-g++20".
func (s source) preferred() string {
	switch m := statedVersion().FindStringSubmatch(s.Type); {
	case m != nil:
		return strings.Join(m[1:], "")
	case s.Type == "cpp.g++", s.Type == "cpp.ms": // compilers from before C++14
		return "cpp11"
	case strings.HasPrefix(s.Type, "python.pypy3"):
		return "pypy"
	}
	return ""
}
