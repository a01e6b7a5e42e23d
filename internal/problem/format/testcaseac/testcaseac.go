// Package testcaseac reads a problem of testcase.ac
// (github.com/testcase-ac/testcase-ac).
//
// Such a problem is one flat folder, in which the start of a file's name gives its
// role. It has generators and references, but not the original judge's tests.
package testcaseac

import (
	"cmp"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/judge/judge/internal/base/units"
	"github.com/judge/judge/internal/problem"
	"github.com/judge/judge/internal/problem/format/common"
)

const (
	metadataFile  = "metadata.yaml"
	validatorFile = "validator.cpp"
	checkerFile   = "checker.cpp"

	defaultTime   = 2000 // ms
	defaultMemory = 256  // MiB
	maxTime       = 24 * 60 * 60 * 1000
	maxMemory     = 1 << 20

	// maxDepth is how many folders a problem may be below its repository's root.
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
	*common.Reader
	metadata
	files   map[role][]string // each sorted by name
	headers []fs.FS
}

// Is reports whether a folder with these entries is a testcase.ac problem.
func Is(names []string) bool {
	has := func(r role) bool {
		return slices.ContainsFunc(names, func(name string) bool { return roleOf(name) == r })
	}
	return slices.Contains(names, metadataFile) || has(correct) && has(validator)
}

// Read reads a testcase.ac problem.
func Read(base *common.Reader) error {
	r := &reader{Reader: base, headers: base.Problem.SharedHeaders(base.Dir, "third_party/testlib", maxDepth)}
	if err := r.list(); err != nil {
		return err
	}
	return r.Wrap(".", common.Steps(r.readMetadata, r.programs, r.tests))
}

func (r *reader) readMetadata() error {
	text, err := r.ReadOptional(metadataFile)
	if err == nil {
		_, err = common.DecodeYAML(text, &r.metadata)
	}
	if err != nil {
		return fmt.Errorf("%s: %w", metadataFile, err)
	}
	if r.Time < 0 || r.Time > maxTime || r.Memory < 0 || r.Memory > maxMemory {
		return fmt.Errorf("%s: timeLimitMs must be from 1 to %d, and memoryLimitMb from 1 to %d", metadataFile, maxTime, maxMemory)
	}
	p := r.Problem
	p.Title, p.Source = r.Title, r.Link
	p.Limits = problem.Limits{
		Time:   time.Duration(cmp.Or(r.Time, defaultTime)) * time.Millisecond,
		Memory: cmp.Or(r.Memory, defaultMemory) * units.MiB,
		Output: 64 * units.MiB,
	}
	if r.Time == 0 {
		r.Warn("%s gives no timeLimitMs, so the time limit is %s", metadataFile, units.Duration(p.Limits.Time))
	}
	if strings.Contains(r.Link, "acmicpc.net/") || filepath.Base(filepath.Dir(r.Dir)) == "boj" {
		p.Allowances = baekjoonAllowances()
	}
	return nil
}

// baekjoonAllowances are the extra time and memory that Baekjoon gives some languages.
func baekjoonAllowances() map[string]problem.Allowance {
	return map[string]problem.Allowance{
		"python":     {Factor: 3, Extra: 2 * time.Second, MemoryFactor: 2, MemoryExtra: 32 * units.MiB},
		"java":       {Factor: 2, Extra: time.Second, MemoryFactor: 2, MemoryExtra: 16 * units.MiB},
		"javascript": {Factor: 3, Extra: 2 * time.Second, MemoryFactor: 2},
		"go":         {Factor: 1, Extra: 2 * time.Second, MemoryExtra: 512 * units.MiB},
		"rust":       {Factor: 1, MemoryExtra: 16 * units.MiB},
	}
}
