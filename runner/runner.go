package runner

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strings"
	"time"

	"github.com/judge/judge/runner/internal/sandbox"
	"github.com/judge/judge/runner/internal/view"
)

const (
	defaultScratch   = 64 << 20
	defaultProcesses = 128

	// Larger limits are clamped to these, so that sums cannot overflow.
	maxBytes     = 1 << 50
	maxProcesses = 1 << 22
)

// Options configure a Runner. The zero value takes the best isolation.
type Options struct {
	Isolation Isolation
}

// A Runner runs commands, any number at a time. It keeps its sandboxes for later
// commands, so reuse it, and Close it at the end.
type Runner struct {
	isolation Isolation
	pool      *sandbox.Pool
	views     *view.Maker
}

// New returns a Runner. If the requested isolation is not available, the error is an
// *UnavailableError.
func New(opts Options) (*Runner, error) {
	pool, level, err := open(opts.Isolation)
	if err != nil {
		return nil, err
	}
	return &Runner{isolation: level, pool: pool, views: view.NewMaker()}, nil
}

// Hide hides files and folders from contained programs started from now on, even
// inside a folder that a program may read. A path inside a hidden folder is still
// visible if it is the program or is listed in Command.Readable. Hide private
// executables and libraries too: a program names its own interpreter and libraries,
// and can read them unless they are hidden.
func (r *Runner) Hide(paths ...string) { r.views.Hide(paths) }

// Isolation returns the level in use, which is never Auto.
func (r *Runner) Isolation() Isolation { return r.isolation }

// Accounting says how resource usage is measured: "cgroup v2", "cgroup v1" or "polling".
func (r *Runner) Accounting() string { return r.pool.Accounting() }

// LowLimits describes the hard limits that the caller has inherited and may not raise,
// and that can stop a program before l does. One is "the stack to 8 MiB (ulimit -Hs)".
func (r *Runner) LowLimits(l Limits) []string { return r.pool.HardLimits.Below(withDefaults(l)) }

// Close ends the commands still running and releases everything.
func (r *Runner) Close() error { return r.pool.Close() }

// Run runs a command and waits until none of its processes is left. If ctx ends
// first, the program is killed, the error is ctx's, and the result holds what the
// program had used by then.
func (r *Runner) Run(ctx context.Context, c Command) (Result, error) {
	if err := ctx.Err(); err != nil {
		return Result{}, err
	}
	req, err := r.request(c)
	if err != nil {
		return Result{}, err
	}
	s, err := openStreams(c)
	if err != nil {
		return Result{}, err
	}
	defer s.close()
	req.Files = s.files

	box, err := r.pool.Get()
	if err != nil {
		return Result{}, err
	}
	defer r.pool.Put(box)
	res, err := r.runIn(ctx, box, c, req, s)
	if err != nil && ctx.Err() == nil {
		err = fmt.Errorf("cannot run %s: %w", c.Args[0], err)
	}
	return res, err
}

