// Package lex splits a source in any built-in language into tokens, well enough to change
// its code and leave its comments and literals alone. It accepts any text.
package lex

import (
	"regexp"
	"strings"
	"unicode/utf8"
)

// A Kind is a sort of token.
type Kind int

// The kinds of token.
const (
	Symbol    Kind = iota // an operator or punctuation
	Word                  // a name or a keyword
	Number                // with its suffix, and without its sign
	Literal               // a string with any code inside it, a character, a regular expression or a lifetime
	Directive             // a line for the preprocessor; of a #define, only that word
)

// A Token is one piece of code. Comments and white space are none.
type Token struct {
	Kind       Kind
	Text       string
	Start, End int  // in bytes
	Line       int  // from 1
	First      bool // it begins a line that does not continue another with a backslash
	Macro      bool // it is part of a #define
	Pair       int  // for a bracket that has a partner, the index of that; otherwise its own
	Parent     int  // the index of the innermost bracket that is open, or -1
}

// Tokens returns the tokens of a source, or nil if lang is not the id of a built-in language.
func Tokens(lang string, text []byte) []Token {
	syntax, ok := syntaxes()[lang]
	if !ok {
		return nil
	}
	l := lexer{syntax: syntax, text: lineEnds.Replace(string(text))}
	var tokens []Token
	line, first, macro, open := 1, true, false, -1
	for at := len(l.text) - len(strings.TrimPrefix(l.text, "\ufeff")); at < len(text); {
		kind, end := l.next(at, first)
		t := Token{Kind: kind, Text: l.text[at:end], Start: at, End: end, Line: line, First: first, Pair: len(tokens), Parent: open}
		at, line = end, line+strings.Count(t.Text, "\n")
		if t.Text == "\n" {
			first, macro = true, false
		}
		if kind == blank {
			continue
		}
		macro = macro || kind == Directive && strings.HasSuffix(t.Text, "define")
		switch t.Macro = macro; {
		case t.Text == "(" || t.Text == "[" || t.Text == "{":
			open = len(tokens)
		case open >= 0 && closers[tokens[open].Text] == t.Text:
			t.Pair, tokens[open].Pair = open, len(tokens)
			open = tokens[open].Parent
			t.Parent = open
		}
		tokens, first, l.last = append(tokens, t), false, t
	}
	return tokens
}

const blank Kind = -1 // white space or a comment

// lineEnds makes a carriage return alone a line end, and moves no byte.
var lineEnds = strings.NewReplacer("\r\n", "\r\n", "\r", "\n")

var closers = map[string]string{"(": ")", "[": "]", "{": "}"}

type lexer struct {
	*syntax
	text  string
	last  Token
	depth int // of code inside literals
}

// next returns the kind and the end of what starts at a position.
func (l *lexer) next(at int, first bool) (Kind, int) {
	rest := l.text[at:]
	if rest[0] <= ' ' {
		return blank, at + 1
	}
	if n := length(l.comment, rest); n > 0 {
		return blank, at + n
	}
	if strings.HasPrefix(rest, "/*") && l.blockComments {
		return blank, l.commentEnd(at)
	}
	if n := length(l.directive, rest); first && n > 0 {
		return Directive, at + n
	}
	for _, q := range l.quotes {
		if m := q.open.FindStringSubmatchIndex(rest); m != nil && (!q.operand || l.expectsOperand(at, first)) {
			return Literal, l.literalEnd(q, at+m[1], q.closer(rest, m))
		}
	}
	if n := length(l.number, rest); n > 0 {
		return Number, at + n
	}
	if n := length(l.word, rest); n > 0 {
		return Word, at + n
	}
	_, size := utf8.DecodeRuneInString(rest)
	return Symbol, at + max(length(l.symbol, rest), size)
}

func length(re *regexp.Regexp, text string) int {
	if re == nil {
		return 0
	}
	return len(re.FindString(text))
}

// expectsOperand reports whether a sign such as / would start a literal here.
func (l *lexer) expectsOperand(at int, first bool) bool {
	switch l.last.Kind {
	case Symbol:
		return first || !strings.Contains(" ) ] } ++ -- ", " "+l.last.Text+" ")
	case Word:
		// Ruby needs no parentheses round an argument, as in split /,/.
		argument := l.last.End < at && at+1 < len(l.text) && l.text[at+1] > ' '
		return first || strings.Contains(" return case typeof when if unless and or not ", " "+l.last.Text+" ") ||
			argument && strings.Contains(" puts print split scan match sub gsub ", " "+l.last.Text+" ")
	}
	return first
}

func (l *lexer) commentEnd(at int) int {
	for depth := 0; at < len(l.text); {
		switch rest := l.text[at:]; {
		case strings.HasPrefix(rest, "/*") && (depth == 0 || l.nestedComments):
			at, depth = at+2, depth+1
		case strings.HasPrefix(rest, "*/"):
			if at, depth = at+2, depth-1; depth == 0 {
				return at
			}
		default:
			at++
		}
	}
	return at
}

// literalEnd returns the end of a literal whose contents start at a position.
func (l *lexer) literalEnd(q quote, at int, closer string) int {
	for at < len(l.text) {
		switch rest := l.text[at:]; {
		case q.escape != "" && strings.HasPrefix(rest, q.escape), q.code == "{" && strings.HasPrefix(rest, "{{"):
			at += 2
		case strings.HasPrefix(rest, closer):
			return at + len(closer)
		case q.code != "" && strings.HasPrefix(rest, q.code) && l.depth < 16:
			at = l.codeEnd(at + len(q.code))
		default:
			at++
		}
	}
	return len(l.text)
}

// codeEnd returns the end of the code in a literal, after its closing brace.
func (l *lexer) codeEnd(at int) int {
	inner := lexer{syntax: l.syntax, text: l.text, depth: l.depth + 1}
	for braces := 1; at < len(l.text) && braces > 0; {
		if l.text[at] == ':' && braces == 1 { // a format, such as :#x, is no code
			at += length(l.format, l.text[at:])
		}
		if at == len(l.text) {
			break
		}
		kind, end := inner.next(at, false)
		if kind != blank {
			inner.last = Token{Kind: kind, Text: l.text[at:end], End: end}
		}
		switch l.text[at:end] {
		case "{":
			braces++
		case "}":
			braces--
		}
		at = end
	}
	return at
}
