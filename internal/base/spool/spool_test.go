package spool

import (
	"bytes"
	"errors"
	"io"
	"math/rand/v2"
	"os"
	"strings"
	"syscall"
	"testing"
)

func TestRandomWrites(t *testing.T) {
	dir, rng := t.TempDir(), rand.New(rand.NewPCG(1, 1))
	for range 200 {
		want, limit := []byte(strings.Repeat("가", rng.IntN(4000))), rng.IntN(12000)
		s, tail := New(limit, func() (*os.File, error) { return os.CreateTemp(dir, "") }), new(Tail)
		for rest, most := want, 1+rng.IntN(6000); len(rest) > 0; {
			n, err := io.MultiWriter(s, tail).Write(rest[:min(len(rest), 1+rng.IntN(most))])
			if err != nil {
				t.Fatal(err)
			}
			rest = rest[n:]
		}
		got, err := io.ReadAll(s.Reader())
		if _, inMemory := s.Bytes(); err != nil || !bytes.Equal(got, want) || inMemory != (len(want) <= limit) {
			t.Fatalf("%d bytes under a limit of %d: got %d, in memory: %t, %v", len(want), limit, len(got), inMemory, err)
		}
		if !bytes.Equal(tail.Bytes(), want[max(0, len(want)-1023):]) || tail.Size() != int64(len(want)) {
			t.Fatalf("the tail of %d bytes is %q", len(want), tail.Bytes())
		}
		s.Close()
	}
}

func TestWriteErrorIsKept(t *testing.T) {
	s := New(2, func() (*os.File, error) { return nil, syscall.ENOSPC })
	defer s.Close()
	for _, p := range []string{"abc", "d"} {
		if _, err := s.Write([]byte(p)); err == nil || !errors.Is(s.Err(), syscall.ENOSPC) {
			t.Errorf("writing %q: %v, then %v", p, err, s.Err())
		}
	}
}
