package batch

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"sync/atomic"
	"testing"
	"testing/synctest"

	"github.com/judge/judge/internal/batch/submission"
	"github.com/judge/judge/internal/result"
)

// stalled holds each job until it is released, as a queue with no worker does.
type stalled struct {
	Local
	held    atomic.Int64
	release chan struct{}
}

func (s *stalled) Grade(context.Context, Job) (result.Submission, error) {
	s.held.Add(1)
	<-s.release
	return result.Submission{}, nil
}

func TestSourcesInHandAreBounded(t *testing.T) {
	const submissions = 20
	for size, want := range map[int64]int64{100: submissions, submission.MaxBytes: heldBytes / submission.MaxBytes} {
		dir := t.TempDir()
		for i := range submissions {
			name := filepath.Join(dir, fmt.Sprint(i, ".c"))
			if os.WriteFile(name, nil, 0o600) != nil || os.Truncate(name, size) != nil {
				t.Fatal("cannot write", name)
			}
		}
		c, err := submission.Find(dir, submission.Rules{Problem: "sum", IsSource: func(string) bool { return true }})
		if err != nil {
			t.Fatal(err)
		}
		synctest.Test(t, func(t *testing.T) {
			g, done := &stalled{release: make(chan struct{})}, 0
			go func() {
				synctest.Wait()
				if held := g.held.Load(); held != want {
					t.Errorf("%d submissions of %d bytes are in hand, want %d", held, size, want)
				}
				close(g.release)
			}()
			if _, err := Run(t.Context(), c, g, submissions, func(*result.Submission) { done++ }); err != nil || done != submissions {
				t.Errorf("%d were graded: %v", done, err)
			}
		})
		c.Close()
	}
}
