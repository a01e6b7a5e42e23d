package program

import (
	"cmp"
	"strings"

	"github.com/judge/judge/internal/base/lazy"
	"github.com/judge/judge/runner"
)

// childKilled matches how the drivers of GCC, Clang and Rust report that one of their own
// processes was killed. The runner sees only the signals of the first process.
var childKilled = lazy.Regexp(`(?m)^(?:\S+: (?:fatal |internal compiler )?error: (?:(?:Killed|Terminated|Interrupt|Hangup|Quit) signal terminated program|` +
	`\S+ terminated with signal (?:1|2|3|9|15) |unable to execute command: (?:Killed|Terminated|Interrupt|Hangup|Quit))|error: linking with \S+ failed: signal: (?:1|2|3|9|15) |` +
	`  = note: collect2: fatal error: ld terminated with signal (?:1|2|3|9|15) ).*`)

var (
	// sourceError matches a Cause that has a place in a source, or that only a source can give.
	sourceError = lazy.Regexp(`^\S+(?::\d+|\(\d+,\d+\)):|^error(?:\[E\d+\]|: expected )|^undefined reference to|^(?:Sorry: )?(?:Syntax|Indentation|Tab)Error\b`)
	// Compilers give a place for these too.
	machineError = lazy.Regexp(`(?i)no space left|disk full|quota exceeded|internal compiler error`)
)

// blamesSource reports whether a compiler's output shows a mistake that fails on any machine.
func blamesSource(output string) bool {
	return sourceError().MatchString(Cause(output)) && !machineError().MatchString(output)
}

// stepDisturbance says how the machine may have caused a step to fail, or returns "".
func stepDisturbance(r runner.Result, output string) string {
	if r.Status == runner.OK || r.Status == runner.Failed && blamesSource(output) {
		return ""
	}
	// A source can make the compiler print such a line too, but only after its own error.
	if at := childKilled().FindStringIndex(output); at != nil && r.Status == runner.Failed && !strings.Contains(output[:at[0]], ": error") {
		return cmp.Or(r.Disturbance, "a process of the compiler was killed from outside ("+oneLine(output[at[0]:at[1]])+")")
	}
	return r.Disturbance
}
