package guess

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"
)

const (
	maxWords      = 8  // more different words than this are data, not keywords
	maxRuns       = 16 // a text of more runs has no fixed shape
	manyLetters   = 7  // so many different letters of one case stand for all of them
	maxPartDigits = 4  // a longer run of digits inside a text is a code, not a number
	shortText     = 8  // nearly every problem allows a text up to this long
)

// patternOf returns a pattern that matches all the texts, and little that is unlike them.
func patternOf(texts []string) string {
	if hasFewWords(texts) {
		return anyOf(texts)
	}
	if pattern := patternByRuns(texts); pattern != "" {
		return pattern
	}
	if !slices.ContainsFunc(texts, func(text string) bool { return strings.Contains(text, " ") }) {
		lo, hi := lengthRange(texts)
		if len(texts) == 1 {
			lo, hi = min(lo, 2), max(hi, shortText)
		}
		return alphabet(texts) + times(lo, hi)
	}
	var words []string
	least, most := len(texts[0]), 0
	for _, text := range texts {
		split := strings.Split(text, " ")
		words, least, most = append(words, split...), min(least, len(split)-1), max(most, len(split)-1)
	}
	word := patternOf(words)
	return word + "( " + word + ")" + times(least, most)
}

// hasFewWords reports whether the texts only repeat a few keywords.
func hasFewWords(texts []string) bool {
	words := differentWords(texts)
	return words != nil && len(texts) >= 2*len(words) && !slices.Contains(words, "") &&
		slices.ContainsFunc(words, func(word string) bool { return len(word) > 1 && kindOf(rune(word[0])) > '0' })
}

// differentWords returns them in order, or nil if there are more than maxWords.
func differentWords(texts []string) (words []string) {
	for _, text := range texts {
		if !slices.Contains(words, text) {
			if words = append(words, text); len(words) > maxWords {
				return nil
			}
		}
	}
	slices.Sort(words)
	return words
}

func anyOf(texts []string) string {
	words := differentWords(texts)
	for i, word := range words {
		words[i] = escape(word, `\/.[]{}()|*+?^$`)
	}
	if len(words) == 1 {
		return words[0]
	}
	return "(" + strings.Join(words, "|") + ")"
}

// kindOf returns 0, A or a for a digit or a letter, and a space for all else.
func kindOf(r rune) rune {
	switch {
	case '0' <= r && r <= '9':
		return '0'
	case 'A' <= r && r <= 'Z':
		return 'A'
	case 'a' <= r && r <= 'z':
		return 'a'
	}
	return ' '
}

// patternByRuns describes texts such as 12:30 or Alice, which all have the same
// runs of digits, letters and other characters. It returns "" for any others.
func patternByRuns(texts []string) string {
	var runs [][]string
	for t, text := range texts {
		i := 0
		for ; text != ""; i++ {
			kind := kindOf(rune(text[0]))
			end := strings.IndexFunc(text, func(r rune) bool { return kindOf(r) != kind })
			if end < 0 {
				end = len(text)
			}
			if t == 0 && i < maxRuns {
				runs = append(runs, nil)
			} else if i >= len(runs) || kindOf(rune(runs[i][0][0])) != kind {
				return ""
			}
			runs[i], text = append(runs[i], text[:end]), text[end:]
		}
		if i != len(runs) {
			return ""
		}
	}
	if len(runs) == 0 || len(runs) == 1 && kindOf(rune(runs[0][0][0])) != '0' {
		return ""
	}
	var b strings.Builder
	for _, run := range runs {
		if kindOf(rune(run[0][0])) == '0' {
			b.WriteString(digits(run, len(runs) > 1))
		} else if len(differentWords(run)) == 1 && (len(run) > 1 || kindOf(rune(run[0][0])) == ' ') {
			b.WriteString(anyOf(run))
		} else {
			b.WriteString(alphabet(run) + times(lengthRange(run)))
		}
	}
	return b.String()
}

