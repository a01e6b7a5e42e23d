package receive

import (
	"cmp"
	"net/url"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"
)

const (
	maxID = 40
	minID = 4 // a shorter title, like "A+B", says too little
)

// id returns a name for the problem's folder: from its title, or else from its URL.
func (m *message) id() string {
	id := slug(m.Name)
	u, err := url.Parse(m.URL)
	if len(id) >= minID && m.Name != m.URL || err != nil || u.Hostname() == "" {
		return cmp.Or(id, "problem")
	}
	site, _, _ := strings.Cut(strings.TrimPrefix(u.Hostname(), "www."), ".")
	words := []string{site}
	for word := range strings.SplitSeq(u.Path, "/") {
		if !strings.HasPrefix(word, "problem") && !strings.HasPrefix(word, "contest") && word != "tasks" {
			words = append(words, word)
		}
	}
	return cmp.Or(slug(strings.Join(words, " ")), "problem")
}

// The Latin letters for the initial consonant, the vowel and the final consonant of a
// Hangul syllable, and for Cyrillic letters, in Unicode's order.
const (
	hangulInitials = "g,kk,n,d,tt,r,m,b,pp,s,ss,,j,jj,ch,k,t,p,h"
	hangulVowels   = "a,ae,ya,yae,eo,e,yeo,ye,o,wa,wae,oe,yo,u,wo,we,wi,yu,eu,ui,i"
	hangulFinals   = "k,k,k,n,n,n,t,l,k,m,l,l,l,p,l,m,p,p,t,t,ng,t,t,k,t,p,t"
	cyrillic       = "a,b,v,g,d,e,zh,z,i,y,k,l,m,n,o,p,r,s,t,u,f,kh,ts,ch,sh,shch,,y,,e,yu,ya"
)

// slug keeps the words of text, in lower-case Latin letters joined by dashes.
func slug(text string) string {
	var latin strings.Builder
	spell := func(table string, i rune) { latin.WriteString(strings.Split(table, ",")[i]) }
	for _, r := range strings.ToLower(norm.NFKD.String(text)) { // this splits accents and syllables
		switch {
		case 'a' <= r && r <= 'z', '0' <= r && r <= '9':
			latin.WriteRune(r)
		case 0x1100 <= r && r <= 0x1112:
			spell(hangulInitials, r-0x1100)
		case 0x1161 <= r && r <= 0x1175:
			spell(hangulVowels, r-0x1161)
		case 0x11a8 <= r && r <= 0x11c2:
			spell(hangulFinals, r-0x11a8)
		case 'а' <= r && r <= 'я':
			spell(cyrillic, r-'а')
		case r != '\'' && r != '’' && !unicode.IsMark(r):
			latin.WriteByte(' ')
		}
	}
	id := strings.Join(strings.Fields(latin.String()), "-")
	if len(id) <= maxID {
		return id
	}
	if end := strings.LastIndexByte(id[:maxID+1], '-'); end > maxID/2 {
		return id[:end]
	}
	return id[:maxID]
}
