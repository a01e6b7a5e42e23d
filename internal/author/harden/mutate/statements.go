package mutate

import (
	"slices"

	"github.com/judge/judge/internal/author/lex"
	"github.com/judge/judge/internal/base/lazy"
)

// dropCondition drops one side of a && or a ||.
func (s *source) dropCondition(i int) {
	if s.lang == "python" && s.is(i, "< <=") { // a chain, as 0 <= x < n
		if second := s.operand(i, 1, compareLevel) + 1; s.is(second, "< <=") {
			first := s.at(s.operand(i, -1, compareLevel))
			s.change(droppedCondition, first.Line, first.Start, s.at(i+1).Start, "")
			s.remove(droppedCondition, second, s.operand(second, 1, compareLevel))
		}
	}
	if !s.is(i, "&& || and or") || !s.endsOperand(i-1) {
		return
	}
	level := orLevel
	if s.is(i, "&& and") {
		level = andLevel
	}
	first, last := s.operand(i, -1, level), s.operand(i, 1, level)
	if first == i || last == i {
		return
	}
	if !s.idle[last] {
		s.remove(droppedCondition, i, last)
	}
	if !s.is(first-1, levels[level]) && !s.idle[i-1] { // otherwise the operator before has dropped it
		s.change(droppedCondition, s.at(first).Line, s.at(first).Start, s.at(i+1).Start, "")
	}
}

// condition returns the tokens of the condition after an if or a while.
func (s *source) condition(keyword int) (first, last int) {
	if s.parentheses {
		return keyword + 2, s.at(keyword+1).Pair - 1
	}
	return keyword + 1, s.operand(keyword, 1, assignLevel)
}

// dropGuard drops an if that deals with a special case, or makes what it guards happen always.
func (s *source) dropGuard(i int) {
	if !s.is(i, "if elif elsif unless") {
		return
	}
	first, last := s.condition(i)
	if first > last || last-first > reach || s.idle[last] || s.contains(first, last, "; :=") || s.is(last+1, "= := ; ,") {
		return
	}
	// The body is looked at as far as its brace, or for a line or two.
	body := last + 1
	if s.parentheses {
		body++
	}
	end := s.at(body).Pair
	if !s.is(body, "{") {
		for end = body; end < body+reach && !s.is(end, ";") && (end == body || !s.breaksBefore(end+1)); {
			end++
		}
	}
	const leaves = "return continue break next exit goto"
	special := s.contains(body, min(end, body+reach), leaves) || s.lang == "ruby" && !s.at(i).First && s.contains(i-3, i, leaves)
	if s.is(i, "unless") {
		special = !special
	}
	set := func(kind mistake, value, join string) {
		if s.lang == "go" { // which rejects a variable that is no longer used
			value += join + "(" + s.span(first, last) + ")"
		}
		if s.at(first-1).Kind == lex.Word && s.at(first-1).End == s.at(first).Start {
			value = " " + value
		}
		s.replace(kind, first, last, value)
	}
	if special || s.contains(first, last, "== ===") {
		set(droppedGuard, s.no, " && ")
		return
	}
	set(droppedGuard, s.yes, " || ")
	set(droppedStatement, s.no, " && ")
}

var (
	inputOrOutput = lazy.Regexp(`(?i)\A(?:f?print\w*|put(?:s|char)|p|cout|write\w*|console|log|read\w*|input|next(?:int|long|token|line)?|main|solve|ios\w*|require)\z`)
	resets        = "clear Clear memset fill Fill assign init reset sort Sort sorted reverse setrecursionlimit"
)

// dropStatement drops an assignment or a call.
func (s *source) dropStatement(i int) {
	parent := s.at(i).Parent
	follows := s.is(i-1, "; { } else") || s.breaksBefore(i) || s.closesHeader(i-1) ||
		s.lang == "python" && s.is(i-1, ":") && !s.is(i-3, "; :") && !s.at(i-2).First
	inBlock := s.is(parent, "{") && s.lang != "python" && !s.isList(parent) || parent < 0 && s.topLevel
	if !follows || !inBlock || !s.name(i) && !s.is(i, "++ -- *") || s.at(i).Macro {
		return
	}
	// In C, commas join statements.
	for n := 0; n < 8; n++ {
		last, ok := s.statementEnd(i)
		if !ok {
			return
		}
		text := s.nothing
		if s.is(last+1, ",") || n > 0 {
			text = "0"
		}
		if kind, ok := s.statementKind(i, last); ok {
			s.replace(kind, i, last, text)
		}
		if i = last + 2; !s.is(last+1, ",") {
			return
		}
	}
}

// isList reports whether a brace opens a list of values, and no block.
func (s *source) isList(brace int) bool {
	for n := 0; n < 8 && s.is(brace-1, "{"); n++ {
		brace--
	}
	return s.lang != "kotlin" && s.is(brace-1, "( , = return")
}

// statementEnd returns the last token of a statement that declares nothing and has no body.
func (s *source) statementEnd(first int) (last int, ok bool) {
	for last = first; last < first+reach; last++ {
		declares := s.at(last).Kind == lex.Word && s.at(last+1).Kind == lex.Word && last == first && !s.is(last, "del") && !s.breaksBefore(last+1)
		if declares || s.is(last, "{ : := do") || last >= len(s.tokens) || s.angle[last] || last == first+1 && s.is(last, "* &") {
			return 0, false
		}
		last = max(last, s.at(last).Pair)
		if s.is(last+1, ";") || s.loose && s.is(last+1, ",") {
			return last, last > first
		}
		if !s.semicolons && (s.breaksBefore(last+1) || s.is(last+1, "}") || s.lang == "ruby" && s.is(last+1, "if unless while")) {
			return last, last > first
		}
	}
	return 0, false
}

// statementKind tells a reset from other statements. ok is false for one that no input can do without.
func (s *source) statementKind(first, last int) (kind mistake, ok bool) {
	for i := first; i <= last; i++ {
		if s.idle[i] || inputOrOutput().MatchString(s.at(i).Text) && !s.is(i+1, "[ = ] ) , ;") && (!s.is(i, "p") || i == first) {
			return kind, false
		}
	}
	name, equals := s.at(first).Text, s.operand(first, 1, assignLevel)+1
	if equals > last && !s.contains(first, last, "( ++ -- << .") && !s.is(first, "del") {
		return kind, false
	}
	if value := s.is(first-1, "{") && s.is(last+1, "}") && !s.at(first).First; value && equals > last && s.lang == "kotlin" {
		return kind, false
	}
	// Where there are no declarations, the first assignment is one.
	if uses := s.uses[name]; s.topLevel && s.is(first+1, "= ,") && slices.Index(uses[:min(len(uses), reach)], first) == 0 {
		return kind, false
	}
	switch {
	case s.is(equals, "%=") && s.isModulus(equals+1):
		return droppedModulus, true
	case s.contains(first, last, resets), s.is(equals, "=") && last-equals <= 3 && s.is(last, "0 1 false False null nil None") && !s.name(equals+1),
		s.is(equals, "=") && last == equals+1 && s.is(last, "false False null nil None"), s.is(equals, "=") && s.is(last-1, "[ {") && s.is(last, "] }"):
		return droppedReset, true
	}
	return droppedStatement, true
}
