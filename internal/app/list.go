package app

import "github.com/judge/judge/internal/problem"

// listedWarnings bounds the warnings of List. A public collection has a thousand.
const listedWarnings = 20

// List returns every problem that loads, and an error for each that does not.
func (a *App) List() (problems []*problem.Problem, broken []error, err error) {
	problems, broken, err = a.listProblems()
	var warnings []string
	for _, err := range broken {
		warnings = append(warnings, err.Error())
	}
	for _, p := range problems {
		warnings = append(warnings, p.Warnings...)
	}
	a.warnAll(warnings[:min(len(warnings), listedWarnings)])
	if more := len(warnings) - listedWarnings; more > 0 {
		a.warn("and %d more; `judge show PROBLEM` gives those of one problem", more)
	}
	return problems, broken, err
}

// listProblems loads every problem, until Close.
func (a *App) listProblems() (problems []*problem.Problem, broken []error, err error) {
	if err := a.checkProblemsFolder(); err != nil {
		return nil, nil, err
	}
	problems, broken = a.Catalog().List()
	for _, p := range problems {
		a.onClose(p.Close)
	}
	return problems, broken, nil
}
