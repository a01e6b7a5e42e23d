package program

import (
	"context"
	_ "embed"
	"errors"
	"path/filepath"
	"slices"
	"strings"

	"github.com/judge/judge/runner"
)

//go:embed warm_python.py
var pythonServer string

// pythonLauncher makes the server the parent of every process that an input leaves behind
// (PR_SET_CHILD_SUBREAPER, which outlasts exec). The server itself is then free of ctypes,
// which would slow each fork. LD_BIND_NOW spares each child the look-up of C functions.
const pythonLauncher = `import os, sys
try:
    import ctypes
    adopts = ctypes.CDLL(None).prctl(36, 1, 0, 0, 0) == 0
except (ImportError, AttributeError):
    adopts = False
os.environ["LD_BIND_NOW"] = "1"
os.execv(sys.argv[1], sys.argv[1:] + [str(adopts)])`

func (pythonHooks) server(_ context.Context, s *sourceProgram, dir string, cmd runner.Command) (runner.Command, error) {
	python, script := cmd.Args[0], filepath.Join(dir, s.main.staged)
	if !slices.Equal(cmd.Args, []string{python, "-B", script}) {
		return cmd, errors.New("its language has a run command of its own")
	}
	var local []string
	for _, f := range s.files {
		local = append(local, strings.Split(strings.TrimSuffix(f.staged, ".py"), "/")...)
	}
	cmd.Args = []string{
		python, "-I", "-S", "-B", "-c", pythonLauncher,
		python, "-B", "-c", pythonServer, script, strings.Join(pythonPreloads(s.files), "/"), strings.Join(local, "/"),
	}
	return cmd, nil
}

// pythonPreloads returns the modules that the sources import, and that a server may import
// for them: those that keep nothing from the time of their import, or that it resets.
func pythonPreloads(files []*source) (modules []string) {
	allowed := append(strings.Fields(standardModules), "__future__", "argparse", "numpy")
	for _, f := range files {
		for _, m := range pythonImport().FindAllSubmatch(f.data, -1) {
			names := m[1]
			if len(names) == 0 {
				names = m[2]
			}
			for item := range strings.SplitSeq(string(names), ",") {
				name, _, _ := strings.Cut(strings.TrimSpace(item), " ")
				if top, _, _ := strings.Cut(name, "."); slices.Contains(allowed, top) && !slices.Contains(modules, name) {
					modules = append(modules, name)
				}
			}
		}
	}
	return modules
}
