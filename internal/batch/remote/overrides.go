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

// sentOverrides are the flags that change a problem, with the programs that they name.
type sentOverrides struct {
	Flags    problem.Overrides
	Programs map[string]sentProgram // by the path in Flags
	Files    blobRefs
}

// A sentProgram says where a program is in sentOverrides.Files.
type sentProgram struct {
	Path    string
	Include []string
}

// overridesOf returns the overrides of a problem, without Files, and what to pack for those.
// A source is sent as it is laid out for its compiler: with the headers and modules that it
// uses, and with nothing else of its folder.
func overridesOf(s *suite.Suite) (sent sentOverrides, trees []pack.Tree, err error) {
	sent = sentOverrides{Flags: s.Problem.Overrides, Programs: map[string]sentProgram{}}
	for i, name := range sent.Flags.Programs() {
		spec, dir := s.Problem.FlagPrograms[name], strconv.Itoa(i)
		prog, err := s.Builder.Open(spec)
		if err != nil {
			return sent, nil, err
		}
		files := fstest.MapFS{}
		for _, f := range prog.OwnFiles() {
			files[f.Staged] = &fstest.MapFile{Data: f.Text, Mode: 0o755}
		}
		at := sentProgram{Path: path.Join(dir, "whole", filepath.Base(spec.Disk))}
		if sources := prog.Sources(); sources != nil && spec.Path != "." {
			at.Path = path.Join(dir, "src", sources.Main)
		} else { // an executable or a folder
			trees = append(trees, pack.Tree{Name: at.Path, FS: spec.FS, Path: spec.Path})
		}
		for root := range spec.Include {
			at.Include = append(at.Include, path.Join(dir, "include", strconv.Itoa(root)))
		}
		sent.Programs[name], trees = at, append(trees, pack.Tree{Name: dir, FS: files, Path: "."})
	}
	return sent, trees, nil
}

// apply overrides p with the programs in dir, where Files is unpacked.
func (sent sentOverrides) apply(p *problem.Problem, dir string) error {
	return p.OverrideWith(sent.Flags, func(name string) (program.Spec, error) {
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
