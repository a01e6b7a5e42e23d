// Package testcaseac reads a problem of testcase.ac
// (github.com/testcase-ac/testcase-ac).
//
// Such a problem is one flat folder, in which the start of a file's name gives its
// part. It has none of the real judge's tests, but generators and references.
package testcaseac

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"go.yaml.in/yaml/v3"

	"github.com/judge/judge/internal/base/textfile"
	"github.com/judge/judge/internal/base/units"
	"github.com/judge/judge/internal/problem"
)

const (
	metadataFile  = "metadata.yaml"
	validatorFile = "validator.cpp"
	checkerFile   = "checker.cpp"

	defaultTime   = 2000 // ms
	defaultMemory = 256  // MiB
	maxTime       = 24 * 60 * 60 * 1000
	maxMemory     = 1 << 20

	// maxDepth is how far a problem may lie below its repository.
	maxDepth = 8
)

type metadata struct {
	Title        string            `yaml:"title"`
	Link         string            `yaml:"externalLink"`
	Time         int64             `yaml:"timeLimitMs"`
	Memory       int64             `yaml:"memoryLimitMb"`
	SpecialJudge bool              `yaml:"isSpecialJudge"`
	OutputOnly   bool              `yaml:"outputOnly"`
	Codes        map[string]string `yaml:"codes"`
}

type reader struct {
	metadata
	fsys    fs.FS
	dir     string
	files   map[role][]string // each in the order of names
	headers []fs.FS
	p       *problem.Problem
}

// Is reports whether a folder with these entries is a testcase.ac problem.
func Is(names []string) bool {
	has := func(r role) bool {
		return slices.ContainsFunc(names, func(name string) bool { return roleOf(name) == r })
	}
	return slices.Contains(names, metadataFile) || has(correct) && has(validator)
}

// Read reads the problem in fsys, which is dir on disk.
func Read(fsys fs.FS, id, dir string) (*problem.Problem, error) {
	r := reader{fsys: fsys, dir: dir, p: &problem.Problem{ID: id}}
	r.headers = r.p.SharedHeaders(dir, "third_party/testlib", maxDepth)
	for _, step := range []func() error{r.readMetadata, r.list, r.programs, r.tests} {
		if err := step(); err != nil {
			return nil, fmt.Errorf("%s: %w", cmp.Or(dir, id), err)
		}
	}
	return r.p, nil
}

func (r *reader) warn(format string, args ...any) {
	r.p.Warnings = append(r.p.Warnings, fmt.Sprintf(format, args...))
}

func (r *reader) readMetadata() error {
	text, err := problem.ReadSettings(r.fsys, metadataFile)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if err := yaml.Unmarshal(textfile.Decode(text), &r.metadata); err != nil {
		return fmt.Errorf("%s: %w", metadataFile, err)
	}
	if r.Time < 0 || r.Time > maxTime || r.Memory < 0 || r.Memory > maxMemory {
		return fmt.Errorf("%s: timeLimitMs must be from 1 to %d, and memoryLimitMb from 1 to %d", metadataFile, maxTime, maxMemory)
	}
	p := r.p
	p.Title, p.Source = r.Title, r.Link
	p.Limits = problem.Limits{
		Time:   time.Duration(cmp.Or(r.Time, defaultTime)) * time.Millisecond,
		Memory: cmp.Or(r.Memory, defaultMemory) * units.MiB,
		Output: 64 * units.MiB,
	}
	if r.Time == 0 {
		r.warn("%s gives no timeLimitMs, so the time limit is %s", metadataFile, units.Duration(p.Limits.Time))
	}
	if strings.Contains(r.Link, "acmicpc.net/") || filepath.Base(filepath.Dir(r.dir)) == "boj" {
		p.Allowances = baekjoonAllowances()
	}
	return nil
}

// baekjoonAllowances are what Baekjoon grants the slower languages.
func baekjoonAllowances() map[string]problem.Allowance {
	return map[string]problem.Allowance{
		"python":     {Factor: 3, Extra: 2 * time.Second, MemoryFactor: 2, MemoryExtra: 32 * units.MiB},
		"java":       {Factor: 2, Extra: time.Second, MemoryFactor: 2, MemoryExtra: 16 * units.MiB},
		"javascript": {Factor: 3, Extra: 2 * time.Second, MemoryFactor: 2},
		"go":         {Factor: 1, Extra: 2 * time.Second, MemoryExtra: 512 * units.MiB},
		"rust":       {Factor: 1, MemoryExtra: 16 * units.MiB},
	}
}
