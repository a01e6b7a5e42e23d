package warm

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"io"
	"os"
	"time"

	"golang.org/x/sys/unix"

	"github.com/judge/judge/runner"
)

// pollInterval bounds the time in which a cancelled run is noticed.
const pollInterval = 10 * time.Millisecond

var (
	errFresh  = errors.New("the input must run fresh")
	errEnded  = errors.New("an input ended it")
	errSlow   = errors.New("an input took too long")
	errOutput = errors.New("an input gave too much output")
	errReply  = errors.New("an input spoiled its reply")
	errHashed = errors.New("it uses identity hash codes, as when a key of a HashMap has no hashCode method")
)

// streams are the pool's ends of a server's descriptors.
type streams struct {
	input    *os.File // for writing
	stdin    *os.File // the same file, with the server's position
	requests *os.File
	outputs  [3]*os.File    // replies, stdout and stderr
	polls    [3]unix.PollFd // of outputs
	reply    []byte         // the part that has come
	buffer   [32 << 10]byte
}

// connect gives cmd its descriptors. Call closeTheirs once it has started.
func (s *streams) connect(cmd *runner.Command) (closeTheirs func(), err error) {
	var theirs [4]*os.File
	closeTheirs = func() { closeAll(theirs[:]...) }
	if s.input, s.stdin, err = newInputFile(); err != nil {
		return closeTheirs, err
	}
	if theirs[3], s.requests, err = os.Pipe(); err != nil {
		return closeTheirs, err
	}
	for i := range s.outputs {
		if s.outputs[i], theirs[i], err = os.Pipe(); err != nil {
			return closeTheirs, err
		}
		// Fd makes it block, and keeps Go's own poller from being woken by it.
		s.polls[i] = unix.PollFd{Fd: int32(s.outputs[i].Fd()), Events: unix.POLLIN}
	}
	// The server may be another user, and open them by name. macOS neither needs nor allows this.
	for i, mode := range [...]os.FileMode{0o222, 0o222, 0o222, 0o444} {
		_ = theirs[i].Chmod(mode)
	}
	cmd.Stdin, cmd.Stdout, cmd.Stderr, cmd.Inputs = s.stdin, theirs[1], theirs[2], []*os.File{theirs[3], theirs[0]}
	return closeTheirs, nil
}

func (s *streams) disconnect() {
	closeAll(s.input, s.stdin, s.requests)
	closeAll(s.outputs[:]...)
}

func closeAll(files ...*os.File) {
	for _, f := range files {
		f.Close() // it may be nil
	}
}

// request asks the server to run the program.
func (s *streams) request(args []string, input *io.SectionReader) error {
	if _, err := io.CopyBuffer(io.NewOffsetWriter(s.input, 0), input, s.buffer[:]); err != nil {
		return err
	}
	if _, err := s.stdin.Seek(0, io.SeekStart); err != nil {
		return err
	}
	if err := s.input.Truncate(input.Size()); err != nil {
		return err
	}
	message := s.buffer[:4]
	for _, arg := range args {
		message = append(append(message, arg...), 0)
	}
	binary.BigEndian.PutUint32(message, uint32(len(message)-4))
	_ = s.requests.SetWriteDeadline(time.Now().Add(maxWait)) // a pipe supports it
	if _, err := s.requests.Write(message); err != nil {
		return errEnded
	}
	return nil
}

// readReply returns the server's next line, and adds to o what the program wrote before it.
// It may be called again after ctx has ended it.
func (s *server) readReply(ctx context.Context, o *outcome, wait time.Duration, outputLimit int) (string, error) {
	into := [3]*[]byte{&s.reply, &o.stdout, &o.stderr}
	for deadline := time.Now().Add(wait); ; {
		replied, timeout := bytes.HasSuffix(s.reply, []byte("\n")), pollInterval
		if replied {
			timeout = 0
		}
		ready, err := unix.Poll(s.polls[:], int(timeout.Milliseconds()))
		if errors.Is(err, unix.EINTR) {
			continue
		} else if err != nil {
			return "", err
		}
		got := 0
		for i, poll := range s.polls {
			if poll.Revents != 0 {
				n, _ := s.outputs[i].Read(s.buffer[:]) // an error is the end of it
				if *into[i], got = append(*into[i], s.buffer[:n]...), got+n; len(*into[i]) > outputLimit && i > 0 || len(s.reply) > len(s.buffer) {
					return "", errOutput
				}
			}
		}
		switch {
		case replied && got == 0:
			line := string(s.reply[:len(s.reply)-1])
			s.reply = s.reply[:0]
			return line, nil
		case got == 0 && (ready > 0 || s.ctx.Err() != nil):
			return "", errEnded
		case ctx.Err() != nil:
			return "", ctx.Err()
		case time.Now().After(deadline):
			return "", errSlow
		}
	}
}
