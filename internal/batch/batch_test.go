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
	"github.com/judge/judge/internal/program"
	"github.com/judge/judge/internal/program/pick"
	"github.com/judge/judge/internal/result"
)

// A blockingGrader blocks each job until it is released, as a queue with no worker does.
type blockingGrader struct {
	Local
	blocked atomic.Int64
	release chan struct{}
}

func (g *blockingGrader) Grade(context.Context, Job) (result.Submission, error) {
	g.blocked.Add(1)
	<-g.release
	return result.Submission{}, nil
}

func TestLoadedSubmissionsAreBounded(t *testing.T) {
	const submissions = 20
	picker := pick.Picker{Builder: new(program.Builder), Problem: "sum", Identify: func(string) (string, error) { return "", nil }}
	for size, want := range map[int64]int64{100: submissions, submission.MaxBytes: maxLoadedBytes / submission.MaxBytes} {
		if testing.Short() && size == submission.MaxBytes {
			continue // reads 320 MiB
		}
		dir := t.TempDir()
		for i := range submissions {
			name := filepath.Join(dir, fmt.Sprint(i, ".c"))
			if os.WriteFile(name, nil, 0o600) != nil || os.Truncate(name, size) != nil {
				t.Fatal("cannot write", name)
			}
		}
		set, err := submission.Find(dir, submission.Rules{Picker: picker})
		if err != nil {
			t.Fatal(err)
		}
		synctest.Test(t, func(t *testing.T) {
			g, done := &blockingGrader{release: make(chan struct{})}, 0
			go func() {
				synctest.Wait()
				if blocked := g.blocked.Load(); blocked != want {
					t.Errorf("%d submissions of %d bytes are in memory, want %d", blocked, size, want)
				}
				close(g.release)
			}()
			if _, err := Run(t.Context(), set, g, submissions, func(*result.Submission) { done++ }); err != nil || done != submissions {
				t.Errorf("%d were graded: %v", done, err)
			}
		})
		set.Close()
	}
}
