package report

import (
	"slices"

	"github.com/judge/judge/internal/result"
)

func feedbackWarnings(b *result.Batch) (warnings []string) {
	if slices.ContainsFunc(b.Submissions, func(s result.Submission) bool { return s.Sources == nil && s.Language != "" }) {
		warnings = append(warnings, "the feedback pages show no sources; `judge grade --report feedback=DIR` writes pages that do")
	}
	if b.Shard != nil && b.Shard.Count > 1 {
		warnings = append(warnings, "the feedback pages hold only this shard's submissions; `judge report` on all shards writes complete ones")
	}
	return warnings
}
