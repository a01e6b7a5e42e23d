package icpc

import (
	"slices"
	"strings"
	"time"

	"github.com/judge/judge/internal/base/units"
	"github.com/judge/judge/internal/problem"
	"github.com/judge/judge/internal/program"
)

// DefaultMemoryMiB is the memory limit of a package that states none.
const DefaultMemoryMiB = 2048

type limits struct {
	Time        *number `yaml:"time_limit"`
	Resolution  *number `yaml:"time_resolution"`
	Multiplier  *number `yaml:"time_multiplier"`
	Multipliers struct {
		Accepted *number     `yaml:"ac_to_time_limit"`
		TooSlow  *number     `yaml:"time_limit_to_tle"`
		Unknown  unknownKeys `yaml:",inline"`
	} `yaml:"time_multipliers"`
	Memory       *number `yaml:"memory"`
	Output       *number `yaml:"output"`
	SafetyMargin *number `yaml:"time_safety_margin"`

	Code              *number `yaml:"code"`
	CompilationTime   *number `yaml:"compilation_time"`
	CompilationMemory *number `yaml:"compilation_memory"`
	ValidationTime    *number `yaml:"validation_time"`
	ValidationMemory  *number `yaml:"validation_memory"`
	ValidationOutput  *number `yaml:"validation_output"`
	ValidationPasses  *number `yaml:"validation_passes"`

	Unknown unknownKeys `yaml:",inline"`
}

const (
	limitKeys = `time_limit time_resolution time_multiplier time_multipliers memory output time_safety_margin code
		compilation_time compilation_memory validation_time validation_memory validation_output validation_passes`

	maxSeconds = 3600
	maxMiB     = 1 << 20

	// fallbackTime is for a package with no time limit and nothing to derive one from.
	fallbackTime = 10 * time.Second
)

func (r *reader) readLimits() error {
	l := r.config.Limits
	for _, limit := range []struct {
		key   string
		value *number
		max   float64
	}{
		{"time_limit", l.Time, maxSeconds}, {"time_resolution", l.Resolution, maxSeconds},
		{"time_multiplier", l.Multiplier, 1000}, {"ac_to_time_limit", l.Multipliers.Accepted, 1000},
		{"memory", l.Memory, maxMiB}, {"output", l.Output, maxMiB}, {"code", l.Code, maxMiB},
		{"time_limit_to_tle", l.Multipliers.TooSlow, 1000}, {"time_safety_margin", l.SafetyMargin, 1000},
		{"compilation_time", l.CompilationTime, maxSeconds}, {"compilation_memory", l.CompilationMemory, maxMiB},
		{"validation_time", l.ValidationTime, maxSeconds}, {"validation_memory", l.ValidationMemory, maxMiB},
		{"validation_output", l.ValidationOutput, maxMiB},
	} {
		if err := r.checkLimit(configFile, limit.key, limit.value.or(1), limit.max); err != nil {
			return err
		}
	}
	p := r.Problem
	p.Limits = problem.Limits{Time: seconds(l.Time.or(0)), Memory: mebibytes(l.Memory.or(DefaultMemoryMiB)), Output: mebibytes(l.Output.or(8))}
	p.ToolLimits = problem.Limits{
		Time: seconds(l.ValidationTime.or(0)), Memory: mebibytes(l.ValidationMemory.or(0)), Output: mebibytes(l.ValidationOutput.or(0)),
	}
	p.BuildLimits = program.BuildLimits{
		Time: seconds(l.CompilationTime.or(0)), Memory: mebibytes(l.CompilationMemory.or(0)), Code: int64(l.Code.or(0) * float64(units.KiB)),
	}
	p.Margins = problem.Margins{Right: l.Multipliers.Accepted.or(0), TooSlow: l.Multipliers.TooSlow.or(l.SafetyMargin.or(0))}
	if l.Time != nil {
		return nil
	}
	file := ".timelimit"
	data, err := r.ReadOptional(file)
	if err != nil {
		return r.Wrap(file, err)
	}
	text := strings.TrimSpace(string(data))
	if text == "" {
		file, text = domjudgeFile, r.ini["timelimit"]
	}
	if text == "" {
		return nil
	}
	limit, err := parseNumber(text)
	if err != nil {
		return r.Errorf(file, "the time limit %w", err)
	}
	r.Problem.Limits.Time = seconds(limit)
	return r.checkLimit(file, "the time limit", limit, maxSeconds)
}

func (r *reader) checkLimit(file, key string, value, maxValue float64) error {
	if value < 0.001 || value > maxValue {
		return r.Errorf(file, "%s must be from 0.001 to %.0f, not %v; times are in seconds, code in KiB and other sizes in MiB", key, maxValue, value)
	}
	return nil
}

func mebibytes(n float64) int64 { return int64(n * float64(units.MiB)) }

func seconds(s float64) time.Duration { return time.Duration(s*float64(time.Second) + 0.5) }

// planTimeLimit arranges to derive the time limit if the package states none.
func (r *reader) planTimeLimit() {
	switch l := r.config.Limits; {
	case r.Problem.Limits.Time > 0:
	case !slices.ContainsFunc(r.Problem.Solutions, func(s problem.Solution) bool { return s.Timed }):
		r.Problem.Limits.Time = fallbackTime
		r.WarnAt(configFile, "there is no time limit and no accepted submission to derive one from, so the default is %s; "+
			"state limits.time_limit, or judge with --time-limit",
			units.Duration(fallbackTime))
	default:
		factor := 2.0
		if r.legacy {
			factor = 5
		}
		r.Problem.DerivedTimeLimit = &problem.Derivation{Factor: l.Multipliers.Accepted.or(l.Multiplier.or(factor)), Step: seconds(l.Resolution.or(1))}
	}
}
