package program

import (
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"testing"

	"github.com/judge/judge/internal/program/fault"
)

func TestDisturbedProbeKeepsNoLesserToolchain(t *testing.T) {
	if runtime.GOOS == "darwin" {
		t.Skip("needs static linking")
	}
	for cause, disturb := range map[string]string{
		"signal: killed":          "kill -9 $$",
		"terminated program cc1":  "echo 'gcc: fatal error: Killed signal terminated program cc1'; exit 1",
		"No space left on device": "echo 'ld: final link failed: No space left on device'; exit 1",
		"memory exhausted":        "echo 'virtual memory exhausted: Cannot allocate memory'; exit 1",
	} {
		flag := write(t, "disturbed", "")
		gcc := write(t, "gcc", fmt.Sprintf("#!/bin/sh\ncase $* in *-static*) if [ -e '%s' ]; then %s; fi;; esac\n", flag, disturb))
		b := newBuilder(t, "c.tool = ['"+gcc+"']")
		l := b.Languages.byName("c")
		_, err := b.toolchain(t.Context(), l)
		_ = wantError[*fault.Error](t, err, cause)
		if err := os.Remove(flag); err != nil {
			t.Fatal(err)
		}
		if found, err := b.toolchain(t.Context(), l); err != nil || !slices.Contains(found.Values["{static}"], "-static") {
			t.Errorf("after %q: %+v, %v", cause, found, err)
		}
	}
}

func TestProbeWithoutATemporaryFolder(t *testing.T) {
	b := newBuilder(t, "c.tool = ['"+write(t, "gcc", "#!/bin/sh\n")+"']")
	t.Setenv("TMPDIR", filepath.Join(t.TempDir(), "gone"))
	_, err := b.Toolchain(t.Context(), "c")
	_ = wantError[*fault.Error](t, err, "TMPDIR")
}
