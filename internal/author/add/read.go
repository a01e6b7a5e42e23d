package add

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/judge/judge/internal/base/fsutil"
	"github.com/judge/judge/internal/base/units"
)

// MaxSize stops an endless input before it takes all memory.
const MaxSize = units.GiB

var errTooLarge = errors.New("it is over 1 GiB; a generator suits a test of that size")

// Stdin is the path that stands for standard input.
const Stdin = "-"

// Read returns the inputs that paths name: files, folders or [Stdin], which it
// gets from stdin. answer, if not "", is the path of the only input's answer.
// Every error but that of ctx is a [UsageError].
//
// NAME.ans or NAME.out answers NAME.in if both are in a folder or both are named.
// One that is merely next to a named file is ignored: it may be a wrong program's output.
func Read(ctx context.Context, paths []string, answer string, stdin func() io.Reader) (inputs []Input, warnings []string, err error) {
	var files []string
	for _, path := range paths {
		if info, err := os.Stat(path); path == Stdin || err != nil || !info.IsDir() {
			files = append(files, path)
			continue
		}
		found, skipped, err := listFolder(path)
		if err != nil {
			return nil, nil, err
		}
		if len(skipped) > 0 {
			warnings = append(warnings, fmt.Sprintf("skipped %s: an input is NAME.in, and its answer NAME.ans", fsutil.AndMore(skipped[0], len(skipped)-1)))
		}
		files = append(files, found...)
	}
	files, answers, err := pair(files)
	switch {
	case err != nil:
		return nil, nil, err
	case answer != "" && len(files) > 1:
		return nil, nil, usageErrorf("--answer goes with one input, not %d; for several, put NAME.ans beside each NAME.in in a folder", len(files))
	case answer == Stdin && files[0] == Stdin:
		return nil, nil, usageErrorf("the input and its answer cannot both come from stdin; put one in a file")
	}

	for _, file := range files {
		in := Input{Source: file}
		if file == Stdin {
			in.Source = "stdin"
		}
		// The answer comes first, so that a missing one is reported before the user types the input.
		if path := cmp.Or(answer, answers[trimExt(file)]); path != "" {
			if in.Answer, err = readFile(ctx, path, stdin); err != nil {
				return nil, nil, err
			}
		}
		if in.Text, err = readFile(ctx, file, stdin); err != nil {
			return nil, nil, err
		}
		inputs = append(inputs, in)
	}
	return inputs, warnings, nil
}

func extension(file string) string { return strings.ToLower(filepath.Ext(file)) }

func trimExt(file string) string { return filepath.Clean(strings.TrimSuffix(file, filepath.Ext(file))) }

func isAnswer(file string) bool { return extension(file) == ".ans" || extension(file) == ".out" }

// pair splits files into inputs and, by path without extension, their answers.
func pair(files []string) (inputs []string, answers map[string]string, err error) {
	inputs, answers = slices.DeleteFunc(slices.Clone(files), isAnswer), map[string]string{}
	bases := map[string]bool{}
	for _, file := range inputs {
		if file == Stdin && bases[file] {
			return nil, nil, usageErrorf("stdin can be read only once; name %q once", Stdin)
		}
		bases[trimExt(file)] = true
	}
	for _, file := range files {
		switch other := answers[trimExt(file)]; {
		case !isAnswer(file):
		case len(files) == 1: // a file named alone is the input
			inputs = files
		case !bases[trimExt(file)]:
			return nil, nil, usageErrorf("%s is an answer to none of the inputs; name its NAME.in too, or pass it with --answer", file)
		case other != "" && other != file:
			return nil, nil, usageErrorf("%s and %s answer the same input; remove one", other, file)
		default:
			answers[trimExt(file)] = file
		}
	}
	return inputs, answers, nil
}

// listFolder returns the inputs in and below dir, with their answers. They are
// the .in files or, if there is none, the .txt files and those with no extension.
func listFolder(dir string) (files, skipped []string, err error) {
	var all []string
	err = fs.WalkDir(os.DirFS(dir), ".", func(file string, entry fs.DirEntry, err error) error {
		if err != nil || file == "." {
			return err
		}
		name := strings.ToLower(entry.Name())
		junk := (fsutil.Dotfile | fsutil.Metadata).Matches(name)
		switch {
		case junk && entry.IsDir():
			return fs.SkipDir
		case !junk && !entry.IsDir() && (!strings.HasPrefix(name, "readme") || extension(name) == ".in"):
			all = append(all, filepath.Join(dir, file))
		}
		return nil
	})
	if err != nil {
		return nil, nil, usageErrorf("cannot read the folder %q: %w", dir, err)
	}
	// Shorter names come first, so 2 is before 10.
	slices.SortFunc(all, func(a, b string) int {
		return cmp.Or(cmp.Compare(filepath.Dir(a), filepath.Dir(b)), cmp.Compare(len(a), len(b)), cmp.Compare(a, b))
	})

	extensions := []string{".in"}
	if !slices.ContainsFunc(all, func(file string) bool { return extension(file) == ".in" }) {
		extensions = []string{".txt", ""}
	}
	bases := map[string]bool{}
	for _, file := range all {
		bases[trimExt(file)] = bases[trimExt(file)] || slices.Contains(extensions, extension(file))
	}
	for _, file := range all {
		if !slices.Contains(extensions, extension(file)) && (!isAnswer(file) || !bases[trimExt(file)]) {
			skipped = append(skipped, file)
			continue
		}
		if info, err := os.Stat(file); err == nil && !info.Mode().IsRegular() {
			return nil, nil, usageErrorf("%s is not an ordinary file; replace or remove it", file)
		}
		files = append(files, file)
	}
	if len(files) == 0 {
		return nil, nil, usageErrorf("the folder %q has no inputs; call them NAME.in, or name the files", dir)
	}
	return files, skipped, nil
}

// readFile never returns nil content. It returns when ctx ends, even if a pipe blocks.
func readFile(ctx context.Context, path string, stdin func() io.Reader) ([]byte, error) {
	var text []byte
	done := make(chan error, 1)
	go func() {
		var err error
		text, err = readAll(path, stdin)
		done <- err
	}()
	select {
	case <-ctx.Done():
		return nil, ctx.Err()
	case err := <-done:
		if err != nil {
			return nil, usageErrorf("cannot read %q: %w", path, fsutil.Cause(err))
		}
		return text, nil
	}
}

func readAll(path string, stdin func() io.Reader) ([]byte, error) {
	var r io.Reader
	if path == Stdin {
		r = stdin()
	} else {
		f, err := os.Open(path)
		if err != nil {
			return nil, err
		}
		defer f.Close()
		if info, err := f.Stat(); err == nil && info.Size() > MaxSize {
			return nil, errTooLarge
		}
		r = f
	}
	text, err := io.ReadAll(fsutil.Limit(r, MaxSize))
	if errors.Is(err, fsutil.ErrTooLarge) {
		return nil, errTooLarge
	}
	return text, err
}
