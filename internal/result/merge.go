package result

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/judge/judge/internal/base/display"
)

// A Part is a book with the name of its file.
type Part struct {
	Name string
	*Batch
}

// Merge joins books into the one that a single `grade` would have made. Of two
// results for one submission the later counts. The caveats say why the whole may
// not be what it seems: a shard is missing or repeated, or tests differ.
func Merge(parts []Part) (merged *Batch, caveats []string) {
	merged = New()
	caveats = slices.Concat(shardCaveats(parts), suiteCaveats(parts))
	type found struct{ part, index int }
	seen, graded, skipped := map[key]found{}, map[string]bool{}, map[string]Skipped{}
	for n, part := range parts {
		repeats, first := 0, ""
		for _, s := range part.Submissions {
			at, repeated := seen[s.byPath()]
			// One folder may hold a name in both Unicode forms.
			if repeated = repeated && at.part != n; repeated {
				repeats, first = repeats+1, cmp.Or(first, s.Path)
				merged.Submissions[at.index] = s
			} else {
				at.index = len(merged.Submissions)
				merged.Submissions = append(merged.Submissions, s)
			}
			seen[s.byPath()], graded[s.Path] = found{n, at.index}, true
		}
		if repeats > 0 {
			caveats = append(caveats, fmt.Sprintf("%s repeats %s of an earlier file, such as %s; the later result counts",
				part.Name, display.Count(repeats, "submission"), first))
		}
		for _, s := range part.Skipped {
			skipped[s.Path] = s
		}
	}
	if len(parts) == 1 {
		return parts[0].Batch, caveats
	}
	slices.SortStableFunc(merged.Submissions, func(a, b Submission) int { return cmp.Compare(a.Path, b.Path) })
	for _, path := range slices.Sorted(maps.Keys(skipped)) {
		if !graded[path] {
			merged.Skipped = append(merged.Skipped, skipped[path])
		}
	}
	return merged, caveats
}

func shardCaveats(parts []Part) (caveats []string) {
	var first *Part
	holder := map[int]string{}
	for i, part := range parts {
		s := part.Shard
		if s == nil {
			continue
		}
		first = cmp.Or(first, &parts[i])
		switch {
		case s.Count != first.Shard.Count:
			caveats = append(caveats, fmt.Sprintf("%s is one of %d shards, but %s is one of %d; submissions may be missing",
				part.Name, s.Count, first.Name, first.Shard.Count))
			continue
		case s.Class != first.Shard.Class:
			caveats = append(caveats, fmt.Sprintf("%s and %s are shards of different sets of submissions, so some may be missing; grade every shard at one commit",
				first.Name, part.Name))
		case holder[s.Index] != "":
			caveats = append(caveats, fmt.Sprintf("shard %d/%d is repeated, in %s and %s", s.Index, s.Count, holder[s.Index], part.Name))
		}
		holder[s.Index] = part.Name
	}
	if first == nil || len(holder) == first.Shard.Count {
		return caveats
	}
	const named = 8
	var missing []string
	count := first.Shard.Count
	for i := 1; i <= count && len(missing) < named; i++ {
		if holder[i] == "" {
			missing = append(missing, fmt.Sprintf("%d/%d", i, count))
		}
	}
	text := "shard " + missing[0] + " is"
	if len(missing) > 1 {
		if text = "shards " + strings.Join(missing, ", "); count-len(holder) > named {
			text += fmt.Sprintf(" and %d more", count-len(holder)-named)
		}
		text += " are"
	}
	return append(caveats, text+" missing, so this is not the whole class")
}

// suiteCaveats compares what each problem was graded with. Limits may differ by
// language, and a flag changes them without changing the suite.
func suiteCaveats(parts []Part) (caveats []string) {
	type term struct{ problem, language string }
	type origin struct {
		value any
		where string
	}
	first := map[term]origin{}
	for _, part := range parts {
		told := map[string]bool{}
		for i := range part.Submissions {
			s := &part.Submissions[i]
			if s.Suite == "" || len(s.Cases) == 0 { // it never came to the tests
				continue
			}
			where := part.Name
			if len(parts) == 1 {
				where = s.Path
			}
			compare := func(t term, value any, how string) {
				known := cmp.Or(first[t], origin{value, where})
				if first[t] = known; known.value != value && !told[s.Problem] {
					told[s.Problem] = true
					caveats = append(caveats, fmt.Sprintf("%s was graded %s for %s than %s, so their scores do not compare", where, how, s.Problem, known.where))
				}
			}
			compare(term{s.Problem, ""}, s.Suite, "on other tests")
			compare(term{s.Problem, "language " + s.Language}, s.Limits, "with other limits")
		}
	}
	return caveats
}
