package program

import (
	"bytes"
	"fmt"
	"slices"

	"github.com/judge/judge/internal/base/lazy"
)

// hidesLines matches the directives that would make a trace name another line: what a tool
// that bundles a library leaves in a source, and a request to optimise.
var hidesLines = lazy.Regexp(`(?m)^[ \t]*#[ \t]*(?:line[ \t]+\d+(?:[ \t]+"[^"\n]*")?|pragma[ \t]+GCC[ \t]+optimize[ \t]*(?:\([^()\n]*\)|"[^"\n]*"))[ \t]*(\r?$|/[/*])`)

func (c cHooks) checkedSource(text []byte) []byte {
	text = hidesLines().ReplaceAll(text, []byte("$1"))
	if c.plusPlus {
		return text
	}
	return checkReturns(text)
}

func (rustHooks) checkedSource(text []byte) []byte { return text }

var (
	wholeDirective = lazy.Regexp(`(?m)^[ \t]*#(?:.*\\\r?\n)*.*`)
	cFunction      = lazy.Regexp(`(\bvoid\s+)?\b(\w+)\s*\([^;{}]*\)\s*\z`)
)

// checkReturns makes a function of C stop the program if it reaches its closing brace. The
// sanitizers do that only for C++, since C allows it unless the value is used. So only
// functions are checked whose value the source uses somewhere.
func checkReturns(text []byte) []byte {
	code := wholeDirective().ReplaceAllFunc(stripCode(text), func(d []byte) []byte { return bytes.Repeat([]byte(" "), len(d)) })
	used := usedCalls(code)
	var out []byte
	var depth, copied, start, open int // start and open are where a declaration and its braces begin
	for i, c := range code {
		switch {
		case c == '{':
			if depth++; depth == 1 {
				open = i
			}
		case c == '}' && depth > 1:
			depth--
		case c == '}' && depth == 1:
			head := code[start:open]
			if m := cFunction().FindSubmatchIndex(head); m != nil && m[2] < 0 && used[string(head[m[4]:m[5]])] {
				line := 1 + bytes.Count(text[:start+m[4]], []byte("\n"))
				out, copied = fmt.Appendf(append(out, text[copied:i]...), " __JUDGE_NO_RETURN(%d); ", line), i
			}
			depth, start = 0, i+1
		case c == ';' && depth == 0:
			start = i + 1
		}
	}
	return append(out, text[copied:]...)
}

var cCall = lazy.Regexp(`\b(\w+)\s*\(|[()]`)

// usedCalls returns the functions that are called as an operand, a condition or an argument.
// A value that is only returned may be ignored further up, so that is no use.
func usedCalls(code []byte) map[string]bool {
	used := map[string]bool{}
	var within []string // what stands before each open parenthesis
	for _, m := range cCall().FindAllSubmatchIndex(code, -1) {
		if code[m[0]] == ')' {
			within = within[:max(len(within)-1, 0)]
			continue
		}
		name, before := "", bytes.TrimRight(code[:m[0]], " \t\r\n")
		if m[2] >= 0 {
			name = string(code[m[2]:m[3]])
		}
		if len(before) > 0 && name != "main" {
			last := before[len(before)-1]
			isArgument := len(within) > 0 && !slices.Contains([]string{"", "for", "return"}, within[len(within)-1])
			if bytes.IndexByte([]byte("=+-/%<>![^"), last) >= 0 || isArgument && bytes.IndexByte([]byte("(,*&|"), last) >= 0 {
				used[name] = true
			}
		}
		within = append(within, name)
	}
	return used
}
