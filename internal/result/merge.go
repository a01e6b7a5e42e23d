package result

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/judge/judge/internal/base/display"
	"github.com/judge/judge/internal/base/fsutil"
)

// A Part is a batch with the name of its file.
type Part struct {
	Name string
	*Batch
}

// Merge joins batches into the one that a single `judge grade` would have made. Of two
// results for one submission, the later counts. It warns if a shard is missing or
// repeated, or if the parts were graded on different tests or limits.
func Merge(parts []Part) (merged *Batch, warnings []string) {
	merged = New()
	warnings = slices.Concat(shardWarnings(parts), suiteWarnings(parts))
	type position struct{ part, index int }
	seen, graded, skipped := map[key][]position{}, map[string]bool{}, map[string]Skipped{}
	for n, part := range parts {
		merged.Layout = cmp.Or(merged.Layout, part.Layout)
		repeats, first := 0, ""
		for _, s := range part.Submissions {
			known := seen[s.byPath()]
			// Within one part it is no repeat: a folder may hold a name in both Unicode forms.
			if i := slices.IndexFunc(known, func(at position) bool { return at.part != n && s.mayShareAuthor(&merged.Submissions[at.index]) }); i >= 0 {
				repeats, first = repeats+1, cmp.Or(first, s.Path)
				merged.Submissions[known[i].index], known[i].part = s, n
			} else {
				seen[s.byPath()] = append(known, position{n, len(merged.Submissions)})
				merged.Submissions = append(merged.Submissions, s)
			}
			graded[s.Path] = true
		}
		if repeats > 0 {
			warnings = append(warnings, fmt.Sprintf("%s repeats %s of an earlier file, such as %s; the later result counts",
				part.Name, display.Count(repeats, "submission"), first))
		}
		for _, s := range part.Skipped {
			skipped[s.Path] = s
		}
	}
	if len(parts) == 1 {
		return parts[0].Batch, warnings
	}
	slices.SortStableFunc(merged.Submissions, func(a, b Submission) int { return cmp.Compare(a.Path, b.Path) })
	for _, path := range slices.Sorted(maps.Keys(skipped)) {
		if !graded[path] {
			merged.Skipped = append(merged.Skipped, skipped[path])
		}
	}
	merged.Absent = stillAbsent(parts, merged.Submissions)
	return merged, warnings
}

// stillAbsent returns those who are absent from a part and have none of the submissions.
// It returns nil if no part had a roster.
func stillAbsent(parts []Part, submissions []Submission) (absent []Person) {
	known := map[Person]bool{}
	for i := range submissions {
		s := &submissions[i]
		known[s.Person()], known[Person{ID: s.ID}] = true, s.ID != ""
	}
	for _, part := range parts {
		if part.Absent != nil && absent == nil {
			absent = []Person{}
		}
		earlier := len(absent)
		for _, p := range part.Absent {
			if !known[p] && !known[Person{ID: p.ID}] {
				absent = append(absent, p)
			}
		}
		for _, p := range absent[earlier:] {
			known[p] = true
		}
	}
	return absent
}

// shardWarnings reports shards that are missing, repeated or from different batches.
func shardWarnings(parts []Part) (warnings []string) {
	var first *Part
	fileOf := map[int]string{}
	for i, part := range parts {
		s := part.Shard
		if s == nil {
			continue
		}
		first = cmp.Or(first, &parts[i])
		switch {
		case s.Count != first.Shard.Count:
			warnings = append(warnings, fmt.Sprintf("%s is one of %d shards, but %s is one of %d; submissions may be missing",
				part.Name, s.Count, first.Name, first.Shard.Count))
			continue
		case s.Digest != first.Shard.Digest:
			warnings = append(warnings, fmt.Sprintf("%s and %s are shards of different sets of submissions, so some may be missing; grade every shard at one commit",
				first.Name, part.Name))
		case fileOf[s.Index] != "":
			warnings = append(warnings, fmt.Sprintf("shard %d/%d is repeated, in %s and %s", s.Index, s.Count, fileOf[s.Index], part.Name))
		}
		fileOf[s.Index] = part.Name
	}
	if first == nil || len(fileOf) == first.Shard.Count {
		return warnings
	}
	const maxListed = 8
	var missing []string
	count := first.Shard.Count
	for i := 1; i <= count && len(missing) < maxListed; i++ {
		if fileOf[i] == "" {
			missing = append(missing, fmt.Sprintf("%d/%d", i, count))
		}
	}
	text := "shard " + missing[0] + " is"
	if len(missing) > 1 {
		text = "shards " + fsutil.AndMore(strings.Join(missing, ", "), count-len(fileOf)-len(missing)) + " are"
	}
	return append(warnings, text+" missing, so these are not all the submissions")
}

// suiteWarnings reports problems that were graded on different tests or limits. Limits
// are compared apart from the suite digest, and by language: each language has its own,
// and a flag changes them without changing the digest.
func suiteWarnings(parts []Part) (warnings []string) {
	type setting struct{ problem, language string }
	type firstSeen struct {
		value any
		where string
	}
	first := map[setting]firstSeen{}
	for _, part := range parts {
		warned := map[string]bool{}
		for i := range part.Submissions {
			s := &part.Submissions[i]
			if s.Suite == "" || len(s.Cases()) == 0 { // no test was run
				continue
			}
			where := part.Name
			if len(parts) == 1 {
				where = s.Path
			}
			compare := func(t setting, value any, how string) {
				known := cmp.Or(first[t], firstSeen{value, where})
				if first[t] = known; known.value != value && !warned[s.Problem] {
					warned[s.Problem] = true
					warnings = append(warnings, fmt.Sprintf("%s was graded %s for %s than %s, so their scores do not compare", where, how, s.Problem, known.where))
				}
			}
			compare(setting{s.Problem, ""}, s.Suite, "on other tests")
			compare(setting{s.Problem, "language " + s.Language}, s.Limits, "with other limits")
		}
	}
	return warnings
}