// digits describes runs of digits. Those that are a part of a text, as of a date, probably have a bound.
func digits(runs []string, part bool) string {
	lo, hi := lengthRange(runs)
	switch {
	case part && hi <= maxPartDigits:
		return numbersLike(runs)
	case (part || lo < hi) && !slices.ContainsFunc(runs, func(run string) bool { return run[0] == '0' }):
		first := make([]string, len(runs))
		for i, run := range runs {
			first[i] = run[:1]
		}
		return alphabet(first) + alphabet(runs) + times(lo-1, hi-1)
	}
	return alphabet(runs) + times(lo, hi)
}

// numbersLike matches the numbers from the least of the runs to the most, padded with zeros to the shortest.
func numbersLike(runs []string) string {
	shortest, longest := lengthRange(runs)
	values := make([]int, len(runs))
	for i, run := range runs {
		if values[i], _ = strconv.Atoi(run); run[0] == '0' && len(run) > shortest {
			return alphabet(runs) + times(shortest, longest)
		}
	}
	lo, hi := slices.Min(values), slices.Max(values)
	if len(runs) < 3 && hi < 100 { // too few to show a range
		hi = max(hi, smallValue)
		if lo = min(lo, 10); shortest == 1 {
			lo = min(lo, 1)
		}
	}
	var choices []string
	for lo <= hi {
		// The next choice is some fixed digits, a range of one digit, and as many free digits as fit.
		unit, free := 1, 0
		for lo%(10*unit) == 0 && lo+10*unit-1 <= hi && (lo > 0 || free+1 < shortest) {
			unit, free = 10*unit, free+1
		}
		head := fmt.Sprintf("%0*d", shortest-min(free, shortest), lo/unit)
		steps := min((hi-lo+1)/unit, 10-lo/unit%10)
		if last := len(head) - 1; steps > 1 {
			head = fmt.Sprintf("%s[%c-%c]", head[:last], head[last], head[last]+byte(steps-1))
		}
		choices, lo = append(choices, head+strings.Repeat(`\d`, free)), lo+steps*unit
	}
	if len(choices) == 1 {
		return choices[0]
	}
	return "(" + strings.Join(choices, "|") + ")"
}

func lengthRange(texts []string) (lo, hi int) {
	lo = len(texts[0])
	for _, text := range texts {
		n := utf8.RuneCountInString(text)
		lo, hi = min(lo, n), max(hi, n)
	}
	return lo, hi
}

func times(lo, hi int) string {
	switch {
	case lo != hi:
		return fmt.Sprintf("{%d,%d}", lo, hi)
	case lo != 1:
		return fmt.Sprintf("{%d}", lo)
	}
	return ""
}

// alphabet returns the class of the characters in the texts.
func alphabet(texts []string) string {
	var ascii [utf8.RuneSelf]bool
	set, total := map[rune]bool{}, 0
	for _, text := range texts {
		for _, r := range text {
			if total++; r >= utf8.RuneSelf {
				set[r] = true
			} else if !ascii[r] {
				ascii[r], set[r] = true, true
			}
		}
	}
	for _, first := range "Aa" {
		seen := slices.DeleteFunc(slices.Sorted(maps.Keys(set)), func(r rune) bool { return kindOf(r) != first })
		// Letters that start the alphabet and leave no gap are probably all that are allowed.
		if len(seen) >= manyLetters && int(seen[len(seen)-1]-first) >= len(seen) && total < 2*manyValues*len(seen) {
			for r := first; r < first+26; r++ {
				set[r] = true
			}
		}
	}
	chars := slices.Sorted(maps.Keys(set))
	if len(chars) == 0 {
		return "[a-z]"
	}
	var b strings.Builder
	for i := 0; i < len(chars); i++ {
		end := i
		for end+1 < len(chars) && chars[end+1] == chars[end]+1 && kindOf(chars[i]) != ' ' && kindOf(chars[end+1]) != ' ' {
			end++
		}
		if b.WriteString(escape(string(chars[i]), `\/[]^-`)); end-i > 1 {
			b.WriteString("-" + string(chars[end]))
			i = end
		}
	}
	return "[" + b.String() + "]"
}

func escape(text, special string) string {
	var b strings.Builder
	for _, r := range text {
		if strings.ContainsRune(special, r) {
			b.WriteByte('\\')
		}
		b.WriteRune(r)
	}
	return b.String()
}
