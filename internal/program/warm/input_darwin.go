package warm

import "os"

// newInputFile returns a file with no name, opened for writing and for reading.
func newInputFile() (w, r *os.File, err error) {
	if w, err = os.CreateTemp("", "judge-input"); err != nil {
		return nil, nil, err
	}
	defer os.Remove(w.Name())
	r, err = os.Open(w.Name())
	return w, r, err
}
