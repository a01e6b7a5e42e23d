package remote

import (
	"os"
	"path/filepath"
	"runtime/debug"
	"strconv"
	"testing"

	"github.com/judge/judge/internal/base/testenv"
	"github.com/judge/judge/internal/batch"
	"github.com/judge/judge/internal/grade"
	"github.com/judge/judge/internal/grade/suite"
	st "github.com/judge/judge/internal/grade/suite/suitetest"
	"github.com/judge/judge/internal/problem/catalog"
	"github.com/judge/judge/internal/program/cache"
	"github.com/judge/judge/internal/result"
)

func TestWorkerClosesDroppedProblems(t *testing.T) {
	defer debug.SetGCPercent(debug.SetGCPercent(-1)) // finalizers would hide a leak
	openFiles := func() int {
		entries, err := os.ReadDir("/dev/fd")
		st.Must(t, err)
		return len(entries)
	}

	// The problem is in the worker's cache already, so it needs no queue.
	w := &Worker{Builder: st.Builder(t)}
	config := problemConfig{Problem: "sum", Files: blobRefs{"blob"}}
	dir, err := w.Builder.Cache.Dir(t.Context(), downloadNamespace, cache.Key(config.Files...), func(dir string) error {
		testenv.Write(t, filepath.Join(dir, "sum", "1.in"), "1 2\n")
		testenv.Write(t, filepath.Join(dir, "sum", "1.ans"), "3\n")
		return nil
	})
	st.Must(t, err)
	p, err := catalog.Catalog{}.Find(filepath.Join(dir, "sum"))
	st.Must(t, err)
	defer p.Close()
	config.Suite, err = grade.Digest(t.Context(), suite.New(p, w.Builder), grade.Options{})
	st.Must(t, err)

	before := openFiles()
	for i := range 3 * maxLoaded {
		config.Dir = strconv.Itoa(i) // makes it another problem
		payload := jobPayload{Config: config, Job: batch.Job{Path: "empty"}}
		if s, err := w.grade(t.Context(), payload); err != nil || s.Verdict != result.CE {
			t.Fatalf("got %s, %v", s.Verdict, err)
		}
		payload.Config.Suite = "another"
		if _, err := w.grade(t.Context(), payload); err == nil {
			t.Fatal("a problem with another digest was accepted")
		}
	}
	if n := openFiles() - before; n > maxLoaded {
		t.Errorf("%d files are open for at most %d problems", n, maxLoaded)
	}
	w.problems.close()
	if n := openFiles() - before; n > 0 {
		t.Errorf("%d files are still open", n)
	}
}
