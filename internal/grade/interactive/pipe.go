package interactive

import (
	"fmt"
	"io"
	"os"

	"golang.org/x/sys/unix"
)

// A pipe carries one direction of a dialogue.
type pipe struct{ r, w *os.File }

func newPipe() (pipe, error) {
	r, w, err := os.Pipe()
	if err != nil {
		return pipe{}, fmt.Errorf("cannot join the program and the interactor: %w", err)
	}
	r.Fd() // Fd makes an end blocking, as programs expect
	growPipe(w.Fd())
	return pipe{r, w}, nil
}

// newTeePipe returns a pipe whose data is also copied to tee, or a plain one if tee is nil.
// With a backlog, its writer never has to wait for its reader.
func newTeePipe(tee io.Writer, b *backlog) (pipe, error) {
	in, err := newPipe()
	if err != nil || tee == nil {
		return in, err
	}
	out, err := newPipe()
	if err != nil {
		in.close()
		return pipe{}, err
	}
	from := io.TeeReader(in.r, tee)
	if b != nil {
		go b.fill(from)
		from = b
	}
	go func() {
		defer in.r.Close()
		defer out.w.Close()
		_, _ = io.Copy(out.w, from) // fails only once the pipe is closed
	}()
	return pipe{out.r, in.w}, nil
}

func (p pipe) close() {
	p.w.Close()
	p.r.Close()
}

// buffered returns how many bytes are waiting to be read.
func (p pipe) buffered() (n int) {
	if conn, err := p.r.SyscallConn(); err == nil { // unlike Fd, it is safe while the pipe is being closed
		_ = conn.Control(func(fd uintptr) { n, _ = unix.IoctlGetInt(int(fd), fionread) })
	}
	return n
}
