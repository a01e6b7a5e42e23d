package mutate

import (
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/judge/judge/internal/author/lex"
	"github.com/judge/judge/internal/base/lazy"
)

var (
	numberSuffix = lazy.Regexp(`(?:[uUlLn]+|[iu](?:32|64|128|size))\z`)
	modulusName  = lazy.Regexp(`(?i)mod|\Amd\z`)
	infinityName = lazy.Regexp(`(?i)\A_?(?:[il]{0,2}_?inf(?:inity|ty|_?[l\d]*)|oo)\z`)
	limitName    = lazy.Regexp(`\A(?:(?:INT|L?LONG|INT64|INT32)_(?:MAX|MIN)|(?:Long|Integer|Int)\.M(?:AX|IN)_VALUE|(?:long|int)\.M(?:ax|in)Value|` +
		`[iu](?:32|64|size)::M(?:AX|IN)|math\.(?:M(?:ax|in)Int(?:32|64)?|inf)|sys\.maxsize|float\(['"]inf['"]\)|Infinity|Float::INFINITY|` +
		`(?:std::)?numeric_limits<[\w ]+>::(?:max|min)\(\))`)
)

func (s *source) number(i int) float64 {
	if s.at(i).Kind != lex.Number {
		return 0
	}
	digits := strings.ReplaceAll(numberSuffix().ReplaceAllString(s.at(i).Text, ""), "'", "")
	if n, err := strconv.ParseUint(digits, 0, 64); err == nil {
		return float64(n)
	}
	value, _ := strconv.ParseFloat(digits, 64) // 0 if it is none
	return value
}

// constant returns the last token and the value of a number such as 100, 1 << 20 or 10**9 + 7.
func (s *source) constant(i int) (last int, value float64) {
	last, value = i, s.number(i)
	switch power := s.number(i + 2); {
	case value == 0 || s.is(i-1, "** shl") || s.is(i-1, "<<") && s.number(i-2) > 0:
		return i, 0
	case power > 0 && s.is(i+1, "<< shl"):
		last, value = i+2, value*math.Pow(2, power)
	case power > 0 && s.is(i+1, "**"):
		last, value = i+2, math.Pow(value, power)
	}
	if s.is(last+1, "+") && s.number(last+2) > 0 && !s.is(last+3, "* / <<") {
		return last + 2, value + s.number(last+2)
	}
	return last, value
}

// definedName returns the name that is given the value which starts at a token, or "".
func (s *source) definedName(i int) string {
	switch {
	case s.at(i).Macro && s.at(i-2).Kind == lex.Directive:
		return s.at(i - 1).Text
	case s.is(i-1, "= :=") && s.is(i-3, ":"):
		return s.at(i - 4).Text
	case s.is(i-1, "= :="):
		return s.at(i - 2).Text
	}
	return ""
}

// isSize reports whether a token seems to be part of an array's size.
func (s *source) isSize(i int) bool {
	parent := s.at(i).Parent
	if s.is(i-1, "*") && s.is(i-2, "]") || s.is(parent, "(") && s.is(parent-1, "*") && s.is(parent-2, "]") {
		return true
	}
	if s.is(parent, "(") {
		return s.is(parent-1, "make IntArray LongArray BooleanArray Array Int32Array Float64Array resize malloc calloc") || s.inAngle(parent-2) && s.is(i-1, "(")
	}
	if !s.is(parent, "[") || s.topLevel {
		return s.inAngle(i)
	}
	if s.lang == "rust" {
		return s.contains(max(parent, i-8), i, ";")
	}
	for n := 0; n < 8 && s.is(parent-1, "]"); n++ {
		parent = s.at(parent - 1).Pair
	}
	declared := s.at(parent-2).Kind == lex.Word && !s.is(parent-2, "return else") || s.inAngle(parent-2)
	return declared || s.is(parent-2, ",") && s.at(parent).Parent < 0 || s.lang == "go" && s.is(parent-1, "= :=")
}

// shrinkConstant makes an infinity or an array too small.
func (s *source) shrinkConstant(i int) {
	if s.is(i-1, ". ::") {
		return
	}
	last, value := s.constant(i)
	if t := s.at(i); t.Kind == lex.Word {
		limit := limitName().FindString(s.text[t.Start:])
		for last+1 < len(s.tokens) && s.at(last).End < t.Start+len(limit) {
			last++
		}
		negated := s.is(i-1, "-") && !s.endsOperand(i-2)
		if strings.Contains(strings.ToLower(limit), "::min") || strings.Contains(limit, "MIN") || strings.Contains(limit, "Min") ||
			negated && infinityName().MatchString(t.Text) {
			s.replace(smallInfinity, i, last, "0")
		} else if limit != "" {
			s.shrinkInfinity(i, last, 1e18)
		}
		return
	}
	name := s.definedName(i)
	sized := s.isSize(i) || slices.ContainsFunc(s.uses[name][:min(len(s.uses[name]), reach)], s.isSize)
	switch {
	case value == 0 || s.is(i-1, "% %= ^") || value >= 1e8 && s.is(i-1, "* +=") || s.isModulus(i) || modulusName().MatchString(name) || s.is(i-1, ", {") && s.is(last+1, ", }") && s.is(s.at(i).Parent, "{ ["):
	case value >= 1e8 || value >= 100 && infinityName().MatchString(name):
		s.shrinkInfinity(i, last, value)
	case sized && value >= 1000, value >= 1e4 && !s.is(i-1, "* /"):
		s.replace(smallArray, i, last, strconv.Itoa(int(value/10))+numberSuffix().FindString(s.at(i).Text))
	case sized && value >= 16:
		s.replace(smallArray, i, last, strconv.Itoa(int(value/2)))
	case s.isSize(i) && (value == 2 || value == 4) && (s.is(i-1, "*") && !s.is(i-2, "]") || s.is(i+1, "*")):
		s.replace(smallArray, i, last, strconv.Itoa(int(value/2)))
	}
}

func (s *source) shrinkInfinity(first, last int, value float64) {
	suffix := numberSuffix().FindString(s.at(first).Text)
	if s.at(first).Kind != lex.Number {
		suffix = ""
	}
	if s.lang == "kotlin" && s.is(first, "Long") {
		suffix = "L"
	}
	if s.is(first-1, "-") && !s.endsOperand(first-2) {
		s.replace(smallInfinity, first-1, last, "0"+suffix)
	}
	if value > 4e9 {
		s.replace(smallInfinity, first, last, "1000000000"+suffix)
	}
	s.replace(smallInfinity, first, last, strconv.Itoa(int(min(value/10, 1e6)))+suffix)
}

// isModulus reports whether a token starts a modulus that keeps an answer small.
func (s *source) isModulus(i int) bool {
	_, value := s.constant(i)
	if t := s.at(i); t.Kind == lex.Word {
		return modulusName().MatchString(t.Text) || s.is(i, "M P")
	}
	return value == 1e9+7 || value == 1e9+9 || value == 998244353 || value >= 1000 && s.is(i-1, "% %=")
}

// dropModulus drops a % or the + MOD that keeps a difference from being negative.
func (s *source) dropModulus(i int) {
	if s.is(i, "%") && s.binary(i) && s.at(i-1).Kind != lex.Literal || s.is(i, "+") && s.isModulus(i+1) && s.is(i+2, ")") {
		kind := swappedOperator // for a remainder, which nearly every input needs
		if s.isModulus(i+1) || s.is(i+1, "(") && s.isModulus(i+2) {
			kind = droppedModulus
		}
		if last := s.operand(i, 1, productLevel); last > i {
			s.remove(kind, i, last)
		}
	}
}
