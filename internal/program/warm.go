package program

import (
	"context"

	"github.com/judge/judge/internal/program/warm"
	"github.com/judge/judge/runner"
)

// A warmer is an optional hook, for a language that has a server: see package warm.
type warmer interface {
	// server is warm.Program.Server for the build of s in dir. It must refuse a run
	// command that it does not know, since users can change those.
	server(ctx context.Context, s *sourceProgram, dir string, cmd runner.Command) (runner.Command, error)
}

// start runs a complete command, of which so many words start the program. The run is warm
// if the context allows that.
func (p *Program) start(ctx context.Context, config *runConfig, cmd runner.Command, words int) (runner.Result, error) {
	pool := warm.From(ctx)
	if s, ok := p.backend.(*sourceProgram); ok && pool != nil && p.tracing == nil && s.ordinary == nil {
		if h, ok := s.lang.hooks.(warmer); ok {
			server := func(ctx context.Context, cmd runner.Command) (runner.Command, error) {
				return h.server(ctx, s, config.dir, cmd)
			}
			return pool.Run(ctx, warm.Program{Name: p.name, Runner: p.runner, Words: words, Server: server}, cmd)
		}
	}
	return p.runner.Run(ctx, cmd)
}
