package runner

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"
	"sync"
	"time"

	"golang.org/x/sys/unix"

	"github.com/judge/judge/runner/internal/sandbox"
)

const (
	chunk = 64 << 10

	// pollInterval bounds one wait for output, so that a longer one shows a suspension.
	pollInterval = 100 * time.Millisecond

	// spinTime covers the whole of a run on a tiny test.
	spinTime = 3 * time.Millisecond

	// minSuspension is more than a busy or throttled machine adds to one wait.
	minSuspension = 500 * time.Millisecond
)

var buffers = sync.Pool{New: func() any { return new([chunk]byte) }}

// streams are the descriptors of one run. Output goes through pipes, because
// pages written to a file would count as the program's memory in a cgroup.
type streams struct {
	files    []int // the program's descriptors, in order
	outputs  []output
	limit    int64
	owned    []int
	borrowed []*os.File // keeps their descriptors open
	stop     func()     // ends the copying of a stream to stdin
	readErr  chan error // the failure of that stream
	service  bool       // a pipe is among the Inputs

	spinUntil time.Time     // before this, pump waits without sleeping
	busySince time.Time     // when pump last stopped waiting for output
	hasOutput bool          // whether that wait found any
	neglected time.Duration // for how long it has not been waiting, while the program ran
}

type output struct {
	fd    int
	to    io.Writer
	total int64
}

func openStreams(c Command) (*streams, error) {
	s := &streams{limit: c.Limits.Output}
	err := errors.Join(s.addStdin(c.Stdin), s.addOutput(c.Stdout), s.addOutput(c.Stderr))
	for _, f := range c.Inputs {
		info, statErr := f.Stat()
		if statErr != nil || info.Mode().Type()&^fs.ModeNamedPipe != 0 {
			err = errors.Join(err, errors.New("an input is not an open regular file or pipe"))
			break
		}
		s.borrow(f)
		s.service = s.service || !info.Mode().IsRegular()
	}
	if err != nil {
		s.close()
		return nil, fmt.Errorf("preparing the streams of %s: %w", c.Args[0], err)
	}
	return s, nil
}

func (s *streams) borrow(f *os.File) {
	s.borrowed = append(s.borrowed, f)
	s.files = append(s.files, int(f.Fd()))
}

func (s *streams) addStdin(r io.Reader) error {
	switch r := r.(type) {
	case nil:
		s.files = append(s.files, sandbox.Null)
		return nil
	case *os.File:
		info, err := r.Stat()
		if err != nil {
			return err
		}
		if info.Mode().IsRegular() || info.Mode()&fs.ModeNamedPipe != 0 {
			s.borrow(r)
			return nil
		}
	case interface {
		io.WriterTo
		Len() int
	}:
		fd, err := sandbox.MemoryFile(r)
		if err != nil {
			return err
		}
		s.owned = append(s.owned, fd)
		s.files = append(s.files, fd)
		return nil
	}
	return s.feed(r)
}

// feed copies a stream to the program's stdin. The program need not read all of it.
func (s *streams) feed(r io.Reader) error {
	pr, pw, err := os.Pipe()
	if err != nil {
		return err
	}
	s.borrow(pr)
	s.stop = func() { pw.Close(); pr.Close() }
	s.readErr = make(chan error, 1)
	go func() {
		defer pw.Close()
		buf := make([]byte, chunk)
		for {
			n, err := r.Read(buf)
			if _, err := pw.Write(buf[:n]); err != nil {
				return
			}
			if err != nil {
				if err != io.EOF {
					s.readErr <- fmt.Errorf("reading its input: %w", err)
				}
				return
			}
		}
	}()
	return nil
}

func (s *streams) addOutput(w io.Writer) error {
	if s.limit == 0 {
		if w == nil {
			s.files = append(s.files, sandbox.Null)
			return nil
		}
		if f, ok := w.(*os.File); ok {
			if info, err := f.Stat(); err == nil && info.Mode()&fs.ModeNamedPipe != 0 {
				s.borrow(f)
				return nil
			}
		}
	}
	if w == nil {
		w = io.Discard
	}
	p, err := sandbox.Pipe()
	if err != nil {
		return err
	}
	// The write end stays open here, so the program's exit causes no extra wake-up.
	s.owned = append(s.owned, p[0], p[1])
	s.files = append(s.files, p[1])
	s.outputs = append(s.outputs, output{fd: p[0], to: w})
	return unix.SetNonblock(p[0], true)
}

// pump copies output until done is readable and the pipes are empty. It calls kill if
// a writer fails or the program exceeds the output limit.
func (s *streams) pump(done int, kill func()) (overLimit bool, err error) {
	buf := buffers.Get().(*[chunk]byte)
	defer buffers.Put(buf)
	var room [3]unix.PollFd
	polls := append(room[:0], unix.PollFd{Fd: int32(done), Events: unix.POLLIN})
	for _, o := range s.outputs {
		polls = append(polls, unix.PollFd{Fd: int32(o.fd), Events: unix.POLLIN})
	}
	for ended := false; !ended; {
		if err := s.poll(polls); errors.Is(err, unix.EINTR) {
			continue
		} else if err != nil {
			kill()
			return false, err
		}
		ended = polls[0].Revents != 0
		for i := range s.outputs {
			if !ended && polls[i+1].Revents == 0 {
				continue
			}
			if overLimit, err = s.outputs[i].drain(buf[:], s.limit, ended); overLimit || err != nil {
				kill()
				return overLimit, err
			}
		}
	}
	select {
	case err = <-s.readErr:
	default:
	}
	return false, err
}

// poll waits for the run's end, which is polls[0], or for output. It counts the time in which
// this process could not take any.
func (s *streams) poll(polls []unix.PollFd) error {
	start := time.Now()
	s.noteDelay(start.Sub(s.busySince))
	sandbox.Spin(polls, s.spinUntil)
	_, err := unix.Poll(polls, int(pollInterval.Milliseconds()))
	s.busySince = time.Now()
	s.hasOutput = slices.ContainsFunc(polls[1:], func(p unix.PollFd) bool { return p.Revents != 0 })
	s.noteDelay(s.busySince.Sub(start) - pollInterval)
	return err
}

// noteDelay counts a delay that may have held the program up. A short one cannot have,
// unless there was output to take.
func (s *streams) noteDelay(d time.Duration) {
	if d > minSuspension || d > 0 && s.hasOutput {
		s.neglected += d
	}
}

// drain copies one chunk from the pipe, or all that it holds.
func (o *output) drain(buf []byte, limit int64, all bool) (overLimit bool, err error) {
	for {
		n, err := unix.Read(o.fd, buf)
		switch {
		case errors.Is(err, unix.EINTR):
			continue
		case errors.Is(err, unix.EAGAIN), n == 0:
			return false, nil
		case err != nil:
			return false, err
		}
		if o.total < chunk && o.total+int64(n) >= chunk {
			sandbox.GrowPipe(o.fd)
		}
		if o.total += int64(n); limit > 0 && o.total > limit {
			n, overLimit = n-int(o.total-limit), true
		}
		if _, err := o.to.Write(buf[:n]); err != nil {
			return false, fmt.Errorf("storing its output: %w", err)
		}
		if overLimit || !all {
			return overLimit, nil
		}
	}
}

func (s *streams) close() {
	for _, fd := range s.owned {
		unix.Close(fd)
	}
	if s.stop != nil {
		s.stop()
	}
}
