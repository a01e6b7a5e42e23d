package suite

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"strconv"
	"time"

	"golang.org/x/sys/unix"

	"github.com/judge/judge/internal/base/textfile"
	"github.com/judge/judge/internal/grade/testcase"
	"github.com/judge/judge/internal/problem"
	"github.com/judge/judge/internal/program/cache"
)

// stored returns a file of the problem as clean text.
func (s *Suite) stored(ctx context.Context, file *problem.File) (testcase.Data, error) {
	d, err := s.readStored(ctx, file)
	if err != nil {
		return testcase.Data{}, fmt.Errorf("cannot read %s: %w", cmp.Or(file.Disk, file.Path), err)
	}
	return d, nil
}

func (s *Suite) readStored(ctx context.Context, file *problem.File) (testcase.Data, error) {
	f, err := file.FS.Open(file.Path)
	if err != nil {
		return testcase.Data{}, err
	}
	defer f.Close()
	info, err := f.Stat()
	if err != nil {
		return testcase.Data{}, err
	}
	if info.Size() <= smallSize {
		raw := make([]byte, info.Size())
		if _, err := io.ReadFull(f, raw); err != nil {
			return testcase.Data{}, err
		}
		text := textfile.Decode(raw)
		d := testcase.Bytes(text)
		if bytes.Equal(text, raw) {
			d.Path = file.Disk
		}
		return d, nil
	}

	large := &storedFile{file: file, cache: s.Builder.Cache}
	if disk, ok := f.(*os.File); ok {
		large.stamp = stampOf(disk)
		clean, err := large.scan("clean", func(r io.Reader) (string, error) {
			clean, err := textfile.IsClean(r)
			return strconv.FormatBool(clean), err
		})
		if err != nil {
			return testcase.Data{}, err
		}
		if clean == "true" {
			return testcase.FromFile(large, info.Size(), file.Disk), nil
		}
	}
	if packed, ok := f.(packedFile); ok {
		if disk, name := packed.Packed(); disk != nil {
			if stamp := stampOf(disk); stamp != "" {
				large.stamp = stamp + " " + name
			}
		}
	}
	digest, err := large.Digest()
	if err != nil {
		return testcase.Data{}, err
	}
	return s.cachedFile(ctx, "cleaned", digest, func(_ context.Context, w io.Writer) error {
		f, err := file.FS.Open(file.Path)
		if err != nil {
			return err
		}
		defer f.Close()
		_, err = io.Copy(w, textfile.NewReader(f))
		return err
	})
}

// A packedFile is inside a zip file. The zip file's stamp saves unpacking it on every run.
type packedFile interface {
	Packed() (in *os.File, name string)
}

// A storedFile is a file of the problem that is too large to read on every run.
type storedFile struct {
	file  *problem.File
	cache *cache.Cache
	stamp string // changes whenever the content does; "" if that cannot be known
}

func (s *storedFile) Open(context.Context) (*os.File, error) {
	f, err := s.file.FS.Open(s.file.Path)
	if err != nil {
		return nil, err
	}
	disk, ok := f.(*os.File)
	if !ok {
		f.Close()
		return nil, fmt.Errorf("%s is no longer a file on disk", s.file.Path)
	}
	return disk, nil
}

func (s *storedFile) Digest() (string, error) { return s.scan("digest", digestOf) }

// scan returns what compute makes of the content, and caches that under the stamp.
func (s *storedFile) scan(name string, compute func(io.Reader) (string, error)) (string, error) {
	const kind = "fact"
	key := cache.Key(name, s.stamp)
	if s.stamp != "" {
		if known, ok := s.cache.Get(kind, key); ok {
			return string(known), nil
		}
	}
	f, err := s.file.FS.Open(s.file.Path)
	if err != nil {
		return "", err
	}
	defer f.Close()
	value, err := compute(f)
	if err == nil && s.stamp != "" {
		_ = s.cache.Put(kind, key, []byte(value)) // a failure costs one more scan
	}
	return value, err
}

// stampOf identifies the present content of f by what stat says. File times move
// in ticks, so a file changed in the present tick could change again unseen.
func stampOf(f *os.File) string {
	var st unix.Stat_t
	if unix.Fstat(int(f.Fd()), &st) != nil {
		return ""
	}
	tick := 25 * time.Millisecond
	if st.Ctim.Nsec == 0 {
		tick = 2 * time.Second
	}
	if time.Since(time.Unix(st.Ctim.Unix())) < tick {
		return ""
	}
	return fmt.Sprint(st.Dev, st.Ino, st.Size, st.Mtim.Nano(), st.Ctim.Nano())
}
