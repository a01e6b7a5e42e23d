package icpc

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"github.com/judge/judge/internal/base/units"
	"github.com/judge/judge/internal/problem"
)

// config is problem.yaml.
type config struct {
	Version        string              `yaml:"problem_format_version"`
	Type           words               `yaml:"type"`
	Name           label               `yaml:"name"`
	Source         label               `yaml:"source"`
	Validation     words               `yaml:"validation"`
	ValidatorFlags words               `yaml:"validator_flags"`
	Languages      words               `yaml:"languages"`
	Constants      map[string]constant `yaml:"constants"`
	Grading        objective           `yaml:"grading"`
	Scoring        objective           `yaml:"scoring"`
	Limits         limits              `yaml:"limits"`
	Unknown        unknownKeys         `yaml:",inline"`
}

type objective struct {
	Objective string `yaml:"objective"`
}

type limits struct {
	Time        *number `yaml:"time_limit"`
	Resolution  *number `yaml:"time_resolution"`
	Multiplier  *number `yaml:"time_multiplier"`
	Multipliers struct {
		Accepted *number `yaml:"ac_to_time_limit"`
	} `yaml:"time_multipliers"`
	Memory  *number     `yaml:"memory"`
	Output  *number     `yaml:"output"`
	Unknown unknownKeys `yaml:",inline"`
}

const (
	configKeys = `problem_format_version type name source validation validator_flags languages constants grading scoring limits
		uuid version author credits source_url license rights_owner embargo_until keywords allow_file_writing`
	limitKeys = `time_limit time_resolution time_multiplier time_multipliers memory output time_safety_margin code
		compilation_time compilation_memory validation_time validation_memory validation_output validation_passes`

	maxSeconds = 3600
	maxMiB     = 1 << 20

	// fallbackTime is for a package with no time limit and nothing to derive one from.
	fallbackTime = 10 * time.Second
)

func (r *reader) readConfig() error {
	c := &r.config
	if err := cmp.Or(r.readYAML(configFile, c, nil), r.readINI()); err != nil {
		return err
	}
	switch c.Version {
	case "", "legacy", "legacy-icpc":
		r.legacy = true
	case "2023-07-draft", "2023-07", "2025-09-draft", "2025-09":
	default:
		return r.Errorf(configFile, "problem_format_version %.40q is not supported; judge reads legacy, 2023-07 and 2025-09", c.Version)
	}
	for _, word := range slices.Concat(c.Type, c.Validation) {
		switch word {
		case "pass-fail", "default":
		case "scoring":
			r.scoring = true
		case "interactive":
			r.interactive = true
		case "custom":
			r.customValidator = true
		case "score":
			r.validatorScores = true
		case "multi-pass", "submit-answer":
			return r.Errorf(configFile, "%s problems are not supported", word)
		default:
			return r.Errorf(configFile, "%.40q is no type and no validation; type takes pass-fail, scoring and interactive, "+
				"and validation takes default, custom, interactive and score", word)
		}
	}
	r.warnUnknown(configFile, c.Unknown, configKeys)
	r.warnUnknown(configFile, c.Limits.Unknown, limitKeys)
	if len(c.Languages) > 0 && !slices.Contains(c.Languages, "all") {
		r.WarnAt(configFile, "languages is not enforced; the package allows only %s", strings.Join(c.Languages, ", "))
	}
	if r.sources = r.FS; len(c.Constants) > 0 {
		r.constants = newConstants(c.Constants)
		r.sources = constantsFS{r.FS, r.constants}
	}
	r.Problem.Title, r.Problem.Source = cmp.Or(string(c.Name), r.ini["name"]), string(c.Source)
	return nil
}

func (r *reader) readINI() error {
	data, err := r.ReadOptional(domjudgeFile)
	r.ini = map[string]string{}
	for line := range strings.Lines(string(data)) {
		key, value, _ := strings.Cut(line, "=")
		value = strings.TrimSpace(value)
		if value != "" && (value[0] == '"' || value[0] == '\'') {
			value, _, _ = strings.Cut(value[1:], value[:1])
		} else {
			value, _, _ = strings.Cut(value, ";")
		}
		r.ini[strings.TrimSpace(key)] = strings.TrimSpace(value)
	}
	return r.Wrap(domjudgeFile, err)
}

func (r *reader) readLimits() error {
	l := r.config.Limits
	for _, limit := range []struct {
		key   string
		value *number
		max   float64
	}{
		{"time_limit", l.Time, maxSeconds}, {"time_resolution", l.Resolution, maxSeconds},
		{"time_multiplier", l.Multiplier, 1000}, {"ac_to_time_limit", l.Multipliers.Accepted, 1000},
		{"memory", l.Memory, maxMiB}, {"output", l.Output, maxMiB},
	} {
		if err := r.checkLimit(configFile, limit.key, limit.value.or(1), limit.max); err != nil {
			return err
		}
	}
	r.Problem.Limits = problem.Limits{
		Time:   seconds(l.Time.or(0)),
		Memory: int64(l.Memory.or(2048) * float64(units.MiB)),
		Output: int64(l.Output.or(8) * float64(units.MiB)),
	}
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
		return r.Errorf(file, "%s must be from 0.001 to %.0f, not %v; times are in seconds and sizes in MiB", key, maxValue, value)
	}
	return nil
}

func seconds(s float64) time.Duration { return time.Duration(s*float64(time.Second) + 0.5) }

// planTimeLimit arranges to derive the time limit if the package states none.
func (r *reader) planTimeLimit() {
	switch l := r.config.Limits; {
	case r.Problem.Limits.Time > 0:
	case !slices.ContainsFunc(r.Problem.Solutions, func(s problem.Solution) bool { return s.Timed }):
		r.Problem.Limits.Time = fallbackTime
		r.WarnAt(configFile, "there is no time limit and no accepted submission to derive one from, so it is %s; --time-limit sets another",
			units.Duration(fallbackTime))
	default:
		factor := 2.0
		if r.legacy {
			factor = 5
		}
		r.Problem.DerivedTimeLimit = &problem.Derivation{Factor: l.Multipliers.Accepted.or(l.Multiplier.or(factor)), Step: seconds(l.Resolution.or(1))}
	}
}
