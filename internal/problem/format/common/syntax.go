package common

import (
	"bytes"
	"errors"
	"fmt"
	"strings"
	"unicode"
)

// isOddSpace reports whether c looks like a space, or like nothing, and is no blank to
// a parser. Text that was copied from a web page often has them.
func isOddSpace(c rune) bool {
	return c != ' ' && unicode.Is(unicode.Zs, c) || c == '\u200b' || c == '\ufeff'
}

// oddSpaceError is about the first odd space in text.
func oddSpaceError(line int, text string) error {
	c, name := []rune(text[strings.IndexFunc(text, isOddSpace):])[0], "an invisible character"
	if c == '\u00a0' || c == '\u202f' {
		name = "a no-break space"
	}
	return fmt.Errorf("line %d: it has %s (%U); type the line again with plain spaces", line, name, c)
}

// SyntaxError returns the cause of a parser's error on a line of text, if that is
// one that cannot be seen in the file. Otherwise it returns err.
func SyntaxError(text []byte, line int, err error) error {
	if len(bytes.TrimSpace(text)) == 0 {
		return errors.New("the file is empty; save or copy it again")
	}
	if lines := bytes.Split(text, []byte("\n")); line >= 1 && line <= len(lines) && bytes.ContainsFunc(lines[line-1], isOddSpace) {
		return oddSpaceError(line, string(lines[line-1]))
	}
	return err
}
