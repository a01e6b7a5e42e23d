package suite

import "github.com/judge/judge/internal/problem"

// LimitsFor returns the problem's limits with the allowance that a language has or inherits.
func (s *Suite) LimitsFor(lang string) problem.Limits {
	return s.Problem.LimitsFor(s.Builder.Languages.AllowanceIDs(lang)...)
}
