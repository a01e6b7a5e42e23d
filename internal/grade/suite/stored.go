package suite

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io"
	"math"
	"os"
	"strconv"

	"github.com/judge/judge/internal/base/textfile"
	"github.com/judge/judge/internal/grade/testcase"
	"github.com/judge/judge/internal/problem"
	"github.com/judge/judge/internal/program/cache"
)

// stored returns a file of the problem as clean text. Once fileDigest has been asked about
// it, other content is an error: all programs must be judged on the same tests.
func (s *Suite) stored(ctx context.Context, file *problem.File) (testcase.Data, error) {
	d, err := s.readStored(ctx, file)
	if first, ok := s.digests.Load(file); ok && err == nil {
		var digest string
		if digest, err = d.Digest(); err == nil && digest != first {
			err = errChanged
		}
	}
	if err != nil {
		return testcase.Data{}, cannotRead(file, err)
	}
	return d, nil
}

var errChanged = errors.New("it changed while the problem was in use; run this again when nothing is editing it")

func cannotRead(file *problem.File, err error) error {
	return fmt.Errorf("cannot read %s: %w", cmp.Or(file.Disk, file.Path), err)
}

// fileDigest returns the digest that a file of the problem had when it was first asked for.
func (s *Suite) fileDigest(ctx context.Context, file *problem.File) (string, error) {
	if first, ok := s.digests.Load(file); ok {
		return first.(string), nil
	}
	data, err := s.stored(ctx, file)
	if err != nil {
		return "", err
	}
	digest, err := data.Digest()
	if err != nil {
		return "", err
	}
	first, _ := s.digests.LoadOrStore(file, digest)
	return first.(string), nil
}

func (s *Suite) readStored(ctx context.Context, file *problem.File) (testcase.Data, error) {
	f, err := file.FS.Open(file.Path)
	if err != nil {
		return testcase.Data{}, err
	}
	defer f.Close()
	if file.Verbatim {
		return s.collect(ctx, func(_ context.Context, w io.Writer) error {
			_, err := io.Copy(w, f)
			return err
		})
	}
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

	large := &storedFile{file: file, suite: s}
	if disk, ok := f.(*os.File); ok {
		large.stamp = testcase.StampOf(disk)
		large.key = large.stamp.Key()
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
			if key := testcase.StampOf(disk).Key(); key != "" {
				large.key = key + " " + name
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
		h := sha256.New()
		if _, err = io.Copy(w, textfile.NewReader(io.TeeReader(f, h))); err == nil && hex.EncodeToString(h.Sum(nil)) != digest {
			return errChanged
		}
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
	suite *Suite
	stamp testcase.Stamp // when it was found, if it is on disk
	key   string         // changes whenever the content does; "" if that cannot be known
}

func (s *storedFile) Open(context.Context) (*os.File, error) {
	f, err := s.file.FS.Open(s.file.Path)
	if err != nil {
		return nil, cannotRead(s.file, err)
	}
	disk, ok := f.(*os.File)
	if !ok || !s.unchanged(disk) {
		f.Close()
		return nil, cannotRead(s.file, errChanged)
	}
	return disk, nil
}

// unchanged reports whether f is known to hold what the file held when it was found.
func (s *storedFile) unchanged(f *os.File) bool {
	if testcase.StampOf(f) == s.stamp {
		return true
	}
	first, ok := s.suite.digests.Load(s.file)
	if !ok {
		return false
	}
	digest, err := digestOf(io.NewSectionReader(f, 0, math.MaxInt64))
	return err == nil && digest == first
}

func (s *storedFile) Digest() (string, error) { return s.scan("digest", digestOf) }

// scan returns what compute makes of the content, and caches that under the key.
func (s *storedFile) scan(name string, compute func(io.Reader) (string, error)) (string, error) {
	const kind = "fact"
	store, key := s.suite.Builder.Cache, cache.Key(name, s.key)
	if s.key != "" {
		if known, ok := store.Get(kind, key); ok {
			return string(known), nil
		}
	}
	f, err := s.file.FS.Open(s.file.Path)
	if err != nil {
		return "", err
	}
	defer f.Close()
	value, err := compute(f)
	if disk, ok := f.(*os.File); ok && testcase.StampOf(disk) != s.stamp {
		return "", errChanged
	}
	if err == nil && s.key != "" {
		_ = store.Put(kind, key, []byte(value)) // a failure costs one more scan
	}
	return value, err
}
