package problem

import (
	"maps"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/judge/judge/internal/base/units"
)

const (
	defaultMemory = 256 * units.MiB
	defaultOutput = 64 * units.MiB
	maxTime       = 24 * time.Hour
	maxTimeFactor = 100
)

// LimitsFor returns the limits with an allowance applied: that of the first of these
// languages that has one.
func (p *Problem) LimitsFor(langs ...string) Limits {
	limits, allowance := p.Limits, Allowance{}
	for _, lang := range slices.Backward(langs) {
		if a, ok := p.Allowances[lang]; ok {
			allowance = a
		}
	}
	if allowance.Factor > 0 {
		limits.Time = time.Duration(float64(limits.Time)*allowance.Factor + 0.5)
	}
	limits.Time += allowance.Extra
	limits.Memory = limits.Memory*max(allowance.MemoryFactor, 1) + allowance.MemoryExtra
	return limits
}

// UnknownLanguageWarnings returns a warning for each allowance or driver whose language is not among
// languages. Load cannot check this, because users may define their own.
func (p *Problem) UnknownLanguageWarnings(languages []string) []string {
	var warnings []string
	named := slices.AppendSeq(p.DriverLanguages(), maps.Keys(p.Allowances))
	slices.Sort(named)
	for _, lang := range slices.Compact(named) {
		if !slices.Contains(languages, lang) {
			what := "allowance"
			if slices.Contains(p.DriverLanguages(), lang) {
				what = "driver"
			}
			err := p.doc.Errorf("language."+lang, "no language has the id %q, so this %s is not used; %s", lang, what, suggestion(lang, languages))
			warnings = append(warnings, err.Error())
		}
	}
	return warnings
}

func (l *loader) limits() (err error) {
	c, limits := &l.config, &l.p.Limits
	if c.TimeLimit == nil {
		return l.doc.Errorf("time_limit", `time_limit is missing; add a line such as time_limit = "1s" at the top`)
	}
	if limits.Time, err = l.duration("time_limit", *c.TimeLimit); err != nil {
		return err
	}
	if limits.Memory, err = l.size("memory_limit", c.MemoryLimit, defaultMemory); err != nil {
		return err
	}
	if limits.Memory < units.MiB {
		return l.doc.Errorf("memory_limit", `no program runs in %s; write a memory_limit such as "256MiB"`, units.Size(limits.Memory))
	}
	limits.Output, err = l.size("output_limit", c.OutputLimit, defaultOutput)
	return err
}

func (l *loader) duration(key string, a Amount) (time.Duration, error) {
	d, err := units.ParseDuration(string(a))
	switch {
	case err != nil:
		return 0, l.doc.Errorf(key, "%s: %w", key, err)
	case d > maxTime:
		return 0, l.doc.Errorf(key, `%s is more than a day; write it with its unit, like "1s" or "500ms"`, key)
	case a.unitless() >= 100:
		l.warnAt(key, `%s = %s means %[2]s seconds; write "%[2]sms" for milliseconds, or "%[2]ss" if seconds are meant`, key, a)
	}
	return d, nil
}

func (l *loader) size(key string, a *Amount, fallback int64) (int64, error) {
	if a == nil {
		return fallback, nil
	}
	n, err := units.ParseSize(string(*a))
	if err != nil {
		return 0, l.doc.Errorf(key, "%s: %w", key, err)
	}
	if a.unitless() >= 32768 {
		l.warnAt(key, `%s = %s means %s, as a bare number is in MiB; write the unit, like "%[2]sKiB" or "%[2]sB"`, key, *a, units.Size(n))
	}
	return n, nil
}

func (l *loader) allowances() (err error) {
	l.p.Allowances = map[string]Allowance{}
	for _, lang := range slices.Sorted(maps.Keys(l.config.Languages)) {
		c, key, a := l.config.Languages[lang], "language."+lang, Allowance{Factor: 1}
		if strings.ContainsFunc(lang, unicode.IsControl) {
			return l.doc.Errorf(key, "%q is not a language's id; write one such as [language.python]", lang)
		}
		if c.TimeFactor != nil {
			a.Factor = *c.TimeFactor
		}
		if ok := a.Factor >= 0.01 && a.Factor <= maxTimeFactor; !ok {
			return l.doc.Errorf(key+".time_factor", "time_factor multiplies the time limit and must be from 0.01 to %d, not %v", maxTimeFactor, a.Factor)
		}
		if c.TimeExtra != nil && !slices.Contains([]Amount{"0", "0s", "0ms"}, *c.TimeExtra) {
			if a.Extra, err = l.duration(key+".time_extra", *c.TimeExtra); err != nil {
				return err
			}
		}
		if c.Driver == nil || c.TimeFactor != nil || c.TimeExtra != nil {
			l.p.Allowances[lang] = a
		}
	}
	return nil
}
