package pack

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	"errors"
	"io/fs"
	"os"
	"slices"
	"testing"
	"time"

	"github.com/judge/judge/internal/base/testenv"
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// sample packs a new folder whose files were changed at the given time.
func sample(t testing.TB, changed time.Time) []byte {
	dir, outside := t.TempDir(), testenv.Write(t, t.TempDir()+"/outside", "no")
	for _, name := range []string{"tests/1.in", "run", ".timelimit", ".git/config", "key"} {
		must(t, os.Chtimes(testenv.Write(t, dir+"/"+name, name), changed, changed))
	}
	must(t, errors.Join(os.Chmod(dir+"/run", 0o700), os.Mkdir(dir+"/empty", 0o700)))
	for name, target := range map[string]string{"twin": "tests", "tests/loop": "..", "out": outside, "broken": "none", "alias": "key"} {
		must(t, os.Symlink(target, dir+"/"+name))
	}
	root, err := os.OpenRoot(dir)
	must(t, err)
	defer root.Close()
	var packed bytes.Buffer
	must(t, Write(t.Context(), &packed, []Tree{{"a/p", root.FS(), "."}}, []string{dir + "/key"}))
	return packed.Bytes()
}

func TestRoundTrip(t *testing.T) {
	packed, dir := sample(t, time.Now()), t.TempDir()
	if !bytes.Equal(packed, sample(t, time.Unix(1, 0))) {
		t.Error("the same content gives another pack")
	}
	must(t, Unpack(bytes.NewReader(packed), dir))
	var got []string
	files := os.DirFS(dir + "/a/p")
	must(t, fs.WalkDir(files, ".", func(name string, _ fs.DirEntry, err error) error {
		data, _ := fs.ReadFile(files, name)
		got = append(got, name+"="+string(data))
		return err
	}))
	want := []string{".=", ".timelimit=.timelimit", "empty=", "run=run", "tests=", "tests/1.in=tests/1.in", "twin=", "twin/1.in=tests/1.in"}
	if !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
	if info, err := fs.Stat(files, "run"); err != nil || info.Mode()&0o100 == 0 {
		t.Errorf("run is no longer executable: %v", err)
	}
	if Unpack(bytes.NewReader(packed[:len(packed)-1]), t.TempDir()) == nil {
		t.Error("a pack that is truncated is accepted")
	}
}

func gzipped(plain []byte) *bytes.Buffer {
	var b bytes.Buffer
	w, _ := gzip.NewWriterLevel(&b, gzip.NoCompression)
	_, _ = w.Write(plain)
	_ = w.Close()
	return &b
}

func FuzzUnpack(f *testing.F) {
	for _, h := range []tar.Header{
		{Name: "file"},
		{Name: "../escaped"},
		{Name: "link", Typeflag: tar.TypeSymlink, Linkname: ".."},
		{Name: "link", Typeflag: tar.TypeLink, Linkname: "../beside"},
	} {
		var plain bytes.Buffer
		w := tar.NewWriter(&plain)
		must(f, errors.Join(w.WriteHeader(&h), w.Close()))
		f.Add(plain.Bytes())
	}
	f.Fuzz(func(t *testing.T, plain []byte) {
		top := t.TempDir()
		beside, err := os.Stat(testenv.Write(t, top+"/beside", ""))
		must(t, errors.Join(err, os.Mkdir(top+"/in", 0o755)))
		_ = Unpack(gzipped(plain), top+"/in")
		if entries, _ := os.ReadDir(top); len(entries) != 2 {
			t.Errorf("wrote outside: %v", entries)
		}
		entries, _ := os.ReadDir(top + "/in")
		for _, entry := range entries {
			if info, err := entry.Info(); err != nil || info.Mode()&fs.ModeSymlink != 0 || os.SameFile(info, beside) {
				t.Errorf("%s may lead outside", entry.Name())
			}
		}
	})
}
