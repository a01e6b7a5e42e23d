package icpc

import (
	"fmt"
	"math"

	"github.com/judge/judge/checker"
)

// comparison translates the flags of the format's default output validator.
func comparison(flags []string) (*checker.Checker, error) {
	c := &checker.Checker{Kind: checker.Tokens, IgnoreCase: true}
	for i := 0; i < len(flags); i++ {
		switch flag := flags[i]; flag {
		case "case_sensitive":
			c.IgnoreCase = false
		case "space_change_sensitive":
			c.SameSpace = true
		case "float_tolerance", "float_absolute_tolerance", "float_relative_tolerance":
			if i++; i == len(flags) {
				return nil, fmt.Errorf("%s needs a number after it", flag)
			}
			tolerance, err := parseNumber(flags[i])
			if err != nil || tolerance < 0 || math.IsInf(tolerance, 0) {
				return nil, fmt.Errorf("%s needs a number such as 1e-6, not %.40q", flag, flags[i])
			}
			c.Kind = checker.Floats
			if flag != "float_relative_tolerance" {
				c.AbsTolerance = tolerance
			}
			if flag != "float_absolute_tolerance" {
				c.RelTolerance = tolerance
			}
		default:
			return nil, fmt.Errorf("%.40q is none of case_sensitive, space_change_sensitive, float_tolerance, "+
				"float_absolute_tolerance and float_relative_tolerance", flag)
		}
	}
	if c.RelTolerance > 1 {
		return nil, fmt.Errorf("a relative tolerance of %v would accept 0 for every answer; use float_absolute_tolerance", c.RelTolerance)
	}
	return c, nil
}
