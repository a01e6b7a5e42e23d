package problem

import (
	"maps"
	"slices"

	"github.com/judge/judge/internal/program"
)

// drivers reads the key driver of each [language.ID]. It follows the steps that read the
// groups and the programs.
func (l *loader) drivers() error {
	byLanguage := map[string]program.Spec{}
	for _, lang := range slices.Sorted(maps.Keys(l.config.Languages)) {
		if name := l.config.Languages[lang].Driver; name != nil {
			spec, err := l.program("language."+lang+".driver", *name)
			if err != nil {
				return err
			}
			byLanguage[lang] = *spec
		}
	}
	if len(byLanguage) == 0 {
		return nil
	}
	l.p.SetDrivers(program.Drivers{ByLanguage: byLanguage})
	for i := range l.p.Solutions {
		l.p.Solutions[i].Program = l.p.Submission(l.p.Solutions[i].Program)
	}
	return nil
}

// SetDrivers makes p ask for a function, of submissions and of the solving programs that it
// has by now. The drivers are hidden if one of its groups is.
func (p *Problem) SetDrivers(d program.Drivers) {
	p.Drivers = &d
	d.Hidden = slices.ContainsFunc(p.Groups, func(g Group) bool { return g.Hidden })
	for _, spec := range []*program.Spec{p.Reference, p.Brute} {
		if spec != nil {
			spec.Drivers, d.Examples = &d, append(d.Examples, *spec)
		}
	}
	for i, s := range p.Solutions {
		if p.Solutions[i].Program.Drivers = &d; slices.Equal(s.Expect, []string{"AC"}) {
			d.Examples = append(d.Examples, s.Program)
		}
	}
}

// DriverLanguages returns the ids of the languages that have a driver, in order.
func (p *Problem) DriverLanguages() []string {
	if p.Drivers == nil {
		return nil
	}
	return slices.Sorted(maps.Keys(p.Drivers.ByLanguage))
}
