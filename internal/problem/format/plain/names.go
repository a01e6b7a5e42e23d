package plain

import (
	"path"
	"slices"
	"strings"

	"github.com/judge/judge/internal/base/lazy"
	"github.com/judge/judge/internal/problem"
)

// A role is what a file is to its test.
type role int

const (
	input  role = iota
	answer      // called an answer
	output      // called an output: the answer, unless there is one that is called so
	roles
)

// roleWords are the words that give a file its role.
var roleWords = map[string]role{
	"in": input, "inp": input, "input": input,
	"ans": answer, "answer": answer, "exp": answer, "expected": answer,
	"out": output, "output": output,
}

// A name is a file's name, taken apart.
type name struct {
	test    string // "" if the name is only its role, like in.txt
	role    role
	word    string          // that gives the role
	pattern problem.Pattern // the file's name around test
	// marked says that this is a test's file even with no partner. Otherwise it may be
	// anything, like a scratch file in.txt or a note how-to-log-in.txt.
	marked bool
}

const (
	separators = "-_. "
	digits     = "0123456789"
)

// isTemplate reports whether NAME.in, if it has no answer, belongs to a build tool.
func isTemplate(name string) bool {
	return slices.Contains([]string{"makefile", "manifest", "requirements", "configure", "config.h"}, strings.ToLower(name))
}

var letters = lazy.Regexp(`(?i)expected[-_. ]?out(put)?|\pL+`)

func isRoleWord(word string) bool {
	_, ok := roleWords[word]
	return ok
}

// parseName applies the one rule for names: a word gives the role, and the rest, without
// .txt, is the test's name. The word is the extension (1.in) or any other (in1.txt).
// A name with no such word takes that of its folder (in/1.txt).
func parseName(folder, file string) (n name, ok bool) {
	ext := path.Ext(file)
	stem := strings.TrimSuffix(file, ext)
	word := strings.ToLower(strings.TrimPrefix(ext, "."))
	if r, ok := roleWords[word]; ok {
		return name{stem, r, word, problem.Pattern{Suffix: ext}, true}, true
	}
	switch {
	case strings.Trim(word, digits) == "", isRoleWord(strings.TrimRight(word, digits)): // input.1, a.in1
		stem, ext = file, ""
	case word != "txt":
		return name{}, false
	}

	n = name{test: stem, word: strings.ToLower(path.Base(folder)), pattern: problem.Pattern{Suffix: ext}}
	n.role, ok = roleWords[n.word]
	for _, at := range letters().FindAllStringIndex(stem, -1) {
		word := strings.ToLower(stem[at[0]:at[1]])
		if strings.HasPrefix(word, "expected") && strings.Contains(word, "out") {
			word = "expected"
		}
		r, isRole := roleWords[word]
		if !isRole {
			continue
		}
		before, after := strings.TrimRight(stem[:at[0]], separators), strings.TrimLeft(stem[at[1]:], separators)
		n, ok = name{test: before + after, role: r, word: word}, true
		if after == "" {
			n.pattern = problem.Pattern{Suffix: stem[len(before):] + ext}
		} else {
			n.pattern = problem.Pattern{Prefix: strings.TrimSuffix(stem[at[0]:], after), Suffix: ext}
			n.test = stem[:at[0]] + after
		}
		break
	}
	n.marked = strings.ContainsAny(n.test, digits)
	return n, ok
}
