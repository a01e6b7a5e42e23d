package warm

import (
	"cmp"
	"context"
	"errors"
	"io"
	"os"
	"strings"
	"time"

	"github.com/judge/judge/internal/base/units"
	"github.com/judge/judge/runner"
)

const (
	// Beyond these sizes, starting a program is a small part of running it.
	maxInput  = units.MiB
	maxOutput = 4 * units.MiB

	// maxArguments lets a request be written at once.
	maxArguments = 4000

	// A warm run is given up after half its time limit, but within these. Shrinking sets
	// limits so short that a busy machine would cause restarts.
	minWait, maxWait = 150 * time.Millisecond, 5 * time.Second

	// cancelGrace is how long a cancelled run may go on, unseen, to save its server.
	cancelGrace = 100 * time.Millisecond
)

// A Program is one that has a server.
type Program struct {
	Name   string
	Runner *runner.Runner

	// Words is how many of a command's Args start the program. The rest are its arguments.
	Words int

	// Server turns the command that starts the program into one that starts its server.
	// It is given Args, Env, Readable and Limits, and is called in the background. An
	// error makes the program go cold, and is the reason in the note.
	Server func(context.Context, runner.Command) (runner.Command, error)
}

// An outcome is all that a run did.
type outcome struct {
	runner.Result
	stdout, stderr []byte
	files          map[string]string // the working folder
}

// Run is prog.Runner.Run, but warm where it can be.
func (p *Pool) Run(ctx context.Context, prog Program, cmd runner.Command) (runner.Result, error) {
	args := cmd.Args[prog.Words:]
	input, ok := sectionOf(cmd.Stdin)
	if !ok || ctx.Err() != nil || !servable(cmd, args) {
		return prog.Runner.Run(ctx, cmd)
	}
	limits := cmd.Limits
	limits.Scratch = serverScratch // a command's own depends on its input
	s := p.take(prog, runner.Command{Args: cmd.Args[:prog.Words:prog.Words], Env: cmd.Env, Readable: cmd.Readable, Limits: limits})
	if s == nil {
		return prog.Runner.Run(ctx, cmd)
	}
	warm := p.serve(ctx, s, cmd, args, input)
	if warm == nil {
		return prog.Runner.Run(ctx, cmd)
	}

	if !p.believe(ctx, s.record) {
		p.release(s, warm.Memory)
		return p.check(ctx, s.record, prog, cmd, warm)
	}
	defer p.release(s, warm.Memory)
	return warm.Result, deliver(warm, cmd, s.folder)
}

// believe counts a warm run, and reports whether it stands in for a fresh one. If so, it
// tells the callers of Track. If not, the run must be checked.
func (p *Pool) believe(ctx context.Context, r *record) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	if r.runs++; r.checkDue() || r.cold {
		return false
	}
	p.served++
	for t, _ := ctx.Value(trackerKey{}).(*tracker); t != nil; t = t.outer {
		t.used.Store(true)
	}
	return true
}

// sectionOf returns a small input, which can be read without using it up.
func sectionOf(stdin io.Reader) (*io.SectionReader, bool) {
	var size int64
	switch r := stdin.(type) {
	case nil:
		return io.NewSectionReader(strings.NewReader(""), 0, 0), true
	case *os.File:
		info, err := r.Stat()
		if err != nil || !info.Mode().IsRegular() {
			return nil, false
		}
		size = info.Size()
	case interface{ Size() int64 }:
		size = r.Size()
	default:
		return nil, false
	}
	r, ok := stdin.(interface {
		io.ReaderAt
		io.Seeker
	})
	if !ok {
		return nil, false
	}
	at, err := r.Seek(0, io.SeekCurrent)
	return io.NewSectionReader(r, 0, size), err == nil && at == 0 && size <= maxInput
}

