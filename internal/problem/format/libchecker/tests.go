package libchecker

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"path"
	"strings"

	"github.com/judge/judge/internal/base/display"
	"github.com/judge/judge/internal/problem"
	"github.com/judge/judge/internal/problem/format/common"
)

const (
	hashFile = "hash.json"
	maxTests = 100_000
)

// A testSeries is the tests of one generator, or numbered files of one name.
type testSeries struct {
	Name   string
	Number int
}

func (r *reader) tests() error {
	sums, err := r.readChecksums()
	if err != nil {
		return err
	}
	var noChecksum []string
	seen := map[string]bool{}
	for _, s := range r.Tests {
		if s.Number < 0 || s.Number > maxTests-len(r.Problem.Tests) {
			return fmt.Errorf("%q cannot have %d tests; a problem may have from 0 to %d in all", s.Name, s.Number, maxTests)
		}
		stem := strings.TrimSuffix(path.Base(s.Name), path.Ext(s.Name))
		if seen[stem] {
			return fmt.Errorf("two [[tests]] would both make %s_00; rename one", stem)
		}
		seen[stem] = true
		generator, err := r.generator(s, stem)
		if err != nil {
			return err
		}
		for seed := range s.Number {
			name := fmt.Sprintf("%s_%02d", stem, seed)
			t := problem.Test{Name: name, Generator: generator, Seed: seed}
			t.Checksums = problem.Checksums{File: hashFile, Input: strings.ToLower(sums[name+".in"]), Answer: strings.ToLower(sums[name+".out"])}
			if t.Checksums.Input == "" || t.Checksums.Answer == "" {
				noChecksum = append(noChecksum, name)
			}
			if generator == nil {
				file := path.Join("gen", path.Dir(s.Name), name+".in")
				if err := r.CheckFile(file); err != nil {
					return fmt.Errorf("cannot use the test %s: %w", name, err)
				}
				t.Input = r.File(file)
			}
			if s.Name == "example.in" {
				t.Name, t.Group = path.Join(problem.SampleGroup, name), problem.SampleGroup
			}
			r.Problem.Tests = append(r.Problem.Tests, t)
		}
	}
	if len(r.Problem.Tests) == 0 {
		return errors.New("it lists no tests; add [[tests]] with a name and a number")
	}
	if len(noChecksum) > 0 {
		r.Warn("%s has no digests for %s (first %s), so they may differ from the author's", hashFile, display.Count(len(noChecksum), "test"), noChecksum[0])
	}
	return nil
}

// generator returns nil for stored tests.
func (r *reader) generator(s testSeries, stem string) (*problem.Generator, error) {
	switch path.Ext(s.Name) {
	case ".in":
		return nil, nil
	case ".cpp", ".py":
	default:
		return nil, fmt.Errorf("the tests %q are neither .in files nor a .cpp or .py generator", s.Name)
	}
	spec, err := r.program("generator", "gen/"+s.Name)
	g := problem.Generator{Name: stem, Program: spec, Count: s.Number}
	if path.Ext(s.Name) == ".cpp" { // the format gives a script no seed
		g.Args = []string{problem.SeedMark}
	}
	// Many generators also use the seed as an index, or compute a size from it.
	g.MaxSeed, g.FixedSeedsOnly = 1_000_000, true
	if s.Number > 0 {
		r.Problem.Generators = append(r.Problem.Generators, g)
	}
	return &g, err
}

func (r *reader) readChecksums() (sums map[string]string, err error) {
	text, err := r.ReadText(hashFile)
	if errors.Is(err, fs.ErrNotExist) {
		return nil, nil
	}
	if err == nil {
		err = json.Unmarshal(text, &sums)
	}
	if failure, ok := errors.AsType[*json.SyntaxError](err); ok {
		err = common.SyntaxError(text, 1+bytes.Count(text[:failure.Offset], []byte("\n")), err)
	}
	if err != nil {
		return nil, fmt.Errorf("the %s beside it: %w", hashFile, err)
	}
	return sums, nil
}
