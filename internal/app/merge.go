package app

import (
	"context"
	"io"
	"os"

	"github.com/judge/judge/internal/base/fsutil"
	"github.com/judge/judge/internal/result"
)

// Merge is `judge report`. It reads result files, where "-" is stdin, and joins them. If
// against names one more, the batch lists what has changed since that. The warnings say
// why the batch may not be the whole of one grading.
func Merge(ctx context.Context, files []string, against string, stdin io.Reader) (b *result.Batch, warnings []string, err error) {
	limitHeapGrowth()
	var old resultFile
	if against != "" {
		if old, err = readResults(ctx, against, stdin); err != nil {
			return nil, nil, err
		}
	}
	var parts []result.Part
	for _, name := range files {
		f, err := readResults(ctx, name, stdin)
		if err != nil {
			return nil, nil, err
		}
		if old.single && f.single && len(files) == 1 { // two runs of one program, named only by their files
			old.Submissions[0].Path = f.Submissions[0].Path
		}
		parts = append(parts, f.Part)
	}
	b, warnings = result.Merge(parts)
	if b.Changes = nil; against != "" {
		b.Changes = result.Compare(old.Batch, b)
	}
	return b, warnings, nil
}

type resultFile struct {
	result.Part
	single bool // the result of `judge run`
}

// readResults gives up when ctx ends, since stdin or a pipe may never end.
func readResults(ctx context.Context, name string, stdin io.Reader) (resultFile, error) {
	var f resultFile
	done := make(chan error, 1)
	go func() { done <- f.read(name, stdin) }()
	select {
	case <-ctx.Done():
		return resultFile{}, ctx.Err()
	case err := <-done:
		if err != nil {
			return f, Usagef("%s: %w", f.Name, fsutil.Cause(err))
		}
		return f, nil
	}
}

func (f *resultFile) read(name string, from io.Reader) (err error) {
	if f.Name = "stdin"; name != "-" {
		f.Name = name
		file, err := os.Open(name)
		if err != nil {
			return err
		}
		defer file.Close()
		from = file
	}
	f.Batch, f.single, err = result.Read(from, f.Name)
	return err
}
