// Package archive reads a zip file in place, as an [fs.FS] that no path or link
// can escape. No entry is ever unpacked to a path that the zip file chose.
package archive

import (
	"archive/zip"
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math"
	"os"
	"path"
	"slices"
	"strings"
	"unicode/utf8"

	"golang.org/x/text/encoding"

	"github.com/judge/judge/internal/base/fsutil"
	"github.com/judge/judge/internal/base/textfile"
	"github.com/judge/judge/internal/base/units"
)

const (
	maxEntries   = 200_000 // including folders that have no entry of their own
	maxFileSize  = 4096 * units.MiB
	maxTotalSize = 4 * maxFileSize
	maxListSize  = 32 * units.MiB // of the central directory
	maxPathBytes = 1024

	// maxRatio is the most that deflate can shrink anything.
	maxRatio = 1032
)

var errTooMany = fmt.Errorf("it lists more than the limit of %d entries, or %s of their names", maxEntries, units.Size(maxListSize))

// Stem returns a file's name without its extension, and whether it names a zip file.
func Stem(name string) (stem string, ok bool) {
	ext := path.Ext(name)
	return strings.TrimSuffix(name, ext), strings.EqualFold(ext, ".zip") || strings.EqualFold(ext, ".kpp")
}

// Open returns the files of a problem's zip file, or of its top folder if that holds
// them all. They can be read until the closer is closed.
func Open(name string) (fs.FS, io.Closer, error) { return openFile(name, read) }

// OpenWork is [ReadWork] for a class's zip file on disk, where one person's bad entry must not
// cost the others their work: it is listed, and [Fault] says why it cannot be opened. The
// files can be read until the closer is closed.
func OpenWork(name, encoding string) (fs.FS, io.Closer, error) {
	return openFile(name, func(from io.ReaderAt, size int64) (fs.FS, error) { return readWork(from, size, encoding, true) })
}

// ReadWork returns the files of a zip of people's work, with any top folder. Names that
// are not UTF-8 are read in the encoding, or as CP949 if that is "". A link that leads
// outside, as in any Python venv, is listed but cannot be opened.
func ReadWork(from io.ReaderAt, size int64, encoding string) (fs.FS, error) {
	return readWork(from, size, encoding, false)
}

func readWork(from io.ReaderAt, size int64, encoding string, keepBad bool) (fs.FS, error) {
	names, err := textfile.Encoding(cmp.Or(encoding, "cp949"))
	if err != nil {
		return nil, err
	}
	t, err := readTree(from, size, names, keepBad)
	if err != nil {
		return nil, err
	}
	return t, nil
}

func openFile(name string, read func(io.ReaderAt, int64) (fs.FS, error)) (fs.FS, io.Closer, error) {
	f, err := os.Open(name)
	if err != nil {
		return nil, nil, err
	}
	var fsys fs.FS
	info, err := f.Stat()
	if err == nil {
		fsys, err = read(f, info.Size())
	}
	if err != nil {
		f.Close()
		return nil, nil, fmt.Errorf("cannot use the zip file %q: %w", name, err)
	}
	return fsys, f, nil
}

// A limitedReaderAt stops archive/zip from loading a huge central directory.
type limitedReaderAt struct {
	io.ReaderAt
	left int64 // math.MaxInt64 lifts the limit
}

func (r *limitedReaderAt) ReadAt(p []byte, off int64) (int, error) {
	if r.left != math.MaxInt64 {
		if r.left -= int64(len(p)); r.left < 0 {
			return 0, errTooMany
		}
	}
	return r.ReaderAt.ReadAt(p, off)
}

func read(from io.ReaderAt, size int64) (fs.FS, error) {
	t, err := readTree(from, size, nil, false)
	if err != nil {
		return nil, err
	}
	t.stripTopFolder()
	for _, link := range t.links {
		if _, err := t.follow(link.parent, link.target, new(int)); errors.Is(err, errEscapes) {
			return nil, fmt.Errorf("its entry %.200q is a link that leads outside the package; put a copy of the file there", link.entry.Name)
		}
	}
	return t, nil
}

func readTree(from io.ReaderAt, size int64, names encoding.Encoding, keepBad bool) (*tree, error) {
	source := &limitedReaderAt{from, maxListSize}
	z, err := zip.NewReader(source, size)
	source.left = math.MaxInt64
	switch {
	case errors.Is(err, errTooMany), z != nil && len(z.File) > maxEntries:
		return nil, errTooMany
	case err != nil && !errors.Is(err, zip.ErrInsecurePath): // tree.add reports which path
		return nil, fmt.Errorf("it is damaged or is no zip file; download it again (%w)", err)
	}

	t := &tree{root: &node{name: ".", children: map[string]*node{}}, names: names}
	t.disk, _ = from.(*os.File)
	var packed, unpacked uint64
	var firstFault error
	usable := false
	for _, f := range z.File {
		err := checkEntry(f, uint64(size))
		if err == nil {
			packed, unpacked = packed+f.CompressedSize64, unpacked+f.UncompressedSize64
			err = t.add(f)
		}
		if err != nil {
			firstFault = cmp.Or(firstFault, fmt.Errorf("its entry %.200q %w", f.Name, err))
			t.addBad(f, err)
		}
		usable = usable || err == nil && !f.Mode().IsDir()
		switch {
		case err != nil && !keepBad:
			return nil, firstFault
		case packed > uint64(size):
			return nil, errors.New("its entries claim more bytes than it has")
		case unpacked > maxTotalSize:
			return nil, fmt.Errorf("it unpacks to more than the limit of %s", units.Size(maxTotalSize))
		case t.count > maxEntries:
			return nil, errTooMany
		}
	}
	if firstFault != nil && !usable { // as when the whole zip file has a password
		return nil, firstFault
	}
	return t, nil
}

