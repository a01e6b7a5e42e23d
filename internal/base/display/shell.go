package display

import (
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

// ShellQuote returns arg as one word of a command that users paste into a shell.
// Plain words stay bare. What Escape would change goes into $'...', which bash,
// zsh and ksh read.
func ShellQuote(arg string) string {
	if Escape(arg) != arg {
		return dollarQuote(arg)
	}
	special := func(r rune) bool {
		return !unicode.IsLetter(r) && !unicode.IsDigit(r) && !strings.ContainsRune("_-+=.,/:@%", r)
	}
	// zsh expands a leading = to the path of a command.
	if arg != "" && arg[0] != '=' && !strings.ContainsFunc(arg, special) {
		return arg
	}
	return "'" + strings.ReplaceAll(arg, "'", `'\''`) + "'"
}

func dollarQuote(arg string) string {
	var b strings.Builder
	b.WriteString("$'")
	for len(arg) > 0 {
		_, size := utf8.DecodeRuneInString(arg)
		char := arg[:size]
		arg = arg[size:]
		switch {
		case char == `\` || char == "'":
			b.WriteString(`\` + char)
		case char == "\n" || char == "\r" || char == "\t":
			b.WriteString(escapeChar(char))
		case char == "!" || Escape(char) != char:
			// Octal, as shells disagree on where \x ends and on what \u means. A bare
			// ! could start a history expansion.
			for _, c := range []byte(char) {
				fmt.Fprintf(&b, `\%03o`, c)
			}
		default:
			b.WriteString(char)
		}
	}
	return b.String() + "'"
}
