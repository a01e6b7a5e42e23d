package mutate

import (
	"slices"
	"strings"

	"github.com/judge/judge/internal/author/lex"
)

// shiftComparison moves the edge of a comparison by one.
func (s *source) shiftComparison(i int) {
	to := lookup(s.at(i).Text, "<:<= <=:< >:>= >=:>")
	if len(to) == 0 || !s.binary(i) {
		return
	}
	first, last := s.operand(i, -1, compareLevel), s.operand(i, 1, compareLevel)
	switch {
	case s.keepsBest(s.span(first, i-1), s.span(i+1, last), last+1):
	case !s.inLoopHeader(i):
		s.replace(edgeComparison, i, i, to[0])
	case s.is(i, "<= >="):
		s.replace(shortLoop, i, i, to[0])
	default:
		s.replace(longLoop, i, i, to[0])
		s.replace(shortLoop, last, last, s.at(last).Text+map[string]string{"<": " - 1", ">": " + 1"}[s.at(i).Text])
	}
}

// keepsBest reports whether all that follows a comparison of a and b is to set one to the other,
// so that a tie changes nothing.
func (s *source) keepsBest(a, b string, i int) bool {
	for n := 0; n < 2 && s.is(i, ") { :"); n++ {
		i++
	}
	equals := s.operand(i, 1, assignLevel) + 1
	end := s.operand(equals, 1, assignLevel)
	to, from := s.span(i, equals-1), s.span(equals+1, end)
	after := end + 1
	if s.is(after, ";") {
		after++
	}
	alone := s.is(after, "}") || s.is(i-1, ")") && !s.is(after, ",") || s.is(i-1, ":") && (!s.at(i).First || s.column(after) < s.column(i))
	return s.is(equals, "=") && alone && (to == a && from == b || to == b && from == a)
}

func (s *source) column(i int) int {
	start := s.at(i).Start
	return start - 1 - strings.LastIndexByte(s.text[:start], '\n')
}

// shiftRange makes a loop miss its first or its last round.
func (s *source) shiftRange(i int) {
	add := func(last int, text string) { s.replace(shortLoop, last, last, s.at(last).Text+text) }
	switch {
	case s.is(i, "0 1") && s.is(i-1, "= :=") && s.is(i+1, ";") && s.inLoopHeader(i),
		s.is(i, "0 1") && (s.is(i+1, ".. ..= ..< ... until") || s.is(i-2, "range") && s.is(i+1, ",")):
		s.replace(shortLoop, i, i, lookup(s.at(i).Text, "0:1 1:2")[0])
	case s.is(i, "range") && s.lang == "python" && s.is(i+1, "(") && !s.is(i-2, "_"):
		first := s.operand(i+1, 1, assignLevel)
		switch second := s.operand(first+1, 1, assignLevel); {
		case s.is(first+1, ")"):
			add(first, " - 1")
			s.replace(shortLoop, i+1, i+1, "(1, ")
		case s.is(second+2, "-"):
			add(second, " + 1")
		case s.span(second-1, second) != "+ 1" && s.span(second-1, second) != "+1": // dropOne has that
			add(second, " - 1")
		}
	case s.is(i, "..="):
		s.replace(shortLoop, i, i, "..")
	case s.is(i, ".. ..< ... until downTo") && (s.lang == "kotlin" || s.at(i).Kind == lex.Symbol && !s.loose && s.lang != "go") && s.endsOperand(i-1) && !s.breaksBefore(i):
		if last := s.operand(i, 1, rangeLevel); last > i && s.is(i, "downTo") {
			add(last, " + 1")
		} else if last > i {
			add(last, " - 1")
		}
	}
}

// dropOne drops a + 1 or a - 1.
func (s *source) dropOne(i int) {
	if s.is(i, "+ -") && s.is(i+1, "1") && s.binary(i) && s.operand(i, 1, sumLevel) == i+1 && !s.is(i+2, "<<") {
		// In C, an array that is one short seldom shows.
		if !s.loose || !s.isSize(i-1) {
			s.remove(droppedOne, i, i+1)
		}
	}
}

