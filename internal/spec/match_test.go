package spec

import (
	"fmt"
	"math/rand/v2"
	"regexp"
	"strings"
	"testing"
)

func randomPattern(r *rand.Rand, depth int) string {
	pick := func(from ...string) string { return from[r.IntN(len(from))] }
	if depth == 0 {
		return pick("a", "b", "é", " ", ".", "[ab]", "[^a]", `\w`, `\S`, "")
	}
	a, b := randomPattern(r, depth-1), randomPattern(r, r.IntN(depth))
	return pick(a+b, b+a, "("+a+"|"+b+")", "("+a+")"+pick("*", "+", "?", "{2}", "{0}", "{2,}", "{1,3}"))
}

func TestPatternsAgreeWithRegexp(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for range 3000 {
		pattern := randomPattern(r, 1+r.IntN(5))
		s, peer := mustParse(t, "s=/"+pattern+"/"), regexp.MustCompile("^("+pattern+")$")
		for range 30 {
			text := make([]rune, r.IntN(7))
			for i := range text {
				text[i] = []rune("aabé ")[r.IntN(5)]
			}
			if err := s.Validate(t.Context(), strings.NewReader(string(text)+"\n")); (err == nil) != peer.MatchString(string(text)) {
				t.Fatalf("/%s/ on %q: %v", pattern, string(text), err)
			}
		}
	}
}

func TestCountsOfAmbiguousGroupsAgreeWithRegexp(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	for range 300 {
		least := 15 + r.IntN(25)
		group := []string{"a|aa", "a|aaa", "aa|aaa", "a|aa|a{5}", "a|a{4}|b", "a|ab|ba|b", "[ab]{1,3}", "a+b?"}[r.IntN(8)]
		pattern := fmt.Sprintf("(a{0,%d})(%s){%d,%d}", r.IntN(2)*12, group, least, least+r.IntN(2))
		s, peer := mustParse(t, "s=/"+pattern+"/"), regexp.MustCompile("^"+pattern+"$")
		for text := ""; len(text) < 130; text += string("ab"[r.IntN(40)/39]) {
			if err := s.Validate(t.Context(), strings.NewReader(text+"\n")); (err == nil) != peer.MatchString(text) {
				t.Fatalf("/%s/ on %q: %v", pattern, text, err)
			}
		}
	}
}

// The limit on steps makes each of these fail, if it takes more than linear time.
func TestLongTexts(t *testing.T) {
	text := strings.Repeat("ab", 5e5)
	for _, pattern := range []string{
		"[ab]{n}", "(a|b){n}", "(ab){n/2}", "(ab|a|b){1,n}", "[ab]{1,n}[ab]{n/2}", "([ab]+)+b", "(a?b?){n}b", ".*a.*b.*a.*b",
		"((a*){1e18}b){1,1e18}", "([ab]{1,1000}){1,n}b", "(a|ab|b){n*3/4}", "([ab]{1,3}){n/2}", "([ab]|[ab]{3}){n/2}",
	} {
		s := mustParse(t, "n=1..1e6;s=/"+pattern+"/")
		for end, want := range map[string]string{"\n": "", "c\n": "line 2: s "} {
			got := ""
			if err := s.Validate(t.Context(), strings.NewReader("1000000\n"+text+end)); err != nil {
				got = err.Error()
			}
			if !strings.HasPrefix(got, want) || want == "" && got != "" {
				t.Errorf("/%s/ with the end %q: %s", pattern, end, got)
			}
		}
	}
}
