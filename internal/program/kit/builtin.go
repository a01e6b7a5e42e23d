package kit

import (
	"bufio"
	"io"
	"io/fs"
)

// A Builtin is a problem compiled into the judge. Its problem.toml names the
// functions as builtin:ID/solve, brute, validate and generate.
type Builtin struct {
	ID string

	// Files is the problem's folder, its Go sources included.
	Files fs.FS

	// Solve and Brute answer an input that Validate accepts.
	Solve, Brute func(in io.Reader, out io.Writer) error

	// Validate reads one input to its end; see [Validate].
	Validate func(r *Reader)

	// Generate writes one input of the shape that args name. It draws only from
	// r, and whatever r returns within the ranges asked for, the input is valid.
	Generate func(r *Rand, args []string, out *bufio.Writer) error

	// Digests, by function name, replace the digest of the Go sources in a suite's
	// digest. So results stay comparable between releases while the sources are edited
	// but the tests stay the same. Delete them when a generated input or answer changes.
	Digests map[string]string
}