const (
	extremes = "min:max Min:Max minOf:maxOf fmin:fmax min_element:max_element min_by:max_by minOrNull:maxOrNull coerceAtMost:coerceAtLeast"
	twins    = `lower_bound:upper_bound bisect_left:bisect_right floor:ceil Floor:Ceiling any:all some:every floorKey:lowerKey
		ceilingKey:higherKey ceiling:higher front:back pollFirst:pollLast indexOf:lastIndexOf`
	oneWay = "multiset:set popleft:pop shift:pop stable_sort:sort round:floor bisect:bisect_left __builtin_popcountll:__builtin_popcount"
	signs  = "+:- -:+ *:+ /:* //:* ==:!= !=:== ===:!== !==:=== <:> >:< <=:>= >=:<= &&:|| ||:&& and:or or:and +=:-= -=:+= +=:= |=:= ^:| ^=:|= |=:^="
)

// either returns the partners of a word in a list of pairs that holds both ways.
func either(word, pairs string) []string {
	found := lookup(word, pairs)
	for pair := range strings.FieldsSeq(pairs) {
		if from, to, _ := strings.Cut(pair, ":"); to == word {
			found = append(found, from)
		}
	}
	return found
}

// swap puts an operator, a function or a keyword in place of a similar one.
func (s *source) swap(i int) {
	t := s.at(i)
	all := func(kind mistake, words []string) {
		for _, word := range words {
			s.replace(kind, i, i, word)
		}
	}
	declared := s.at(i-1).Kind == lex.Word && !s.at(i).First && !s.is(i-1, "return else if and or not in puts")
	switch {
	case t.Kind == lex.Symbol || s.is(i, "and or"):
		text := s.at(i-1).Kind == lex.Literal || s.at(i+1).Kind == lex.Literal || s.is(i-1, "]") && t.Text == "*" && s.topLevel
		if s.binary(i) && (!text || !s.is(i, "+ * += <")) && !s.inLoopHeader(i) && !s.isSize(i-1) {
			all(swappedOperator, lookup(t.Text, signs))
		}
	case s.is(i, "break continue") && s.is(i+1, "; }") || s.is(i, "break continue") && s.breaksBefore(i+1):
		if s.lang != "ruby" && len(s.uses["switch"]) == 0 {
			all(droppedGuard, either(t.Text, "break:continue"))
		}
	case t.Text == "while":
		// An outer loop is the whole algorithm.
		first, last := s.condition(i)
		inner := s.at(t.Parent).Parent >= 0 || s.topLevel && s.column(i) > 0
		endsDo := s.is(i-1, "} end") && (s.is(last+2, ";") || !t.First)
		if inner && !endsDo && first < last && last < len(s.idle) && !s.idle[last] && !s.is(last, "--") {
			s.replace(singlePass, i, i, "if")
		}
	case declared || !s.is(i+1, "( <") && (s.lang != "ruby" || !s.is(i-1, ".")):
	case s.is(i, "abs fabs llabs") && !s.is(i-1, ". ::"):
		s.replace(wrongFunction, i, i, "")
	default:
		all(swappedMinMax, either(t.Text, extremes))
		all(wrongFunction, slices.Concat(either(t.Text, twins), lookup(t.Text, oneWay)))
	}
}

const sizes = "n:m N:M h:w H:W r:c R:C rows:cols row:col height:width n:k N:K n:q N:Q"

// confuseSizes writes one size of the input for another, as a bound or as an array's size.
func (s *source) confuseSizes(i int) {
	bound := s.is(i-1, "< <= > >= == .. ..= until") && !s.inAngle(i-1) || s.is(s.at(i).Parent-1, "range") || s.isSize(i)
	if !bound || s.is(i-1, ". ->") || s.is(i+1, ". [ (") {
		return
	}
	for _, other := range either(s.at(i).Text, sizes) {
		// The other must be known by now, and be a bound too.
		isBound := func(j int) bool { return s.is(j-1, "< <= .. ..= until") || s.is(j-2, "range") || s.is(j+1, "--") }
		if uses := s.uses[other]; len(uses) > 0 && uses[0] < i && slices.ContainsFunc(uses[:min(len(uses), reach)], isBound) {
			s.replace(wrongVariable, i, i, other)
			return
		}
	}
}
