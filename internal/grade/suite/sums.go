package suite

import (
	"fmt"

	"github.com/judge/judge/internal/base/display"
	"github.com/judge/judge/internal/problem"
)

// checkSum holds a test's input or answer to the digest that the problem states.
func checkSum(t problem.Test, part, want string, d Data) error {
	if want == "" {
		return nil
	}
	got, err := d.Digest()
	if err != nil || got == want {
		return err
	}
	return fmt.Errorf("the %s of test %s does not match %s: its SHA-256 is %.12s, not %.12s; that file is out of date, or this machine makes another %[1]s than the author's",
		part, display.Escape(t.Name), t.Sums.File, got, display.Escape(want))
}
