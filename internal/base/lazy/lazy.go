// Package lazy puts off work until its first use, to keep start-up fast.
package lazy

import (
	"regexp"
	"sync"
)

// Regexp compiles an expression on first use.
func Regexp(expr string) func() *regexp.Regexp {
	return sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(expr) })
}