func servable(cmd runner.Command, args []string) bool {
	joined := strings.Join(args, " ")
	return cmd.KeepIn == "" && cmd.Started == nil && len(cmd.Inputs) == 0 &&
		(cmd.Limits.Scratch == 0 || cmd.Limits.Scratch >= serverScratch) &&
		len(joined) <= maxArguments && !strings.Contains(joined, "\x00")
}

// serve runs one input. If it returns nil, the input must run fresh, and the server has been released.
func (p *Pool) serve(ctx context.Context, s *server, cmd runner.Command, args []string, input *io.SectionReader) *outcome {
	if !s.acquire() {
		return nil
	}
	if s.fillFolder(cmd) != nil {
		p.release(s, 0)
		return nil
	}
	o := new(outcome)
	started := time.Now()
	err := s.request(args, input)
	if err == nil {
		err = s.await(ctx, o, min(max(cmp.Or(cmd.Limits.CPU/2, maxWait), minWait), maxWait))
	}
	o.Wall = time.Since(started)
	if err != nil && errors.Is(err, ctx.Err()) {
		go func() { // Close waits for it, through inUse
			if err := s.await(context.Background(), o, cancelGrace); err != nil && !errors.Is(err, errFresh) {
				s.stop()
			}
			p.release(s, o.Memory)
		}()
		return nil
	}
	if err == nil { // large files may have met the server's scratch limit
		o.files, err = readFolder(s.folder)
	}
	if p.accept(s, o, err) {
		return o
	}
	p.release(s, 0)
	return nil
}

// accept reports whether a warm run that ended with err can be used. It ends a server that
// did not finish its input.
func (p *Pool) accept(s *server, o *outcome, err error) bool {
	p.mu.Lock()
	defer p.mu.Unlock()
	r := s.record
	switch {
	case err == nil && !r.nearLimit(o.Result, s.limits):
		return true
	case err == nil || errors.Is(err, errFresh):
		if r.repeated() {
			p.goCold(r, "most inputs crashed it, came near a limit or needed a fresh run")
		}
		return false
	case errors.Is(err, errHashed):
		p.goCold(r, err.Error())
	case p.ctx.Err() == nil && r.restarted():
		p.goCold(r, "its server was restarted too often, last because "+err.Error())
	}
	s.stop()
	return false
}

// deliver hands a warm run's output to the caller.
func deliver(o *outcome, cmd runner.Command, folder *os.Root) (err error) {
	if cmd.Stdout != nil && len(o.stdout) > 0 {
		_, err = cmd.Stdout.Write(o.stdout)
	}
	if err == nil && cmd.Stderr != nil && len(o.stderr) > 0 {
		_, err = cmd.Stderr.Write(o.stderr)
	}
	if err == nil && cmd.After != nil {
		err = cmd.After(folder)
	}
	return err
}

// check runs a command fresh, and compares that with its warm run.
func (p *Pool) check(ctx context.Context, r *record, prog Program, cmd runner.Command, warm *outcome) (runner.Result, error) {
	fresh := new(outcome)
	cmd.Stdout = io.MultiWriter(fresh, cmp.Or(cmd.Stdout, io.Discard))
	if after := cmd.After; after != nil {
		cmd.After = func(folder *os.Root) error {
			fresh.files, _ = readFolder(folder) // then they differ
			return after(folder)
		}
	} else {
		warm.files = nil // nobody reads them
	}
	var err error
	if fresh.Result, err = prog.Runner.Run(ctx, cmd); err == nil && fresh.Disturbance == "" {
		p.mu.Lock()
		defer p.mu.Unlock()
		if why := r.check(warm, fresh); why != "" {
			p.goCold(r, why)
		}
	}
	return fresh.Result, err
}

// Write keeps more of stdout than a warm run can have, but not much more.
func (o *outcome) Write(p []byte) (int, error) {
	if len(o.stdout) <= maxOutput {
		o.stdout = append(o.stdout, p...)
	}
	return len(p), nil
}
