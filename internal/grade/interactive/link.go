package interactive

import (
	"fmt"
	"io"
	"os"

	"golang.org/x/sys/unix"
)

// A link carries one direction of a dialogue. Closing w ends it.
type link struct{ r, w *os.File }

func newPipe() (link, error) {
	r, w, err := os.Pipe()
	if err != nil {
		return link{}, fmt.Errorf("cannot join the program and the interactor: %w", err)
	}
	r.Fd() // makes an end blocking, as programs expect
	widen(w.Fd())
	return link{r, w}, nil
}

// newLink returns a pipe or, if there is a listener, two with a relay between.
func newLink(listener io.Writer) (link, error) {
	in, err := newPipe()
	if err != nil || listener == nil {
		return in, err
	}
	out, err := newPipe()
	if err != nil {
		in.close()
		return link{}, err
	}
	go func() {
		defer in.r.Close()
		defer out.w.Close()
		_, _ = io.Copy(out.w, io.TeeReader(in.r, listener)) // fails only once the link is closed
	}()
	return link{out.r, in.w}, nil
}

func (l link) close() {
	l.w.Close()
	l.r.Close()
}

// unread returns how many bytes wait for the reader.
func (l link) unread() int {
	n, _ := unix.IoctlGetInt(int(l.r.Fd()), askUnread)
	return n
}

// drain takes the place of a reader that has ended, so that the writer never
// blocks. The channel is closed when the link ends.
func (l link) drain(to io.Writer) <-chan struct{} {
	done := make(chan struct{})
	go func() {
		defer close(done)
		_, _ = io.Copy(to, l.r) // nothing depends on these bytes
	}()
	return done
}

// A meter calls over when more than limit bytes have been written. 0 is no limit.
type meter struct {
	to          io.Writer
	limit, size int64
	over        func()
}

func (m *meter) Write(p []byte) (int, error) {
	if m.size += int64(len(p)); m.limit > 0 && m.size > m.limit {
		m.over()
	}
	return m.to.Write(p)
}
