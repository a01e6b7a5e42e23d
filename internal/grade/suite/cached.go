package suite

import (
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"io"
	"os"
	"sync/atomic"

	"github.com/judge/judge/internal/base/spool"
	"github.com/judge/judge/internal/grade/testcase"
	"github.com/judge/judge/internal/program/cache"
	"github.com/judge/judge/internal/program/fault"
	"github.com/judge/judge/internal/program/warm"
)

const (
	// smallSize is the most that a test holds in memory. Up to here a copy costs
	// less than the further system calls of a file.
	smallSize = 32 << 10

	// adHocSize is the same limit for data that is not a test. It is larger because a
	// search makes many inputs, and each one that goes to a file stays in the cache.
	adHocSize = 8 << 20

	inputNamespace = "input"

	// contentNamespace holds files under the digest of their content.
	contentNamespace = "content"
)

// The last byte of a record says where the data is.
const (
	inRecord = 'r' // in the bytes before it
	inFile   = 'f' // in the file entry of the same key
)

// A producer writes the same data whenever it is called.
type producer func(ctx context.Context, w io.Writer) error

// fresh returns write with no warm run and no quick build.
func fresh(write producer) producer {
	return func(ctx context.Context, w io.Writer) error { return write(Ordinary(warm.Without(ctx)), w) }
}

// cached returns what write makes, calling it only if the cache lacks that, and with fresh runs.
// Small data lives in a record, which costs a third of a file entry to find.
func (s *Suite) cached(ctx context.Context, kind, key string, write producer) (testcase.Data, error) {
	store, write := s.Builder.Cache, fresh(write)
	record, err := store.Bytes(ctx, kind, key, func() ([]byte, error) {
		out, err := s.produce(ctx, smallSize, write)
		if err != nil {
			return nil, err
		}
		defer out.Close()
		if b, ok := out.Bytes(); ok {
			return append(b, inRecord), nil
		}
		_, err = store.File(ctx, kind, key, func(w io.Writer) error { return drain(out, w) })
		return []byte{inFile}, err
	})
	if err != nil {
		return testcase.Data{}, err
	}
	if last := len(record) - 1; last >= 0 && record[last] == inRecord {
		return testcase.Bytes(record[:last]), nil
	}
	return s.cachedFile(ctx, kind, key, func(ctx context.Context, w io.Writer) error {
		out, err := s.produce(ctx, smallSize, write)
		if err != nil {
			return err
		}
		defer out.Close()
		return drain(out, w)
	})
}

// collect returns what write makes, and caches nothing under a key. Its runs may be warm,
// but an error is from fresh ones.
func (s *Suite) collect(ctx context.Context, write producer) (testcase.Data, error) {
	var warmed atomic.Bool
	out, err := s.produce(warm.Track(ctx, &warmed), adHocSize, write)
	if err != nil && warmed.Load() {
		out, err = s.produce(ctx, adHocSize, fresh(write))
	}
	if err != nil {
		return testcase.Data{}, err
	}
	defer out.Close()
	if b, ok := out.Bytes(); ok {
		return testcase.Bytes(b), nil
	}
	digest, err := digestOf(out.Reader())
	if err != nil {
		return testcase.Data{}, err
	}
	if _, err := s.Builder.Cache.File(ctx, contentNamespace, digest, func(w io.Writer) error { return drain(out, w) }); err != nil {
		return testcase.Data{}, err
	}
	return s.cachedFile(ctx, contentNamespace, digest, func(context.Context, io.Writer) error {
		return errors.New("the cache was deleted while it was in use; run this again")
	})
}

// produce returns a spool with what write makes. Nothing checks that data, so write is
// called again after any disturbance of a program that it runs.
func (s *Suite) produce(ctx context.Context, inMemory int, write producer) (*spool.Spool, error) {
	var out *spool.Spool
	_, err := fault.Repeat(ctx, func(ctx context.Context) (failed bool, err error) {
		if out != nil {
			out.Close()
		}
		out = spool.New(inMemory, s.Builder.Cache.Temp)
		err = write(ctx, out)
		return true, cmp.Or(out.Err(), err) // a failure of the spool is the cause of any other
	})
	if err != nil {
		out.Close()
		return nil, err
	}
	return out, nil
}

func digestOf(r io.Reader) (string, error) {
	h := sha256.New()
	_, err := io.Copy(h, r)
	return hex.EncodeToString(h.Sum(nil)), err
}

func drain(out *spool.Spool, w io.Writer) error {
	_, err := io.Copy(w, out.Reader())
	return err
}

// A cachedFile is a file entry that is made again if it is deleted or damaged.
type cachedFile struct {
	entry cache.Entry
	stamp testcase.Stamp // when the entry was found valid
	find  func(ctx context.Context) (cache.Entry, error)
}

func (s *Suite) cachedFile(ctx context.Context, kind, key string, write producer) (testcase.Data, error) {
	find := func(ctx context.Context) (cache.Entry, error) {
		return s.Builder.Cache.File(ctx, kind, key, func(w io.Writer) error { return write(ctx, w) })
	}
	entry, err := find(ctx)
	if err != nil {
		return testcase.Data{}, err
	}
	c := &cachedFile{entry: entry, find: find}
	if f, err := os.Open(entry.Path); err == nil {
		if info, err := f.Stat(); err == nil && info.Size() == entry.Size {
			c.stamp = testcase.StampOf(f)
		}
		f.Close()
	}
	return testcase.FromFile(c, entry.Size, entry.Path), nil
}

func (c *cachedFile) Digest() (string, error) { return c.entry.Digest, nil }

func (c *cachedFile) Open(ctx context.Context) (*os.File, error) {
	if f, err := os.Open(c.entry.Path); err == nil {
		if testcase.StampOf(f) == c.stamp {
			return f, nil
		}
		f.Close()
	}
	entry, err := c.find(ctx)
	if err != nil {
		return nil, err
	}
	// With a generator that reads the clock, the answer would be another input's.
	if entry.Digest != c.entry.Digest {
		return nil, errors.New("the cache was deleted, and this test came out differently when it was made again; run this again")
	}
	return os.Open(entry.Path)
}
