package program

import "slices"

// checkedHooks are the optional hooks of a language that has a checked build.
type checkedHooks interface {
	// checkFlags returns the flags that follow the language's own.
	checkFlags() []string
}

// Checked returns the program with run-time checks built in. It builds nothing. It returns
// p itself if the language has no checked build, and for an executable.
func (p *Program) Checked() *Program {
	s, ok := p.backend.(*sourceProgram)
	if !ok || s.checked {
		return p
	}
	h, ok := s.lang.hooks.(checkedHooks)
	if !ok {
		return p
	}
	sources := *s.snapshot
	sources.checked, sources.spec.Flags = true, slices.Concat(s.spec.Flags, h.checkFlags())
	checked := s.b.newProgram(p.name, p.language, &sourceProgram{s.b, &sources})
	checked.overlay = p.overlay
	return checked
}

func (rustHooks) checkFlags() []string {
	return []string{"-C", "overflow-checks=on", "-C", "debug-assertions=on"}
}
