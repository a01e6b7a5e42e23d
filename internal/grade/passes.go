package grade

import (
	"context"
	"fmt"
	"io"

	"github.com/judge/judge/internal/grade/kind"
	"github.com/judge/judge/internal/result"
)

// describePass adds to the result of a multi-pass test in which pass it ended. Failure.Input stays
// the test's own input, since only that runs the test again.
func (t *testRun) describePass(ctx context.Context, o *kind.Outcome, output *io.SectionReader) error {
	c := &t.result
	if printed := c.Printed; printed != nil {
		printed.Pass = o.Pass
	}
	f := c.Failure
	if o.Pass == 0 || f == nil {
		return nil
	}
	f.Pass, c.Message = o.Pass, inPass(o.Pass, c.Message)
	if !o.Interactive && f.Got.Size == 0 {
		if f.Got = head(output); t.save {
			f.Got.Path = t.saveIfLong(ctx, f.Got, output)
		}
	}
	if o.Pass == 1 {
		return nil
	}
	input, release, err := o.PassInput.Section(ctx)
	if err != nil {
		return err
	}
	defer release()
	if f.PassInput = new(head(input)); t.save {
		f.PassInput.Path = t.saveIfLong(ctx, *f.PassInput, input)
	}
	return nil
}

// inPass starts a failure's message with its pass, unless that is 0.
func inPass(pass int, message string) string {
	if pass == 0 {
		return message
	}
	return fmt.Sprintf("pass %d: %s", pass, message)
}

// inputSize returns the size of a failure's input, or that of its pass if that is larger.
func inputSize(f *result.Failure) int64 {
	if f.PassInput != nil {
		return max(f.Input.Size, f.PassInput.Size)
	}
	return f.Input.Size
}
