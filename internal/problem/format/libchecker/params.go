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

const (
	paramsFile = "params.h"
	macroChars = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_"
)

// paramsHeader returns the text of params.h.
func paramsHeader(params map[string]any) ([]byte, error) {
	var header bytes.Buffer
	for _, name := range slices.Sorted(maps.Keys(params)) {
		if name == "" || strings.Trim(name, macroChars) != "" {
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
			return `"` + v + `"` // escape sequences are left to the compiler
		}
	}
	return ""
}

// paramsFS is a problem's folder with a params.h that exists only in memory. It
// hides one that the repository's own script has left there, which may be stale.
type paramsFS struct {
	folder fs.FS
	header []byte
}

func (p paramsFS) fsFor(name string) fs.FS {
	if name == paramsFile {
		return fstest.MapFS{paramsFile: {Data: p.header, Mode: 0o644}}
	}
	return p.folder
}

func (p paramsFS) Open(name string) (fs.File, error)      { return p.fsFor(name).Open(name) }
func (p paramsFS) Stat(name string) (fs.FileInfo, error)  { return fs.Stat(p.fsFor(name), name) }
func (p paramsFS) Lstat(name string) (fs.FileInfo, error) { return fs.Lstat(p.fsFor(name), name) }
func (p paramsFS) ReadLink(name string) (string, error)   { return fs.ReadLink(p.fsFor(name), name) }
