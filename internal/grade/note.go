package grade

import (
	"github.com/judge/judge/internal/program"
	"github.com/judge/judge/internal/result"
)

// note says how isolation may explain the first failure, or returns "".
func note(r *result.Result, prog *program.Program) string {
	first := true
	for _, c := range r.Cases {
		if f := c.Failure; f != nil {
			return validText([]byte(prog.SandboxHint(program.Symptoms{
				ExitCode: f.ExitCode, Signal: f.Signal, Stderr: f.Stderr.Text, First: first,
			})))
		}
		if c.Verdict.Failed() {
			break
		}
		first = first && c.Verdict == result.Skip
	}
	return ""
}