// checkEntry checks an entry's header. Its errors follow the entry's name in a sentence.
func checkEntry(f *zip.File, zipSize uint64) error {
	const encrypted = 1
	switch {
	case f.Flags&encrypted != 0:
		return errors.New("is encrypted; unpack the zip file and give the folder")
	case f.Method != zip.Store && f.Method != zip.Deflate:
		return fmt.Errorf("is compressed by method %d, and only deflate is supported; unpack the zip file and give the folder", f.Method)
	case f.UncompressedSize64 > maxFileSize:
		return fmt.Errorf("unpacks to more than the limit of %s", units.Size(maxFileSize))
	case f.CompressedSize64 > zipSize, f.UncompressedSize64 > f.CompressedSize64*maxRatio,
		f.Method == zip.Store && f.CompressedSize64 != f.UncompressedSize64:
		return errors.New("states a false size")
	case len(f.Name) > maxPathBytes:
		return fmt.Errorf("has a name of more than %d bytes", maxPathBytes)
	}
	return nil
}

// add puts an entry in the tree. Its errors are worded like checkEntry's.
func (t *tree) add(f *zip.File) error {
	name := t.cleanName(f.Name)
	parts := strings.Split(name, "/")
	if isAbsolute(name) || slices.Contains(parts, "..") || strings.ContainsRune(name, 0) {
		return errors.New("leads outside the zip file")
	}
	parts = slices.DeleteFunc(parts, func(part string) bool { return part == "" || part == "." })
	if len(parts) == 0 || slices.ContainsFunc(parts, fsutil.Metadata.Matches) {
		return nil
	}
	isDir := strings.HasSuffix(name, "/") || f.Mode().IsDir()
	at := t.root
	for i, part := range parts {
		wantDir := isDir || i < len(parts)-1
		next := at.children[part]
		switch {
		case next == nil:
			next = &node{name: part, parent: at}
			if wantDir {
				next.children = map[string]*node{}
			}
			at.children[part] = next
			t.count++
		case !wantDir || !next.IsDir():
			return errors.New("has the name of another entry")
		}
		at = next
	}
	if isDir {
		return nil
	}
	at.entry = f
	switch f.Mode().Type() {
	case 0:
		return nil
	case fs.ModeSymlink:
		t.links = append(t.links, at)
		return t.readTarget(at)
	}
	return errors.New("is neither a file, a folder nor a link")
}

// addBad lists an entry that cannot be used as a file with a fault, in the last folder of its
// path before any "..". Of two files with one name neither is used, as either could be meant.
func (t *tree) addBad(f *zip.File, fault error) {
	if f.Mode().IsDir() {
		return
	}
	at, name := t.root, t.cleanName(f.Name[:min(len(f.Name), maxPathBytes)])
	for {
		part, rest, ok := strings.Cut(name, "/")
		next := at.children[part]
		if !ok || part == ".." || next != nil && !next.IsDir() {
			break
		}
		if name = rest; part == "" || part == "." {
			continue
		}
		if next == nil {
			next = &node{name: part, parent: at, children: map[string]*node{}}
			at.children[part] = next
			t.count++
		}
		at = next
	}
	name = strings.NewReplacer("/", "%2F", "..", "%2E%2E", "\x00", "%00").Replace(name)
	for other := at.children[name]; name == "" || name == "." || other != nil && other.IsDir(); other = at.children[name] {
		name += "~"
	}
	at.children[name] = &node{name: name, parent: at, entry: &zip.File{}, fault: fmt.Errorf("its entry in the zip file %w", fault)}
	t.count++
}

// Fault returns why a file that [OpenWork] lists cannot be opened, or nil.
func Fault(info fs.FileInfo) error {
	if n, ok := info.(*node); ok {
		return n.fault
	}
	return nil
}

func (t *tree) readTarget(n *node) error {
	if n.Size() == 0 || n.Size() > maxPathBytes {
		return errors.New("is a link to no usable path")
	}
	f, err := t.open(n, n.name)
	if err == nil {
		defer f.Close()
		var target []byte
		target, err = io.ReadAll(f)
		n.target = t.cleanName(string(target))
	}
	if err != nil {
		return fmt.Errorf("cannot be read: %w", err)
	}
	return nil
}

// stripTopFolder makes the root's only entry the root, if that is a folder.
func (t *tree) stripTopFolder() {
	if len(t.root.children) != 1 {
		return
	}
	for _, top := range t.root.children {
		if top.IsDir() {
			t.root, top.name, top.parent = top, ".", nil
		}
	}
}

func isAbsolute(name string) bool {
	return strings.HasPrefix(name, "/") || len(name) > 2 && name[1:3] == ":/"
}

// cleanName turns backslashes into slashes. Old tools write names in a local code
// page; bytes that t.names cannot read are escaped like %B0, so that the names stay distinct.
func (t *tree) cleanName(name string) string {
	if t.names != nil && !utf8.ValidString(name) {
		if text, err := t.names.NewDecoder().String(name); err == nil && !strings.ContainsRune(text, utf8.RuneError) {
			name = text
		}
	}
	name = strings.ReplaceAll(name, `\`, "/")
	if utf8.ValidString(name) {
		return name
	}
	var b strings.Builder
	for _, c := range []byte(name) {
		if c < utf8.RuneSelf {
			b.WriteByte(c)
		} else {
			fmt.Fprintf(&b, "%%%02X", c)
		}
	}
	return b.String()
}
