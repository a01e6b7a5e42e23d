package app

import (
	"errors"
	"os"

	"github.com/judge/judge/internal/base/fsutil"
	"github.com/judge/judge/internal/batch/roster"
	"github.com/judge/judge/internal/report"
	"github.com/judge/judge/internal/result"
)

func (a *App) readRoster(name string) (*roster.Roster, error) {
	if name == "" {
		return nil, errors.New("name a file, or leave the flag out")
	}
	file, err := os.Open(name)
	if err != nil {
		return nil, fsutil.Cause(err)
	}
	defer file.Close()
	class, err := roster.Read(file, a.Encoding)
	return class, fsutil.Cause(err)
}

// canFill says why a format that fills in the roster cannot be written.
func (r *Reports) canFill(format report.Format) error {
	switch {
	case !format.FillsRoster:
		return nil
	case r.roster == nil:
		return errors.New("it fills in the file that the system exported; give that to `judge grade` or `judge report` as --roster FILE")
	case r.partOfClass:
		return errors.New("a part of the class would give wrong totals; write JSON here, and give all the parts to `judge report` with --roster")
	}
	return r.roster.CanFill(format.Name)
}

// MatchRoster matches a batch to the roster, if there is one, and returns what the user
// must check. Only a batch of the whole class says who is absent.
func (r *Reports) MatchRoster(b *result.Batch) (warnings []string) {
	if r.roster == nil {
		return nil
	}
	absent, warnings := r.roster.Match(b)
	if b.Absent = nil; !r.partOfClass && (b.Shard == nil || b.Shard.Count == 1) {
		b.Absent = absent
	}
	return firstWarnings(warnings)
}
