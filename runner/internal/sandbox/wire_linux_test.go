package sandbox

import (
	"errors"
	"fmt"
	"io"
	"math"
	"reflect"
	"strings"
	"syscall"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"github.com/judge/judge/runner/internal/view"
)

// carry sends one message over a socket and returns what arrives.
func carry(t *testing.T, fill func(*message)) (*message, error) {
	t.Helper()
	fds, err := unix.Socketpair(unix.AF_UNIX, unix.SOCK_STREAM|unix.SOCK_CLOEXEC, 0)
	if err != nil {
		t.Fatal(err)
	}
	from, to := conn{fd: fds[0]}, conn{fd: fds[1]}
	sent := make(chan error)
	go func() {
		m := from.compose()
		fill(m)
		sent <- errors.Join(from.send(m), unix.Close(from.fd))
	}()
	m, err := to.receive()
	if err := errors.Join(unix.Close(to.fd), <-sent); err != nil {
		t.Fatal(err)
	}
	return m, err
}

func FuzzWire(f *testing.F) {
	f.Add("", "", int64(0))
	f.Add("a b\x00\xff", "별", int64(math.MinInt64))
	f.Add("x", strings.Repeat("larger than a socket holds", 20_000), int64(math.MaxInt64))
	f.Fuzz(func(t *testing.T, a, b string, n int64) {
		req := Request{
			Args: strings.Split(a, " "), Env: []string{b, ""}, Files: []int{Null}, View: view.Manifest(a),
			Limits: Limits{time.Duration(n), time.Duration(n + 1), n + 2, n + 3, n + 4, n%2 == 0},
		}
		usage := Usage{syscall.WaitStatus(n), Limit(a), time.Duration(n), time.Duration(n - 1), n - 2, a, n%2 == 0}
		m, err := carry(t, func(m *message) { req.codec(m); usage.codec(m) })
		if err != nil {
			t.Fatal(err)
		}
		var gotReq Request
		var gotUsage Usage
		gotReq.codec(m)
		gotUsage.codec(m)
		if !reflect.DeepEqual(gotReq, req) || gotUsage != usage || len(m.data) > 0 {
			t.Errorf("sent %+v and %+v, got %+v and %+v with %d bytes over", req, usage, gotReq, gotUsage, len(m.data))
		}
	})
}

func TestWireCarriesDescriptors(t *testing.T) {
	p, err := Pipe()
	if err != nil {
		t.Fatal(err)
	}
	defer closeAll(p[:])
	req := Request{Files: []int{p[0], Null, p[1]}, View: view.Manifest(strings.Repeat("x", 1<<20))}
	m, err := carry(t, req.codec)
	if err != nil {
		t.Fatal(err)
	}
	defer closeAll(m.fds)
	var got Request
	if got.codec(m); len(got.Files) != 3 || got.Files[1] != Null {
		t.Fatalf("got %v", got.Files)
	}
	if _, err := unix.Write(got.Files[2], []byte("hi")); err != nil {
		t.Fatal(err)
	}
	if n, err := unix.Read(got.Files[0], make([]byte, 9)); n != 2 {
		t.Errorf("read %d bytes: %v", n, err)
	}
}

func TestWireCarriesErrors(t *testing.T) {
	for _, sent := range []error{nil, io.ErrShortWrite, fmt.Errorf("mounting: %w", unix.EPERM)} {
		m, got := carry(t, func(m *message) { failure(m, &sent) })
		if got != nil {
			t.Fatal(got)
		}
		if failure(m, &got); fmt.Sprint(got) != fmt.Sprint(sent) || errors.Is(got, unix.EPERM) != errors.Is(sent, unix.EPERM) {
			t.Errorf("sent %v, got %v", sent, got)
		}
	}
}
