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
	seen, graded, skipped := map[key]position{}, map[string]bool{}, map[string]Skipped{}
	for n, part := range parts {
		repeats, first := 0, ""
		for _, s := range part.Submissions {
			at, repeated := seen[s.byPath()]
			// Within one part it is no repeat: a folder may hold a name in both Unicode forms.
			if repeated = repeated && at.part != n; repeated {
				repeats, first = repeats+1, cmp.Or(first, s.Path)
				merged.Submissions[at.index] = s
			} else {
				at.index = len(merged.Submissions)
				merged.Submissions = append(merged.Submissions, s)
			}
			seen[s.byPath()], graded[s.Path] = position{n, at.index}, true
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
	return merged, warnings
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
