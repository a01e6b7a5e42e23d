package sandbox

import (
	"encoding/binary"
	"errors"
	"io"
	"runtime"
	"slices"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

// The requests. Every reply starts with an error, which is usually none.
const (
	opScratch int64 = iota // limit → the folder's descriptor
	opRun                  // run number, Request → Usage, the error from cleaning up
	opReset                // → nothing
)

// A message is a sequence of numbers and strings, with descriptors. One function
// describes each type for both directions, so they cannot disagree.
type message struct {
	data    []byte
	fds     []int
	reading bool
}

func number[T ~int | ~int64 | ~uint32 | ~uintptr](m *message, v *T) {
	if !m.reading {
		m.data = binary.AppendVarint(m.data, int64(*v))
		return
	}
	n, size := binary.Varint(m.data)
	*v, m.data = T(n), m.data[max(size, 0):]
}

func flag(m *message, v *bool) {
	n := 0
	if *v {
		n = 1
	}
	number(m, &n)
	*v = n != 0
}

func text[T ~string](m *message, v *T) {
	n := len(*v)
	if number(m, &n); m.reading {
		*v, m.data = T(m.data[:n]), m.data[n:]
	} else {
		m.data = append(m.data, *v...)
	}
}

func sequence[T any](m *message, v *[]T, each func(*message, *T)) {
	n := len(*v)
	if number(m, &n); m.reading {
		*v = make([]T, n)
	}
	for i := range *v {
		each(m, &(*v)[i])
	}
}

func descriptor(m *message, fd *int) {
	index := Null
	if !m.reading && *fd != Null {
		index, m.fds = len(m.fds), append(m.fds, *fd)
	}
	if number(m, &index); m.reading {
		if *fd = Null; index != Null {
			*fd = m.fds[index]
		}
	}
}

func (r *Request) codec(m *message) {
	sequence(m, &r.Args, text)
	sequence(m, &r.Env, text)
	sequence(m, &r.Files, descriptor)
	text(m, &r.View)
	number(m, &r.Limits.CPU)
	number(m, &r.Limits.Wall)
	number(m, &r.Limits.Memory)
	number(m, &r.Limits.Scratch)
	number(m, &r.Limits.Processes)
	flag(m, &r.Limits.Service)
}

func (u *Usage) codec(m *message) {
	number(m, &u.Exit)
	text(m, &u.Exceeded)
	number(m, &u.CPU)
	number(m, &u.Wall)
	number(m, &u.Memory)
	text(m, &u.Disturbance)
	flag(m, &u.ChildKilled)
}

// A helperError is an error that crossed the socket.
type helperError struct {
	text  string
	errno syscall.Errno
}

func (e *helperError) Error() string { return e.text }
func (e *helperError) Unwrap() error { return e.errno }

func failure(m *message, err *error) {
	var e helperError
	if !m.reading && *err != nil {
		e.text = (*err).Error()
		errors.As(*err, &e.errno)
	}
	text(m, &e.text)
	if number(m, &e.errno); m.reading && e.text != "" {
		*err = &helperError{e.text, e.errno}
	}
}

// A conn is one end of the socket. Only one message is ever in flight.
type conn struct {
	fd  int
	buf []byte
	oob [1100]byte // room for the most descriptors that one message can carry

	yielded time.Time
}

const headerSize = 4

// compose starts a message, which is valid until the next one in either direction.
func (c *conn) compose() *message {
	return &message{data: append(c.buf[:0], make([]byte, headerSize)...)}
}

func (c *conn) send(m *message) error {
	c.buf = m.data
	binary.LittleEndian.PutUint32(m.data, uint32(len(m.data)))
	var rights []byte
	if len(m.fds) > 0 {
		rights = unix.UnixRights(m.fds...)
	}
	for rest := m.data; len(rest) > 0; {
		n, err := unix.SendmsgN(c.fd, rest, rights, nil, unix.MSG_NOSIGNAL)
		if errors.Is(err, unix.EINTR) {
			continue
		} else if err != nil {
			return err
		}
		rest, rights = rest[n:], nil
	}
	c.yield()
	return nil
}

// yield passes through Go's scheduler now and then. A goroutine that only ever waits in
// system calls seems to the runtime to have run for too long after 10 ms. The runtime's
// monitor thread then wakes every 20 µs for good, which adds a tenth to a short run.
func (c *conn) yield() {
	if now := time.Now(); now.Sub(c.yielded) > 5*time.Millisecond {
		c.yielded = now
		runtime.Gosched()
	}
}

func (c *conn) receive() (*message, error) {
	m := &message{reading: true}
	c.buf = c.buf[:0]
	for len(c.buf) < headerSize || len(c.buf) < int(binary.LittleEndian.Uint32(c.buf)) {
		c.buf = slices.Grow(c.buf, 4096)
		n, oobn, flags, _, err := unix.Recvmsg(c.fd, c.buf[len(c.buf):cap(c.buf)], c.oob[:], unix.MSG_CMSG_CLOEXEC)
		switch {
		case errors.Is(err, unix.EINTR):
			continue
		case err != nil:
			return nil, err
		case n == 0:
			return nil, io.EOF
		case flags&unix.MSG_CTRUNC != 0:
			return nil, unix.EMFILE
		}
		c.buf = c.buf[:len(c.buf)+n]
		if controls, _ := unix.ParseSocketControlMessage(c.oob[:oobn]); len(controls) > 0 {
			if m.fds, err = unix.ParseUnixRights(&controls[0]); err != nil {
				return nil, err
			}
		}
	}
	m.data = c.buf[headerSize:]
	return m, nil
}

func closeAll(fds []int) {
	for _, fd := range fds {
		unix.Close(fd)
	}
}
