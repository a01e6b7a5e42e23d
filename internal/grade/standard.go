package grade

import (
	"context"

	"github.com/judge/judge/internal/program/memo"
)

// standard returns Result.Standard. It is kept beside the results, since a program whose
// results are all cached is not built.
func (g *grading) standard(ctx context.Context, cached bool) (name string) {
	key := memo.Key("standard")
	if cached {
		g.results.table.Get(key, &name)
		return name
	}
	if name = g.prog.Standard(ctx); name != "" && g.results != nil {
		g.results.table.Put(key, name)
	}
	return name
}
