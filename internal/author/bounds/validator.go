package bounds

import (
	"context"
	"slices"
	"strings"

	"github.com/judge/judge/internal/grade/suite"
	"github.com/judge/judge/internal/grade/testcase"
	"github.com/judge/judge/internal/problem"
	"github.com/judge/judge/internal/program/kit"
)

// ByValidator is [Of] by one of the problem's validators. Only a built-in and a testlib
// validator have goals.
func ByValidator(ctx context.Context, s *suite.Suite, validator int, tc testcase.Case, group string) (reason string, goals Goals, err error) {
	if reason, err = s.ValidateBy(ctx, validator, tc, group); reason != "" || err != nil {
		return reason, nil, err
	}
	program := s.Problem.Validators[validator]
	for _, b := range s.Builder.Builtins {
		if strings.HasPrefix(program.Builtin, b.ID+"/") {
			goals, err = builtinGoals(ctx, program.Name, b, tc.Input)
			return "", goals, err
		}
	}
	log, err := s.TestlibOverview(ctx, validator, tc, group)
	return "", forGroup(s.Problem, group, parseOverview(program.Name, log)), err
}

func builtinGoals(ctx context.Context, file string, b kit.Builtin, input testcase.Data) (Goals, error) {
	text, err := input.ReadAll(ctx)
	if err != nil {
		return nil, err
	}
	fields, err := kit.Validate(text, b.Validate)
	goals := Goals{}
	for _, f := range fields {
		goals.addRange(Goal{File: file, What: f.Name, Name: f.Name}, f.AtMin, f.AtMax)
	}
	return goals, err
}

// parseOverview reads the lines of testlib's test overview log that look like these:
//
//	"n": min-value-hit max-value-hit
//	feature "a tree": hit
func parseOverview(file, log string) Goals {
	goals := Goals{}
	for line := range strings.Lines(strings.ToValidUTF8(log, "?")) {
		end := strings.LastIndex(line, `":`)
		kind, name, ok := strings.Cut(line[:max(end, 0)], `"`)
		if !ok || name == "" {
			continue
		}
		hits := strings.Fields(line[end+len(`":`):])
		switch kind {
		case "":
			goals.addRange(Goal{File: file, What: name, Name: name}, slices.Contains(hits, "min-value-hit"), slices.Contains(hits, "max-value-hit"))
		case "feature ":
			goals[Goal{Kind: Feature, File: file, What: `the feature "` + name + `"`, Name: name}] = slices.Contains(hits, "hit")
		}
	}
	return goals
}

// Key identifies what the goals of an input depend on, besides what validates it.
func Key(p *problem.Problem) string { return widestGroup(p) }

// widestGroup returns the last group with points, which by custom has no further
// constraints, or "" if no group's validator arguments can narrow a range.
func widestGroup(p *problem.Problem) string {
	var last problem.Group
	for _, g := range p.Groups {
		if g.Points > 0 {
			last = g
		}
	}
	if !slices.ContainsFunc(p.Groups, func(g problem.Group) bool { return !slices.Equal(g.ValidatorArgs, last.ValidatorArgs) }) {
		return ""
	}
	return last.Name
}

// forGroup counts upper ends only in the widest group: the greatest n of a small subtask
// is not the problem's.
func forGroup(p *problem.Problem, group string, goals Goals) Goals {
	widest := widestGroup(p)
	if widest == "" {
		return goals
	}
	kept := Goals{}
	for g, reached := range goals {
		if g.Max {
			g.Group = widest
		}
		if !g.Max || group == widest {
			kept[g] = reached
		}
	}
	return kept
}
