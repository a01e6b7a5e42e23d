package warm

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"strings"
	"sync"
	"time"

	"github.com/judge/judge/internal/base/display"
	"github.com/judge/judge/internal/base/units"
	"github.com/judge/judge/runner"
)

const (
	// serverCPU ends a server that nobody watches. One that is in use is just restarted.
	serverCPU = 10 * time.Minute

	serverScratch = 16 * units.MiB

	maxStart = time.Minute
)

// A server is one long run that serves a program's inputs.
type server struct {
	record *record
	limits runner.Limits   // of the program
	ctx    context.Context // ends when the run has ended, or is to
	stop   context.CancelFunc
	kill   func() // ends the run and waits for it

	// The pool's lock guards these.
	idleSince time.Time // zero unless it is idle
	memory    int64     // for its latest input

	inUse  sync.Mutex // keeps the rest open
	folder *os.Root
	mode   os.FileMode // of the folder, as the runner made it
	streams
}

func (s *server) idle() bool { return !s.idleSince.IsZero() && s.ctx.Err() == nil }

// retire ends an idle server. Its program has to earn the next one.
func (s *server) retire() {
	s.record.missed = 0
	s.stop()
}

// acquire locks inUse, unless the server has ended.
func (s *server) acquire() bool {
	if s.inUse.Lock(); s.ctx.Err() != nil {
		s.inUse.Unlock()
		return false
	}
	return true
}

// start returns when the server is ready. An error is the reason for going cold.
func (s *server) start(prog Program, cmd runner.Command) error {
	cmd, err := prog.Server(s.ctx, cmd)
	if err != nil {
		return err
	}
	closeTheirs, err := s.connect(&cmd)
	if err != nil {
		closeTheirs()
		return fmt.Errorf("its server did not start: %w", err)
	}
	cmd.Limits.CPU, cmd.Limits.Wall, cmd.Limits.Output = serverCPU, 0, 0
	cmd.Before = func(folder *os.Root) error {
		info, err := folder.Stat(".")
		if err != nil {
			return err
		}
		s.mode = info.Mode()
		s.folder, err = folder.OpenRoot(".")
		return err
	}
	started := make(chan struct{})
	cmd.Started = sync.OnceFunc(func() { closeTheirs(); close(started) })
	cmd.After = func(*os.Root) error { s.stopUse(); return nil }
	ctx, cancel := context.WithCancel(context.Background())
	var run sync.WaitGroup
	var runErr error
	s.kill = func() { cancel(); run.Wait() }
	run.Go(func() {
		_, runErr = prog.Runner.Run(ctx, cmd)
		cmd.Started()
		s.stop()
	})
	<-started

	var o outcome
	line, err := s.readReply(ctx, &o, maxStart, maxOutput)
	if err == nil && line == "ready" {
		return nil
	}
	s.kill()
	if why, refused := strings.CutPrefix(line, "cold "); refused {
		return errors.New(display.Escape(why))
	}
	if runErr != nil && !errors.Is(runErr, context.Canceled) {
		err = runErr
	}
	said := strings.TrimSpace(string(o.stderr))
	return fmt.Errorf("its server did not start: %.200q", cmp.Or(said[strings.LastIndexByte(said, '\n')+1:], line, fmt.Sprint(err)))
}

// stopUse returns when nobody uses the server or ever will. The run must not end before
// that, since the runner then gives its folder to another.
func (s *server) stopUse() {
	s.stop()
	s.inUse.Lock()
	defer s.inUse.Unlock()
}

// close ends the run and releases everything.
func (s *server) close() {
	s.stopUse()
	if s.kill != nil {
		s.kill()
	}
	if s.folder != nil {
		s.folder.Close()
	}
	s.disconnect()
}

// await reads the reply to a request into o. Its errors never quote the reply, since the
// program may have written a hidden input there.
func (s *server) await(ctx context.Context, o *outcome, wait time.Duration) error {
	line, err := s.readReply(ctx, o, wait, int(min(cmp.Or(s.limits.Output/2, maxOutput), maxOutput)))
	if err != nil {
		return err
	}
	switch line {
	case "fresh":
		return errFresh
	case "hashed":
		return errHashed
	}
	if _, err := fmt.Sscanf(line, "done %d %d %d", &o.ExitCode, &o.CPU, &o.Memory); err != nil {
		return errReply
	}
	o.CPU *= time.Microsecond
	if o.Status = runner.OK; o.ExitCode != 0 {
		o.Status = runner.Failed
	}
	return nil
}
