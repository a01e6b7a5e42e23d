package watch

import (
	"context"
	"os"
	"os/exec"
	"slices"
	"testing"
	"time"
)

func shell(t *testing.T, dir, script string) {
	t.Helper()
	cmd := exec.Command("sh", "-ec", script)
	cmd.Dir = dir
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%s: %v\n%s", script, err, out)
	}
}

func TestWhatCountsAsAChange(t *testing.T) {
	for script, want := range map[string][]string{
		"echo 1 >src/a.c":                      nil,
		"cp src/a.c new; mv new src/a.c":       nil,
		"touch src/.a.c.swp src/a.c~ src/4913": nil,
		"touch 'tree/#t#' tree/t___jb_tmp___":  nil,
		"echo more >>tree/own; touch other":    nil,
		"echo 2 >src/a.c":                      {"/src/a.c"},
		"chmod +x src/a.c":                     {"/src/a.c"},
		"touch src/b.c":                        {"/src"},
		"mkdir lib; touch lib/b.h":             {"/lib/b.h"},
		"echo 2 >tree/deep/t":                  {"/tree/deep/t"},
		"rm tree/deep/t":                       {"/tree/deep/t"},
		"mkfifo tree/pipe":                     {"/tree/pipe"},
	} {
		t.Run(script, func(t *testing.T) {
			t.Parallel()
			dir := t.TempDir()
			shell(t, dir, "mkdir -p src tree/deep; echo 1 | tee src/a.c tree/own tree/deep/t; ln -s .. tree/deep/loop")
			w := New(dir + "/tree/own")
			defer w.Close()
			for _, path := range []string{"/src", "/src/a.c", "/lib/b.h"} {
				w.Add(dir + path)
			}
			w.AddTree(dir + "/tree")
			shell(t, dir, script)
			got, err := w.WaitQuiet(t.Context())
			for i := range got {
				got[i] = got[i][len(dir):]
			}
			if err != nil || !slices.Equal(got, want) {
				t.Errorf("got %q, %v; want %q", got, err, want)
			}
		})
	}
}

func TestPollsWithoutEvents(t *testing.T) {
	for name, disable := range map[string]func(*notifier){
		"no instance": func(e *notifier) { e.close(); e.system = nil },
		"no watches":  (*notifier).close,
	} {
		t.Run(name, func(t *testing.T) {
			file := t.TempDir() + "/a.c"
			w := New()
			defer w.Close()
			disable(w.notifier)
			w.Add(file)
			time.AfterFunc(pollInterval/2, func() { _ = os.WriteFile(file, nil, 0o600) }) // if it fails, so does the wait
			ctx, cancel := context.WithTimeout(t.Context(), 30*time.Second)
			defer cancel()
			if got, err := w.WaitChanged(ctx); !slices.Equal(got, []string{file}) {
				t.Errorf("got %q, %v", got, err)
			}
		})
	}
}
