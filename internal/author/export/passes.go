package export

import "github.com/judge/judge/internal/problem"

// checkPasses refuses the multi-pass problems that the ICPC protocol cannot hold, and so
// judge's format neither. Sent through an interactor, a standard pass would have no output
// limit, and could not seek in its input.
func (e *exporter) checkPasses() error {
	if e.problem.LastPassStandard {
		return conflictf("this multi-pass problem is interactive only in its first run, and an export must be so in all passes or in none; " +
			"use the problem where it is")
	}
	return nil
}

// passesByLog reports whether the second pass's input is the file that a testlib interactor
// writes, which the adapter must make into nextpass.in.
func (e *exporter) passesByLog() bool {
	p := e.problem
	return p.MultiPass() && p.Interactor != nil && p.Interactor.Protocol == problem.Testlib
}