func (r *Runner) runIn(ctx context.Context, box sandbox.Box, c Command, req *sandbox.Request, s *streams) (Result, error) {
	var scratch *os.Root
	if c.Files != nil || c.KeepIn != "" || c.Before != nil || c.After != nil {
		var err error
		if scratch, err = box.Scratch(req.Limits.Scratch); err != nil {
			return Result{}, err
		}
		defer scratch.Close()
	}
	if c.Files != nil {
		if err := copyIn(scratch, c.Files); err != nil {
			return Result{}, fmt.Errorf("filling the scratch folder: %w", err)
		}
	}
	if c.Before != nil {
		if err := c.Before(scratch); err != nil {
			return Result{}, err
		}
	}

	s.busySince, req.Limits.Service = time.Now(), s.service
	if sandbox.HasSpareCore() {
		s.spinUntil = s.busySince.Add(spinTime)
	}
	done, kill, err := box.Start(req)
	if err != nil {
		return Result{}, err
	}
	if c.Started != nil {
		c.Started()
	}
	defer context.AfterFunc(ctx, kill)()
	overLimit, streamErr := s.pump(done, kill)
	usage, err := box.Wait()
	res := result(usage, req.Limits, overLimit)
	if wall := req.Limits.Wall; wall > 0 && s.neglected > wall/8 && (res.Status == WallLimit || ctx.Err() != nil) {
		res.Disturbance = fmt.Sprintf("the judge did not read a run's output for %v, as when it is suspended", s.neglected.Round(pollInterval))
	}
	if ctx.Err() != nil && err == nil {
		return res, ctx.Err()
	}
	if err := cmp.Or(ctx.Err(), err, streamErr); err != nil {
		return Result{}, err
	}

	if res.Status == Failed || res.Status == Signaled || res.Status == ScratchLimit {
		res.LowLimit = strings.Join(r.pool.HardLimits.Behind(usage.Exit, req.Limits), " and ")
	}
	if c.After != nil {
		if err := c.After(scratch); err != nil {
			return Result{}, err
		}
	}
	if c.KeepIn != "" {
		switch err := copyOut(c.KeepIn, scratch, req.Limits.Scratch); {
		case errors.Is(err, errScratchLimit):
			res.Status = ScratchLimit
		case err != nil:
			return Result{}, fmt.Errorf("keeping the scratch folder: %w", err)
		}
	}
	return res, nil
}

// request checks a command, finds its program and works out what it may see.
func (r *Runner) request(c Command) (*sandbox.Request, error) {
	if len(c.Args) == 0 || c.Args[0] == "" {
		return nil, errors.New("the command names no program")
	}
	hasNUL := func(s string) bool { return strings.Contains(s, "\x00") }
	if slices.ContainsFunc(c.Args, hasNUL) || slices.ContainsFunc(c.Env, hasNUL) {
		return nil, errors.New("an argument or an environment variable holds a NUL byte")
	}
	l := c.Limits
	if min(int64(l.CPU), int64(l.Wall), l.Memory, l.Output, l.Scratch, int64(l.Processes)) < 0 {
		return nil, fmt.Errorf("a limit is negative: %+v", l)
	}
	v, err := r.views.For(c.Args[0], c.Files, c.Readable)
	if err != nil {
		if pathErr, ok := errors.AsType[*fs.PathError](err); ok && pathErr.Path == c.Args[0] {
			err = pathErr.Err
		}
		return nil, fmt.Errorf("cannot run %s: %w", c.Args[0], err)
	}
	return &sandbox.Request{
		Args:   append([]string{v.Program}, c.Args[1:]...),
		Env:    append(slices.Clip(v.Env), c.Env...),
		View:   v.Manifest,
		Limits: withDefaults(l),
	}, nil
}

func withDefaults(l Limits) sandbox.Limits {
	return sandbox.Limits{
		CPU:       l.CPU,
		Wall:      l.Wall,
		Memory:    min(l.Memory, maxBytes),
		Scratch:   min(cmp.Or(l.Scratch, defaultScratch), maxBytes),
		Processes: int64(min(cmp.Or(l.Processes, defaultProcesses), maxProcesses)),
	}
}

// result chooses a run's status. The limit that stopped the program comes first, and a
// limit that was exceeded between two samples still counts.
func result(u sandbox.Usage, l sandbox.Limits, overLimit bool) Result {
	res := Result{Status: OK, ExitCode: u.Exit.ExitStatus(), CPU: u.CPU, Wall: u.Wall, Memory: u.Memory}
	res.Disturbance, res.ChildKilled = u.Disturbance, u.ChildKilled
	if u.Exit.Signaled() {
		res.Signal = u.Exit.Signal()
	}
	switch {
	case u.Exceeded != "":
		res.Status = Status(u.Exceeded)
	case overLimit:
		res.Status = OutputLimit
	case l.Memory > 0 && u.Memory > l.Memory:
		res.Status = MemoryLimit
	case l.CPU > 0 && u.CPU > l.CPU:
		res.Status = CPULimit
	case res.Signal != 0:
		res.Status = Signaled
	case res.ExitCode != 0:
		res.Status = Failed
	}
	return res
}
