package remote

import (
	"errors"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"strconv"
	"testing/fstest"

	"github.com/judge/judge/internal/batch/pack"
	"github.com/judge/judge/internal/grade/suite"
	"github.com/judge/judge/internal/problem"
	"github.com/judge/judge/internal/program"
)

// sentOverrides are the flags that change a problem, with the files that they name.
type sentOverrides struct {
	Flags    problem.Overrides
	Programs map[string]sentProgram // by the path in Flags
	Files    blobRefs
}

// sentSpec is where the spec is in sentOverrides.Files.
const sentSpec = "spec"

// A sentProgram says where a program is in sentOverrides.Files.
type sentProgram struct {
	Path    string
	Include []string
}

// overridesOf returns the overrides of a problem, without Files, and what to pack for those.
// A source is sent with the headers and modules that it uses, and with nothing else of its folder.
func overridesOf(s *suite.Suite) (sent sentOverrides, trees []pack.Tree, err error) {
	sent = sentOverrides{Flags: s.Problem.Overrides, Programs: map[string]sentProgram{}}
	for i, name := range sent.Flags.Programs() {
		spec, dir := s.Problem.FlagPrograms[name], strconv.Itoa(i)
		prog, err := s.Builder.Open(spec)
		if err != nil {
			return sent, nil, err
		}
		at := sentProgram{Path: path.Join(dir, "own", spec.Disk)}
		own, included := prog.AsOnDisk()
		if own == nil {
			trees = append(trees, pack.Tree{Name: at.Path, FS: spec.FS, Path: spec.Path})
		} else {
			trees = append(trees, pack.Tree{Name: path.Join(dir, "own"), FS: own, Path: "."})
		}
		for root, headers := range included {
			at.Include = append(at.Include, path.Join(dir, "include", strconv.Itoa(root)))
			trees = append(trees, pack.Tree{Name: at.Include[root], FS: headers, Path: "."})
		}
		sent.Programs[name] = at
	}
	if sent.Flags.Spec != "" {
		trees = append(trees, pack.Tree{Name: sentSpec, FS: fstest.MapFS{sentSpec: {Data: s.Problem.SpecFile.Text, Mode: 0o644}}, Path: sentSpec})
	}
	return sent, trees, nil
}

// apply overrides p with the programs in dir, where Files is unpacked.
func (sent sentOverrides) apply(p *problem.Problem, dir string) error {
	return p.OverrideWith(sent.Flags, filepath.Join(dir, sentSpec), func(name string) (program.Spec, error) {
		at := sent.Programs[name]
		if !fs.ValidPath(at.Path) {
			return program.Spec{}, errors.New("the job is damaged")
		}
		spec, err := program.FromPath(filepath.Join(dir, at.Path))
		spec.Name = name
		for _, headers := range at.Include {
			if sub, err := fs.Sub(os.DirFS(dir), headers); err == nil {
				spec.Include = append(spec.Include, sub)
			}
		}
		return spec, err
	})
}
