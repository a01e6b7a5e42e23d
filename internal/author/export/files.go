package export

// refuseFiles is for the ICPC formats, in which a submission has only the standard streams.
func (e *exporter) refuseFiles() error {
	if !e.problem.IO.UsesFiles() {
		return nil
	}
	return conflictf("an ICPC package cannot have file input and output, and this problem's solutions %s; "+
		"use --format judge, or remove input_file and output_file and make the solutions use stdin and stdout", e.problem.IO)
}
