package html

import (
	"fmt"
	"slices"

	"github.com/judge/judge/internal/base/display"
	"github.com/judge/judge/internal/result"
)

// An index is all that the scoreboard needs; assets/data.js describes its fields.
// Its names are escaped already, so none can be invisible or reorder the text around it.
type index struct {
	Entries  []indexEntry     `json:"entries"`
	People   []string         `json:"people"`
	Problems []string         `json:"problems"`
	Suites   [][]string       `json:"suites"`
	Skipped  []result.Skipped `json:"skipped"`
	Warnings []string         `json:"warnings"`
	Chunk    int              `json:"chunk"`
}

type indexEntry struct {
	Link        string         `json:"link,omitempty"`
	Path        string         `json:"path"`
	Person      int            `json:"person"`
	Problem     int            `json:"problem"`
	Suite       int            `json:"suite"`
	Verdict     result.Verdict `json:"verdict"`
	JudgeFailed bool           `json:"fault,omitempty"`
	Score       float64        `json:"score"`
	Max         float64        `json:"max"`
	CPU         result.Millis  `json:"cpu"`
	Memory      int64          `json:"memory"`
}

func newIndex(b *result.Batch) index {
	x := index{
		Entries: []indexEntry{}, People: []string{}, Problems: []string{}, Suites: [][]string{},
		Skipped: []result.Skipped{}, Warnings: []string{}, Chunk: chunkSize,
	}
	people, problems, paths := map[string]int{}, map[string]int{}, map[string]int{}
	var suites [][]result.Case
	for i := range b.Submissions {
		s := &b.Submissions[i]
		e := indexEntry{
			Path:        display.Escape(s.Path),
			Person:      intern(s.Author, people, &x.People),
			Problem:     intern(s.Problem, problems, &x.Problems),
			Suite:       slices.IndexFunc(suites, func(cases []result.Case) bool { return slices.EqualFunc(cases, s.Cases, sameName) }),
			Verdict:     s.Verdict,
			JudgeFailed: s.JudgeFailed(),
			Score:       s.Score,
			Max:         s.MaxScore,
		}
		e.CPU, e.Memory = s.Peak()
		if paths[e.Path]++; paths[e.Path] > 1 {
			e.Link = fmt.Sprintf("%s//%d", e.Path, paths[e.Path]) // no path has two slashes in a row
		}
		if e.Suite < 0 {
			e.Suite = len(suites)
			suites = append(suites, s.Cases)
			x.Suites = append(x.Suites, testNames(s.Cases))
		}
		x.Entries = append(x.Entries, e)
	}
	for _, s := range b.Skipped {
		x.Skipped = append(x.Skipped, result.Skipped{Path: display.Escape(s.Path), Reason: display.Escape(s.Reason)})
	}
	if s := b.Shard; s != nil && s.Count > 1 {
		x.Warnings = append(x.Warnings, fmt.Sprintf("This is shard %d of %d, so totals and ranks leave out the other shards.", s.Index, s.Count))
	}
	return x
}

// intern returns the index of name in list, and adds it if it is new.
func intern(name string, indexes map[string]int, list *[]string) int {
	i, known := indexes[name]
	if !known {
		i = len(*list)
		indexes[name] = i
		*list = append(*list, display.Escape(name))
	}
	return i
}

func sameName(a, b result.Case) bool { return a.Name == b.Name }

func testNames(cases []result.Case) []string {
	names := make([]string, len(cases))
	for i := range cases {
		names[i] = display.Escape(cases[i].Name)
	}
	return names
}
