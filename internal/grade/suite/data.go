package suite

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"io"
	"os"

	"github.com/judge/judge/internal/problem"
)

// Data is an input or an answer. The zero Data is empty.
type Data struct {
	bytes []byte
	file  backing // nil if the content is in bytes
	size  int64
	path  string // a user's file with exactly this content, or ""

	rules problem.Rules // of the test whose input this is
}

// A backing is the file behind large Data.
type backing interface {
	open(ctx context.Context) (*os.File, error)
	digest() (string, error)
}

// A Reader is an *os.File or a *bytes.Reader, either of which reaches a program
// as a file.
type Reader interface {
	io.Reader
	io.ReaderAt
}

// Bytes returns b as Data, unchanged. The caller must leave b alone afterwards.
func Bytes(b []byte) Data { return Data{bytes: b, size: int64(len(b))} }

// Edited is Bytes for an input made from d: outputs for it are judged by the same rules.
func (d Data) Edited(b []byte) Data { return Data{bytes: b, size: int64(len(b)), rules: d.rules} }

// Size returns the length in bytes.
func (d Data) Size() int64 { return d.size }

// Open returns a reader of its own, and a function that releases it.
func (d Data) Open(ctx context.Context) (r Reader, release func(), err error) {
	if d.file == nil {
		return bytes.NewReader(d.bytes), func() {}, nil
	}
	f, err := d.file.open(ctx)
	if err != nil {
		return nil, nil, err
	}
	return f, func() { f.Close() }, nil
}

// Section is Open for a caller that wants the size too. Its Outer is a Reader.
func (d Data) Section(ctx context.Context) (r *io.SectionReader, release func(), err error) {
	whole, release, err := d.Open(ctx)
	if err != nil {
		return nil, nil, err
	}
	return io.NewSectionReader(whole, 0, d.size), release, nil
}

// Copy writes the content to w.
func (d Data) Copy(ctx context.Context, w io.Writer) error {
	r, release, err := d.Open(ctx)
	if err != nil {
		return err
	}
	defer release()
	_, err = io.Copy(w, r)
	return err
}

// Digest returns the SHA-256 of the content, in hex.
func (d Data) Digest() (string, error) {
	if d.file != nil {
		return d.file.digest()
	}
	sum := sha256.Sum256(d.bytes)
	return hex.EncodeToString(sum[:]), nil
}

func digestOf(r io.Reader) (string, error) {
	h := sha256.New()
	_, err := io.Copy(h, r)
	return hex.EncodeToString(h.Sum(nil)), err
}

// Path returns a file that holds exactly d, for a user to open. If there is none
// yet, it makes one in the cache.
func (s *Suite) Path(ctx context.Context, d Data) (string, error) {
	if d.path != "" {
		return d.path, nil
	}
	if f, ok := d.file.(*cachedFile); ok {
		return f.entry.Path, nil
	}
	digest, err := d.Digest()
	if err != nil {
		return "", err
	}
	entry, err := s.Builder.Cache.File(ctx, contentKind, digest, func(w io.Writer) error { return d.Copy(ctx, w) })
	return entry.Path, err
}
