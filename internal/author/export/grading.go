package export

import "github.com/judge/judge/internal/problem"

// checkGrading refuses a package whose scores only its own tree of folders can give.
func (e *exporter) checkGrading() error {
	switch g := e.problem.Grading; {
	case !e.problem.GradedByPackage():
	case g.Scored || g.Grader != nil:
		return conflictf("this format cannot hold the package's own grading (%s), so results would change; use the package where it is", gradingName(g))
	default:
		e.warn("not in the export: the grader_flags by which the package accepts a program that fails a test")
	}
	return nil
}

// gradingName says what it is that groups cannot express.
func gradingName(g *problem.Grading) string {
	switch {
	case g.Grader != nil:
		return "the custom grader " + g.Grader.Name
	case g.Minimize:
		return "a minimised score"
	case g.Legacy:
		return "its grader_flags, on_reject and scores"
	}
	return "its max_score and score_aggregation"
}
