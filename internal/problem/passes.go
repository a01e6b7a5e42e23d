package problem

// MaxPasses is the most passes that a problem may ask for.
const MaxPasses = 1000

// MultiPass reports whether a program may be run several times on one test.
func (p *Problem) MultiPass() bool { return p.Passes > 1 }

// ToolTakesPart reports whether what a program is sent depends on the problem's interactor
// or checker. No program's output is then an answer by itself.
func (p *Problem) ToolTakesPart() bool { return p.Interactor != nil || p.MultiPass() }

// kindName is "multi-pass" or "interactive", for a message about a problem whose tool takes part.
func (p *Problem) kindName() string {
	if p.MultiPass() {
		return "multi-pass"
	}
	return "interactive"
}

// toolRole is what such a message calls the tool.
func (p *Problem) toolRole() string {
	if p.Interactor != nil {
		return "interactor"
	}
	return "checker"
}

func (l *loader) passes() error {
	n, p := l.config.Passes, l.p
	switch {
	case n == nil || *n == 1:
		return nil
	case *n < 1 || *n > MaxPasses:
		return l.doc.Errorf("passes", "passes is the most runs of a program on one test, and must be from 1 to %d, not %d", MaxPasses, *n)
	case p.Interactor != nil && p.Interactor.Protocol != ICPC:
		return l.doc.Errorf("passes", `only an interactor of kind "icpc" can ask for another pass, by writing nextpass.in; use that kind, or remove passes`)
	case p.Interactor == nil && (len(p.Checker.Tools) == 0 || p.Checker.Tools[0].Protocol != ICPC):
		return l.doc.Errorf("passes", `a program must write each further pass's input to nextpass.in; add a [checker] or an [interactor] of kind "icpc", or remove passes`)
	}
	p.Passes = *n
	return nil
}
