package html

import (
	"crypto/sha256"
	"fmt"
	"io"
	"iter"
	"strings"
	"unicode"

	"golang.org/x/text/unicode/norm"

	"github.com/judge/judge/internal/base/display"
	"github.com/judge/judge/internal/base/fsutil"
	"github.com/judge/judge/internal/result"
)

// FeedbackStart is how every feedback page starts, and no other file.
const FeedbackStart = doctype + "<!-- A feedback page. judge may replace this file. -->\n"

// Feedback yields a file name and a function that writes the page, for each person who
// has a submission or is absent. A page is made from that person's submissions alone.
// Only one of the functions may run at a time.
func Feedback(b *result.Batch) iter.Seq2[string, func(io.Writer) error] {
	return func(yield func(string, func(io.Writer) error) bool) {
		var people []result.Person
		work := map[result.Person][]*result.Submission{}
		for i := range b.Submissions {
			s := &b.Submissions[i]
			if work[s.Person()] == nil {
				people = append(people, s.Person())
			}
			work[s.Person()] = append(work[s.Person()], s)
		}
		pages := newPageWriter(FeedbackStart)
		for _, p := range append(people, b.Absent...) {
			write := func(w io.Writer) error {
				own := result.New()
				for _, s := range work[p] {
					own.Submissions = append(own.Submissions, *s)
					// A cached result may tell that a classmate has the same source.
					own.Submissions[len(own.Submissions)-1].Cached = false
				}
				x := newIndex(own)
				x.Owner = nameWithID(p)
				if b.Shard != nil && b.Shard.Count > 1 {
					x.Warnings = append(x.Warnings, "The work was graded in parts, and this page may hold only some of yours.")
				}
				return pages.write(w, x, own.Submissions)
			}
			if !yield(fileName(p), write) {
				return
			}
		}
	}
}

// fileName names a person's page, whoever else is in the class: NAME.html or NAME_ID.html.
// Where that would lose a character, or rely on letter case, which some file systems
// ignore, a digest of the name and the id follows it.
func fileName(p result.Person) string {
	name, exactName := fileNamePart(p.Name)
	id, exactID := fileNamePart(p.ID)
	if name == "" {
		name, exactName = "unnamed", false
	}
	if id != "" {
		name += "_" + id
	}
	if !exactName || !exactID || fsutil.IsDeviceName(name) {
		sum := sha256.Sum256(fmt.Appendf(nil, "%d:%s%s", len(p.Name), p.Name, p.ID))
		name += fmt.Sprintf("~%x", sum[:5])
	}
	return name + ".html"
}

// fileNamePart joins the words of text with hyphens. exact says that this changed nothing,
// and that no file system takes another exact part for the same.
func fileNamePart(text string) (part string, exact bool) {
	const maxBytes = 36 // two parts fit in 255 bytes, even where Hangul is stored decomposed
	words := strings.FieldsFunc(display.Escape(norm.NFC.String(text)), func(r rune) bool {
		return !unicode.In(r, unicode.Letter, unicode.Digit, unicode.Mark)
	})
	part = strings.Join(words, "-")
	part = string(display.Head([]byte(part), maxBytes))
	return part, part == text && !strings.ContainsFunc(part, func(r rune) bool {
		return r > unicode.MaxASCII && !unicode.Is(unicode.Lo, r) || unicode.IsUpper(r)
	})
}
