package archive

import (
	"archive/zip"
	"bytes"
	"compress/flate"
	"fmt"
	"hash/crc32"
	"io"
	"io/fs"
	"strings"
	"testing"
	"testing/fstest"
)

// An entry whose text starts with "->" is a link. alter corrupts its header.
type entry struct {
	name, text string
	alter      func(*zip.FileHeader)
}

func makeZip(t testing.TB, entries ...entry) []byte {
	var file bytes.Buffer
	z := zip.NewWriter(&file)
	for _, e := range entries {
		text, link := strings.CutPrefix(e.text, "->")
		h := &zip.FileHeader{Name: e.name, CRC32: crc32.ChecksumIEEE([]byte(text)), UncompressedSize64: uint64(len(text))}
		if link {
			h.SetMode(fs.ModeSymlink | 0o777)
		}
		var packed bytes.Buffer
		if text != "" {
			h.Method = zip.Deflate
			w, _ := flate.NewWriter(&packed, 1)
			_, _ = io.WriteString(w, text)
			w.Close()
		}
		if h.CompressedSize64 = uint64(packed.Len()); e.alter != nil {
			e.alter(h)
		}
		w, err := z.CreateRaw(h)
		if err == nil {
			_, err = packed.WriteTo(w)
		}
		if err != nil {
			t.Fatal(err)
		}
	}
	if err := z.Close(); err != nil {
		t.Fatal(err)
	}
	return file.Bytes()
}

func open(data []byte) (fs.FS, error) { return read(bytes.NewReader(data), int64(len(data))) }

func validEntries(top string) []entry {
	return []entry{
		{name: top + `data\1.in`, text: "one"}, {name: top + "data/"}, {name: top + "empty"}, {name: top + "\xb0\xa1.txt", text: "x"},
		{name: top + "more/2.in", text: "->../data/1.in"}, {name: "__MACOSX/._x", text: "x"}, {name: ".DS_Store"},
	}
}

func TestLayouts(t *testing.T) {
	for _, top := range []string{"", "./", "sum/", `sum\`} {
		fsys, err := open(makeZip(t, validEntries(top)...))
		if err == nil {
			err = fstest.TestFS(fsys, "data/1.in", "more/2.in", "empty", "%B0%A1.txt")
		}
		if err != nil {
			t.Fatalf("%q: %v", top, err)
		}
	}
}

func TestLinks(t *testing.T) {
	fsys, err := open(makeZip(t, entry{name: "a/b/f", text: "found"}, entry{name: "l", text: "->a/b"}, entry{name: "m", text: "->l/../b/f"},
		entry{name: "loop", text: "->loop"}, entry{name: "gone", text: "->nothing"}))
	if err != nil {
		t.Fatal(err)
	}
	for name, want := range map[string]string{"l/f": "found", "m": "found", "loop": "too many links", "gone": "not exist", "m/x": "not exist"} {
		if text, err := fs.ReadFile(fsys, name); !strings.Contains(fmt.Sprint(string(text), err), want) {
			t.Errorf("%s: got %q, %v; want %s", name, text, err, want)
		}
	}
}

func TestRefusals(t *testing.T) {
	altered := func(alter func(*zip.FileHeader)) []entry { return []entry{{"a", "text", alter}} }
	var tooMany, oversized []entry
	for i := range maxEntries/400 + 1 {
		tooMany = append(tooMany, entry{name: fmt.Sprint(i, strings.Repeat("/d", 400))})
	}
	for i := range 5 {
		oversized = append(oversized, entry{fmt.Sprint(i), "x", func(h *zip.FileHeader) { h.CompressedSize64 = 200 }})
	}
	for i, tc := range []struct {
		entries []entry
		want    string
	}{
		{[]entry{{name: "../a"}}, "leads outside"},
		{[]entry{{name: `a\..\..\b`}}, "leads outside"},
		{[]entry{{name: "/a"}}, "leads outside"},
		{[]entry{{name: `C:\a`}}, "leads outside"},
		{[]entry{{name: "a", text: "->/b"}}, "link that leads outside"},
		{[]entry{{name: "top/a", text: "->../b"}}, "link that leads outside"},
		{[]entry{{name: "a", text: "->."}, {name: "b", text: "->a/.."}}, "link that leads outside"},
		{[]entry{{name: "a/b"}, {name: `a\b`}}, "name of another"},
		{[]entry{{name: "a", text: "->c"}, {name: "a/b"}}, "name of another"},
		{altered(func(h *zip.FileHeader) { h.Flags |= 1 }), "encrypted"},
		{altered(func(h *zip.FileHeader) { h.Method = 14 }), "method 14"},
		{altered(func(h *zip.FileHeader) { h.SetMode(fs.ModeNamedPipe) }), "neither a file"},
		{altered(func(h *zip.FileHeader) { h.UncompressedSize64 = 1 << 20 }), "false size"},
		{altered(func(h *zip.FileHeader) { h.UncompressedSize64 = 1 << 40 }), "limit of 4 GiB"},
		{oversized, "more bytes than it has"},
		{tooMany, "200000 entries"},
	} {
		if _, err := open(makeZip(t, tc.entries...)); !strings.Contains(fmt.Sprint(err), tc.want) {
			t.Errorf("%d: got %v; want %s", i, err, tc.want)
		}
	}
}

func TestDamageShowsWithinTheStatedSize(t *testing.T) {
	for i, alter := range []func(*zip.FileHeader){
		func(h *zip.FileHeader) { h.UncompressedSize64 = 0 },
		func(h *zip.FileHeader) { h.UncompressedSize64-- },
		func(h *zip.FileHeader) { h.UncompressedSize64++ },
		func(h *zip.FileHeader) { h.CRC32++ },
	} {
		fsys, err := open(makeZip(t, entry{"a", "some text", alter}))
		if err != nil {
			t.Fatal(err)
		}
		f, err := fsys.Open("a")
		if err == nil {
			info, _ := f.Stat()
			_, err = io.ReadFull(f, make([]byte, info.Size()))
		}
		if !strings.Contains(fmt.Sprint(err), "damaged") {
			t.Errorf("%d: got %v", i, err)
		}
	}
}

func FuzzRead(f *testing.F) {
	f.Add(makeZip(f, validEntries("top/")...))
	f.Add(makeZip(f, entry{name: "a/b"}, entry{name: "a"}, entry{name: "a/b/c"}, entry{name: "/../d"}, entry{name: "a/.."}))
	f.Fuzz(func(t *testing.T, data []byte) {
		if class, err := readWork(bytes.NewReader(data), int64(len(data)), "", true); err == nil {
			if err := fs.WalkDir(class, ".", func(_ string, _ fs.DirEntry, err error) error { return err }); err != nil {
				t.Fatal(err)
			}
		}
		fsys, err := open(data)
		if err != nil {
			return
		}
		err = fs.WalkDir(fsys, ".", func(name string, _ fs.DirEntry, err error) error {
			if text, readErr := fs.ReadFile(fsys, name); readErr == nil {
				if info, err := fs.Stat(fsys, name); err != nil || info.Size() != int64(len(text)) {
					t.Errorf("%q gives %d bytes, but is %v, %v", name, len(text), info, err)
				}
			}
			return err
		})
		if err != nil {
			t.Error(err)
		}
	})
}
