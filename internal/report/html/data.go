package html

import (
	"fmt"
	"math"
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
	Class    *class           `json:"class,omitempty"`
	Owner    string           `json:"owner,omitempty"`
}

type indexEntry struct {
	Link        string         `json:"link,omitempty"`
	Path        string         `json:"path"`
	Person      int            `json:"person"`
	Problem     int            `json:"problem"`
	Suite       int            `json:"suite"`
	Verdict     result.Verdict `json:"verdict"`
	JudgeFailed bool           `json:"fault,omitempty"`
	Ungraded    bool           `json:"ungraded,omitempty"`
	Late        bool           `json:"late,omitempty"`
	Score       float64        `json:"score"`
	Max         float64        `json:"max"`
	CPU         result.Millis  `json:"cpu"`
	Memory      int64          `json:"memory"`
	Wall        result.Millis  `json:"wall,omitempty"`
}

func newIndex(b *result.Batch) index {
	x := index{
		Entries: []indexEntry{}, People: []string{}, Problems: []string{}, Suites: [][]string{},
		Skipped: []result.Skipped{}, Warnings: []string{}, Chunk: chunkSize,
	}
	people, problems, paths := map[result.Person]int{}, map[string]int{}, map[string]int{}
	var suites [][]result.Case
	for i := range b.Submissions {
		s := &b.Submissions[i]
		cases := s.Cases()
		e := indexEntry{
			Path:        display.Escape(s.Path),
			Person:      intern(s.Person(), people, &x.People, nameWithID),
			Problem:     intern(s.Problem, problems, &x.Problems, display.Escape),
			Suite:       slices.IndexFunc(suites, func(known []result.Case) bool { return slices.EqualFunc(known, cases, sameName) }),
			Verdict:     s.Verdict,
			JudgeFailed: s.JudgeFailed(),
			Ungraded:    s.Ungraded(),
			Late:        s.Late,
			Score:       s.Score,
			Max:         s.MaxScore,
		}
		e.CPU, e.Memory = s.Peak()
		if slices.ContainsFunc(cases, s.Limits.Waited) {
			e.Wall = s.Limits.Wall
		}
		if paths[e.Path]++; paths[e.Path] > 1 {
			e.Link = fmt.Sprintf("%s//%d", e.Path, paths[e.Path]) // no path has two slashes in a row
		}
		if e.Suite < 0 {
			e.Suite = len(suites)
			suites = append(suites, cases)
			x.Suites = append(x.Suites, testNames(cases))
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

// intern returns the index of key in list, and adds its name if it is new.
func intern[K comparable](key K, indexes map[K]int, list *[]string, name func(K) string) int {
	i, known := indexes[key]
	if !known {
		i = len(*list)
		indexes[key] = i
		*list = append(*list, name(key))
	}
	return i
}

// nameWithID tells apart two people with one name, and lets a search find an id.
func nameWithID(p result.Person) string { return display.Escape(p.String()) }

func sameName(a, b result.Case) bool { return a.Name == b.Name }

func testNames(cases []result.Case) []string {
	names := make([]string, len(cases))
	for i := range cases {
		names[i] = display.Escape(cases[i].Name)
	}
	return names
}

// A detail is what the index leaves out of a submission; assets/data.js describes
// its fields. Tests are in columns, which compress far better than rows.
type detail struct {
	Language  string             `json:"language"`
	Standard  string             `json:"standard,omitempty"`
	Isolation string             `json:"isolation"`
	Limits    result.Limits      `json:"limits"`
	Partial   bool               `json:"partial,omitempty"`
	Cached    bool               `json:"cached,omitempty"`
	Compiler  string             `json:"compiler,omitempty"`
	Message   string             `json:"message,omitempty"`
	Note      string             `json:"note,omitempty"`
	Own       string             `json:"own,omitempty"`
	Diagnosis *result.Diagnosis  `json:"diagnosis,omitempty"`
	Groups    []result.Group     `json:"groups,omitempty"`
	Source    source             `json:"source"`
	Verdicts  []result.Verdict   `json:"verdicts"`
	CPU       []int64            `json:"cpu"`
	Memory    []int64            `json:"memory"`
	Hidden    []bool             `json:"hidden"`
	Waited    []int              `json:"waited,omitempty"`
	Extras    map[int]testExtras `json:"remarks"` // by index of the test
}

// A testExtras holds the fields that only some tests have.
type testExtras struct {
	Credit  float64  `json:"credit,omitempty"`
	Message string   `json:"message,omitempty"`
	Failure *failure `json:"failure,omitempty"`
}

type failure struct {
	Input       excerpt          `json:"input"`
	Pass        int              `json:"pass,omitempty"`
	PassInput   *excerpt         `json:"passInput,omitempty"`
	Expected    excerpt          `json:"expected"`
	Got         excerpt          `json:"got"`
	Stderr      excerpt          `json:"stderr"`
	Feedback    excerpt          `json:"feedback"`
	Interactive bool             `json:"interactive,omitempty"`
	Dialogue    *result.Dialogue `json:"dialogue,omitempty"`
}

// An excerpt is split at its mark, because JavaScript does not index strings by byte.
type excerpt struct {
	Text   string `json:"text"`
	Rest   string `json:"rest,omitempty"`
	Line   int64  `json:"line,omitempty"`
	Size   int64  `json:"size"`
	Before int64  `json:"before,omitempty"`
	After  int64  `json:"after,omitempty"`
}

func newDetail(s *result.Submission) detail {
	cases := s.Cases()
	n := len(cases)
	d := detail{
		Language: display.Escape(s.Language), Standard: display.Escape(s.Standard), Isolation: display.Escape(s.Isolation), Limits: s.Limits,
		Partial: s.Partial, Cached: s.Cached, Compiler: s.CompileOutput, Message: s.Message, Note: s.Note, Own: display.Escape(s.OwnLine()),
		Diagnosis: s.Diagnosis, Groups: s.Groups, Source: newSource(s),
		Verdicts: make([]result.Verdict, n), CPU: make([]int64, n), Memory: make([]int64, n), Hidden: make([]bool, n),
		Extras: map[int]testExtras{},
	}
	for i := range cases {
		c := &cases[i]
		d.Verdicts[i], d.Memory[i], d.Hidden[i] = c.Verdict, c.MemoryKiB, c.Hidden
		d.CPU[i] = int64(math.Round(float64(c.CPU) * 10))
		if s.Limits.Waited(*c) {
			d.Waited = append(d.Waited, i)
		}
		if r := (testExtras{c.Credit, c.Message, newFailure(c.Failure)}); r != (testExtras{}) && !c.Hidden {
			d.Extras[i] = r
		}
	}
	return d
}

func newFailure(f *result.Failure) *failure {
	if f == nil {
		return nil
	}
	shown := &failure{
		Input: newExcerpt(f.Input), Expected: newExcerpt(f.Expected), Got: newExcerpt(f.Got),
		Stderr: newExcerpt(f.Stderr), Feedback: newExcerpt(f.Feedback),
		Interactive: f.Interactive, Dialogue: f.Dialogue, Pass: f.Pass,
	}
	if f.PassInput != nil {
		shown.PassInput = new(newExcerpt(*f.PassInput))
	}
	return shown
}

func newExcerpt(e result.Excerpt) excerpt {
	x := excerpt{Text: e.Text, Size: e.Size, Before: e.Before, After: e.After}
	if e.Mark != nil {
		at := min(max(e.Mark.Index, 0), len(e.Text)) // a batch may come from an edited file
		x.Text, x.Rest, x.Line = e.Text[:at], e.Text[at:], e.Mark.Line
	}
	return x
}
