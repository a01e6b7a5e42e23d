package problem

import (
	"cmp"
	"slices"

	"github.com/judge/judge/checker"
)

const defaultTolerance = 1e-6

// ChecksLog reports whether the problem is interactive, and its checker then
// judges the file that the interactor writes.
func (p *Problem) ChecksLog() bool {
	return p.Interactor != nil && p.Interactor.Protocol == Testlib && (p.Checker.CompareLog || len(p.Checker.Tools) > 0)
}

func (l *loader) checker() error {
	c := l.config.Checker
	kind := cmp.Or(c.Kind, string(checker.Tokens))
	kinds := []string{"tokens", "lines", "exact", "floats", "testlib", "icpc"}
	external := kind == string(Testlib) || kind == string(ICPC)
	switch {
	case !slices.Contains(kinds, kind):
		return l.doc.Errorf("checker.kind", "unknown checker kind %q; %s", kind, suggestion(kind, kinds))
	case c.Program != "" && !external:
		return l.doc.Errorf("checker.program", `a checker of kind %q runs no program; set kind = "testlib" or "icpc", or remove program`, kind)
	case c.Tolerance != nil && kind != string(checker.Floats):
		return l.doc.Errorf("checker.tolerance", `a checker of kind %q has no tolerance; set kind = "floats", or remove tolerance`, kind)
	case c.IgnoreCase && external:
		return l.doc.Errorf("checker.ignore_case", "the checker's program decides about letter case; remove ignore_case")
	case c.Args != nil && !external:
		return l.doc.Errorf("checker.args", "a checker of kind %q runs no program; remove args", kind)
	case c.MaxScore != nil && !external:
		return l.doc.Errorf("checker.max_score", "a checker of kind %q gives no scores; remove max_score", kind)
	case external:
		tool, err := l.tool("checker", c.ToolConfig)
		l.p.Checker.Tools = []Tool{tool}
		return err
	}

	compare := &l.p.Checker.Compare
	compare.Kind, compare.IgnoreCase = checker.Kind(kind), c.IgnoreCase
	if compare.Kind != checker.Floats {
		return nil
	}
	tolerance := defaultTolerance
	if c.Tolerance != nil {
		tolerance = *c.Tolerance
	}
	if ok := tolerance >= 0 && tolerance < 1; !ok {
		return l.doc.Errorf("checker.tolerance", "tolerance must be at least 0 and below 1, not %v; for six decimal places write 1e-6", tolerance)
	}
	compare.AbsTolerance, compare.RelTolerance = tolerance, tolerance
	return nil
}

func (l *loader) interactor() error {
	c := l.config.Interactor
	if c == nil {
		return nil
	}
	// The two protocols give exit codes opposite meanings, so there is no default.
	kinds := []string{string(Testlib), string(ICPC)}
	switch {
	case c.Kind == "":
		return l.doc.Errorf("interactor.kind", `the interactor has no kind; add kind = "testlib" or "icpc"`)
	case !slices.Contains(kinds, c.Kind):
		return l.doc.Errorf("interactor.kind", "unknown interactor kind %q; %s", c.Kind, suggestion(c.Kind, kinds))
	case c.Kind == string(ICPC) && l.config.Checker.Kind != "":
		return l.doc.Errorf("checker.kind", "an icpc interactor gives the verdict itself and writes nothing for a checker; remove [checker]")
	}
	tool, err := l.tool("interactor", *c)
	l.p.Interactor = &tool
	l.p.Checker.CompareLog = l.config.Checker.Kind != "" && l.p.Checker.Tools == nil
	return err
}

// tool reads the keys that a checker program and an interactor share.
func (l *loader) tool(table string, c ToolConfig) (Tool, error) {
	spec, err := l.program(table+".program", c.Program)
	if err != nil {
		return Tool{}, err
	}
	t := Tool{Protocol: Protocol(c.Kind), Program: *spec, Args: c.Args}
	if c.MaxScore != nil {
		t.MaxScore = *c.MaxScore
		if ok := t.MaxScore > 0 && t.MaxScore <= MaxPoints; !ok {
			return Tool{}, l.doc.Errorf(table+".max_score", "max_score is the %s's score for a test that is wholly right, and must be above 0 and at most %d, not %v", table, int(MaxPoints), t.MaxScore)
		}
	}
	return t, nil
}
