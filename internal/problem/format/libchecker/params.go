package libchecker

import (
	"bytes"
	"fmt"
	"io/fs"
	"maps"
	"math"
	"slices"
	"strconv"
	"strings"
	"testing/fstest"
)

const paramsFile = "params.h"

// paramsHeader returns the text of params.h.
func paramsHeader(params map[string]any) ([]byte, error) {
	var header bytes.Buffer
	for _, name := range slices.Sorted(maps.Keys(params)) {
		if name == "" || strings.ContainsFunc(name, func(r rune) bool { return r != '_' && !isAlphanumeric(r) }) {
			return nil, fmt.Errorf("the parameter %q cannot name a macro; use letters, digits and _", name)
		}
		text := literal(params[name])
		if text == "" {
			return nil, fmt.Errorf("the parameter %s must be an integer, a finite float or a string of one line", name)
		}
		fmt.Fprintf(&header, "#define %s %s\n", name, text)
	}
	return header.Bytes(), nil
}

func isAlphanumeric(r rune) bool { return '0' <= r && r <= '9' || 'a' <= r|0x20 && r|0x20 <= 'z' }

// literal returns a value in C++, or "" if it has no such form.
func literal(value any) string {
	switch v := value.(type) {
	case int64:
		return fmt.Sprint("(long long)", v)
	case float64:
		if math.IsInf(v, 0) || math.IsNaN(v) {
			return ""
		}
		text := strconv.FormatFloat(v, 'g', -1, 64)
		if !strings.ContainsAny(text, ".e") {
			text += ".0" // or it would divide like an integer
		}
		return text
	case string:
		if !strings.ContainsAny(v, "\r\n") {
			return `"` + v + `"` // a backslash is the compiler's to read
		}
	}
	return ""
}

// withParams is a problem's folder with a params.h that exists only in memory. It
// hides one that the repository's own script has left there, which may be stale.
type withParams struct {
	folder fs.FS
	header []byte
}

func (w withParams) holder(name string) fs.FS {
	if name == paramsFile {
		return fstest.MapFS{paramsFile: {Data: w.header, Mode: 0o644}}
	}
	return w.folder
}

func (w withParams) Open(name string) (fs.File, error)      { return w.holder(name).Open(name) }
func (w withParams) Stat(name string) (fs.FileInfo, error)  { return fs.Stat(w.holder(name), name) }
func (w withParams) Lstat(name string) (fs.FileInfo, error) { return fs.Lstat(w.holder(name), name) }
func (w withParams) ReadLink(name string) (string, error)   { return fs.ReadLink(w.holder(name), name) }
