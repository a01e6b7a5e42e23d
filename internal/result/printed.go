package result

// Printed is the start of what a program wrote in one run.
type Printed struct {
	Stdout string `json:"stdout"` // empty in an interactive problem
	Stderr string `json:"stderr"`
	Cut    bool   `json:"cut,omitempty"` // there was more of either

	// These name a file that holds all of a long stream.
	StdoutPath string `json:"stdout_path,omitempty"`
	StderrPath string `json:"stderr_path,omitempty"`

	// If the problem names an OutputFile, Stdout is that file, and Unjudged the program's stdout.
	OutputFile string   `json:"output_file,omitempty"`
	Unjudged   *Excerpt `json:"unjudged_stdout,omitempty"`

	// Dialogue takes the place of Stdout in an interactive problem, unless a Failure has it.
	Dialogue *Dialogue `json:"dialogue,omitempty"`

	// Pass is the last pass that was run, in a multi-pass problem. Stdout and Dialogue are
	// that pass's, and Stderr is that of all passes.
	Pass int `json:"pass,omitempty"`

	stdout, stderr Excerpt
}

// NewPrinted takes the start of each stream.
func NewPrinted(stdout, stderr Excerpt) *Printed {
	return &Printed{
		Stdout: stdout.Text, Stderr: stderr.Text, Cut: stdout.After > 0 || stderr.After > 0,
		StdoutPath: stdout.Path, StderrPath: stderr.Path, stdout: stdout, stderr: stderr,
	}
}

// Excerpts returns the streams with their sizes, which JSON leaves out.
func (p *Printed) Excerpts() (stdout, stderr Excerpt) {
	stdout, stderr = p.stdout, p.stderr
	stdout.Path, stderr.Path = p.StdoutPath, p.StderrPath
	return stdout, stderr
}

// Paths returns the fields of c that may name a file.
func (c *Case) Paths() (paths []*string) {
	if f := c.Failure; f != nil {
		paths = append(paths, &f.InputPath, &f.Expected.Path, &f.Got.Path, &f.Stderr.Path)
		if f.PassInput != nil {
			paths = append(paths, &f.PassInput.Path)
		}
	}
	if p := c.Printed; p != nil {
		paths = append(paths, &p.StdoutPath, &p.StderrPath)
	}
	return paths
}
