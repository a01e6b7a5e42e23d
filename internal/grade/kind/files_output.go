package kind

import (
	"cmp"
	"fmt"
	"io"
	"io/fs"
	"os"
	"slices"
	"strings"
	"syscall"

	"github.com/judge/judge/internal/base/suggest"
	"github.com/judge/judge/internal/base/units"
)

// missing is the fault of an output file that is not there.
const missing = "was not created"

// An outputFile is what a program left under the name of its output.
type outputFile struct {
	name  string
	limit int64
	given []string // the files that the program did not write

	size  int64
	fault string // why it cannot be an output, to follow its name; or ""
	other string // if it is missing, the program's likeliest other file; or ""
}

// read copies the file to w, up to the limit. Only a plain file is opened, so a link leads
// nowhere and a FIFO cannot block.
func (f *outputFile) read(dir *os.Root, w io.Writer) error {
	info, err := dir.Lstat(f.name)
	switch {
	case os.IsNotExist(err):
		f.fault, f.other = missing, f.findOther(dir)
	case os.IsPermission(err):
		f.fault = "is in a folder that the program made unreadable"
	case err != nil:
		return err
	case info.IsDir():
		f.fault = "is a folder, not a file"
	case info.Mode()&fs.ModeSymlink != 0, info.Sys().(*syscall.Stat_t).Nlink > 1:
		f.fault = "is a link, which the judge does not follow"
	case !info.Mode().IsRegular():
		f.fault = "is a pipe or a socket, not a file"
	}
	if f.fault != "" {
		return nil
	}
	// Root could read it anyway, and a verdict must not depend on who runs the judge.
	if info.Mode()&0o400 == 0 {
		_ = dir.Chmod(f.name, 0o600) // if it matters, opening fails
	}
	file, err := dir.OpenFile(f.name, os.O_RDONLY|syscall.O_NONBLOCK, 0)
	if err != nil {
		return fmt.Errorf("reading its output file: %w", err)
	}
	defer file.Close()
	f.size = info.Size() // a sparse file can be far larger than the scratch folder
	_, err = io.Copy(w, io.LimitReader(file, min(f.size, f.limit)))
	return err
}

// findOther returns the file that the program may have meant as its output, or "".
func (f *outputFile) findOther(dir *os.Root) string {
	names := slices.DeleteFunc(plainFiles(dir), func(name string) bool { return slices.Contains(f.given, name) })
	if len(names) == 0 {
		return ""
	}
	if i := slices.IndexFunc(names, func(name string) bool { return strings.EqualFold(name, f.name) }); i >= 0 {
		return names[i]
	}
	return cmp.Or(suggest.Nearest(f.name, names), names[0])
}

// plainFiles lists a folder in order, without the folders and hidden files that runtimes leave.
func plainFiles(dir *os.Root) (names []string) {
	entries, _ := fs.ReadDir(dir.FS(), ".") // the scratch limit bounds their number
	for _, e := range entries {
		if e.Type().IsRegular() && !strings.HasPrefix(e.Name(), ".") {
			names = append(names, e.Name())
		}
	}
	return names
}

// describe says why there is no output, given how many bytes the program printed.
func (f *outputFile) describe(printed int64) string {
	text := "the output file " + f.name + " " + f.fault
	if f.fault == "" {
		text += "is empty"
	}
	switch {
	case strings.EqualFold(f.other, f.name):
		text += fmt.Sprintf("; the program wrote %q, and letter case matters", f.other)
	case f.other != "":
		text += fmt.Sprintf("; the program wrote %.60q", f.other)
	case printed > 0:
		text += "; the program printed " + units.Size(printed) + " to stdout instead"
	}
	return text
}
