package report

import (
	"github.com/judge/judge/internal/author/verify"
	"github.com/judge/judge/internal/base/units"
	"github.com/judge/judge/internal/problem"
)

// A ProblemInfo describes a problem in JSON.
type ProblemInfo struct {
	ID             string   `json:"id"`
	Title          string   `json:"title"`
	Aliases        []string `json:"aliases"`
	Source         string   `json:"source"`
	Origin         string   `json:"origin"`
	Tests          int      `json:"tests"`
	TimeLimitMS    *int64   `json:"time_limit_ms"` // nil if it has not been derived yet
	MemoryLimitKiB int64    `json:"memory_limit_kib"`
	Interactive    bool     `json:"interactive,omitempty"`
	InputFile      string   `json:"input_file,omitempty"`
	OutputFile     string   `json:"output_file,omitempty"`
	Passes         int      `json:"passes,omitempty"`
}

// A ProblemList is the JSON document of `judge list`.
type ProblemList struct {
	Problems []ProblemInfo `json:"problems"`
	Broken   []string      `json:"broken"`
}

// A ProblemDetails is the JSON document of `judge show`.
type ProblemDetails struct {
	ProblemInfo
	Language  string   `json:"statement_language"`
	Statement string   `json:"statement"` // Markdown
	Samples   []Sample `json:"samples"`

	HiddenSamples bool `json:"-"` // their group is hidden
}

// Redact drops the samples, if they are hidden.
func (d *ProblemDetails) Redact() {
	if d.HiddenSamples {
		d.Samples = []Sample{}
	}
}

// A Sample is a sample test. Cut says that its input or answer is truncated.
type Sample struct {
	Name   string `json:"name"`
	Input  string `json:"input"`
	Answer string `json:"answer"`
	Cut    bool   `json:"cut,omitempty"`
}

// NewProblemInfo describes p.
func NewProblemInfo(p *problem.Problem) ProblemInfo {
	var millis *int64
	if p.Limits.Time > 0 {
		millis = new(p.Limits.Time.Milliseconds())
	}
	return ProblemInfo{
		ID: p.ID, Title: p.Title, Aliases: append([]string{}, p.Aliases...), Source: p.Source,
		Origin: p.Origin, Tests: len(p.Tests),
		TimeLimitMS: millis, MemoryLimitKiB: p.Limits.Memory / units.KiB,
		InputFile: p.IO.Input, OutputFile: p.IO.Output,
		Interactive: p.Interactor != nil, Passes: p.Passes,
	}
}

// NewProblemList describes problems, and says why others could not be loaded.
func NewProblemList(problems []*problem.Problem, broken []error) ProblemList {
	list := ProblemList{Problems: []ProblemInfo{}, Broken: []string{}}
	for _, p := range problems {
		list.Problems = append(list.Problems, NewProblemInfo(p))
	}
	for _, err := range broken {
		list.Broken = append(list.Broken, err.Error())
	}
	return list
}

// A Diagnostics is the JSON document of `judge doctor`.
type Diagnostics struct {
	Isolation     string          `json:"isolation"`
	Unavailable   []MissingLevel  `json:"unavailable"` // the better levels
	Accounting    string          `json:"accounting"`
	AccountingFix string          `json:"accounting_fix,omitempty"`
	LowLimits     string          `json:"low_limits,omitempty"` // a warning
	Cache         string          `json:"cache"`                // empty if the cache is temporary
	Languages     []LanguageCheck `json:"languages"`
}

// A Missing says why something is missing and how to get it.
type Missing struct {
	Cause string `json:"cause,omitempty"`
	Fix   string `json:"fix,omitempty"`
}

// A MissingLevel is a level of isolation that is not available.
type MissingLevel struct {
	Isolation string `json:"isolation"`
	Missing
}

// A LanguageCheck describes a language's toolchain, or why it is missing.
type LanguageCheck struct {
	ID      string `json:"id"`
	Name    string `json:"name"`
	Path    string `json:"path,omitempty"`
	Version string `json:"version,omitempty"`
	Missing
}

// A Verification is the JSON document of `judge verify`.
type Verification struct {
	Sound    bool             `json:"sound"`
	Problems []*verify.Result `json:"problems"`
	Broken   []string         `json:"broken"` // why others could not be loaded
}

// Redact redacts each problem's findings.
func (v *Verification) Redact() {
	for _, r := range v.Problems {
		r.Redact()
	}
}
