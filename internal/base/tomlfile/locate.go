package tomlfile

import (
	"cmp"
	"iter"
	"regexp"
	"strconv"
	"strings"
	"sync"

	"github.com/BurntSushi/toml"
)

var tokenPattern = sync.OnceValue(func() *regexp.Regexp {
	// An unclosed string matches too, or each of its quotes would start a new search.
	const (
		multiline = `"""(?s:\\.?|[^\\])*?(?:"{3,5}|\z)|'''(?s:.)*?(?:'{3,5}|\z)`
		quoted    = `"(?:\\.|[^"\\\n])*"?|'[^'\n]*'?`
	)
	return regexp.MustCompile(multiline + `|` + quoted + `|#.*|[][{}=,.\n]|[^][{}=,.\s"'#]+`)
})

// tokens yields the strings, words, punctuation and line feeds of text, each
// with its line number. It skips comments.
func tokens(text string) iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		line := 1
		for _, token := range tokenPattern().FindAllString(text, -1) {
			if token[0] != '#' && !yield(line, token) {
				return
			}
			line += strings.Count(token, "\n")
		}
	}
}

// locate maps each key path of a valid file to the line where it first appears.
// The parser has one position for all the tables of a list and none for a list's
// items. But it lists the keys in order: one for each header and each "=".
func locate(text string, keys []toml.Key) map[string]int {
	lines := map[string]int{}
	items := map[string]int{} // how many items each list has so far
	var line int
	child := func(parent, key string) string {
		path := join(parent, key)
		lines[path] = cmp.Or(lines[path], line)
		return path
	}
	addItem := func(list string) string {
		items[list]++
		return child(list, strconv.Itoa(items[list]-1))
	}
	nextKey := func() (path string) {
		for _, part := range keys[0] {
			for items[path] > 0 {
				path = join(path, strconv.Itoa(items[path]-1))
			}
			path = child(path, part)
		}
		keys = keys[1:]
		return path
	}

	var open []string // the path of each open list, and "" for each inline table
	var path, token string
	prev := "\n"
	for line, token = range tokens(text) {
		inList := len(open) > 0 && open[len(open)-1] != ""
		if len(open) > 0 && token == "\n" {
			continue
		}
		if inList && (prev == "[" || prev == ",") && token != "]" {
			path = addItem(open[len(open)-1])
		}
		switch {
		case token == "=", token == "[" && prev == "\n":
			path = nextKey()
		case token == "[" && prev == "[" && len(open) == 0: // a [[header]]
			addItem(path)
		case token == "[":
			open = append(open, path)
		case token == "{":
			open = append(open, "")
		case (token == "]" || token == "}") && len(open) > 0:
			open = open[:len(open)-1]
		}
		prev = token
	}
	return lines
}

func join(path, key string) string {
	if path == "" {
		return key
	}
	return path + "." + key
}

const maxDepth = 64

// tooDeep returns the line where text nests beyond maxDepth, or else 0. The
// parser's stack grows with the depth, and its memory with the square of it.
func tooDeep(text string) int {
	const harmless = 1000
	if strings.Count(text, "[")+strings.Count(text, "{")+strings.Count(text, ".") < harmless {
		return 0
	}
	depth, open := 0, []int{0} // open has the depth just inside each open bracket
	for line, token := range tokens(text) {
		switch token {
		case ".":
			depth++
		case "[", "{":
			depth++
			open = append(open, depth)
		case "]", "}":
			open = open[:max(len(open)-1, 1)]
		case ",", "\n":
			depth = open[len(open)-1]
		}
		if depth > maxDepth {
			return line
		}
	}
	return 0
}
