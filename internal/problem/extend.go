package problem

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"slices"

	"github.com/judge/judge/internal/base/fsutil"
	"github.com/judge/judge/internal/base/textfile"
)

// Extend adds the tests/ of a folder to a built-in problem, and sets Dir and
// Origin. fsys and dir are as for [Load]. A copy of one of the problem's own
// tests is not added again. After an error the problem is unchanged.
func (p *Problem) Extend(fsys fs.FS, dir string) error {
	f, err := NewTree(fsys, p.ID, dir)
	if err != nil {
		return err
	}
	next := *p
	next.Tests = slices.Clone(p.Tests)
	added, err := f.storedTests(&next)
	if err != nil {
		return err
	}
	index := make(map[string]int, len(p.Tests))
	for i, t := range p.Tests {
		index[t.Name] = i
	}
	for _, t := range added {
		if i, taken := index[t.Name]; !taken {
			next.Tests = append(next.Tests, t)
		} else if err := f.merge(&next.Tests[i], t); err != nil {
			return err
		}
	}
	f.noteUnanswered(&next)
	next.sortTests()
	next.findSpec(f)
	f.findValidationCases(&next, "")
	if dir != "" {
		next.Dir, next.Origin = dir, p.Origin+" + "+dir
	}
	*p = next
	return nil
}

// merge checks that t is a copy of the built-in test own, and takes its answer if own has none.
func (f Tree) merge(own *Test, t Test) error {
	if own.Input == nil {
		return fmt.Errorf("%s has the name of the built-in generated test %q; rename the file", f.Show(t.Input.Path), t.Name)
	}
	if err := f.checkCopy(own.Input, t.Input, t.Name); err != nil {
		return err
	}
	switch {
	case t.Answer == nil:
	case own.Answer == nil:
		own.Answer = t.Answer
	default:
		return f.checkCopy(own.Answer, t.Answer, t.Name)
	}
	return nil
}

func (f Tree) checkCopy(own, file *File, test string) error {
	want, err := fs.ReadFile(own.FS, own.Path)
	if err != nil {
		return err
	}
	const growth = 8 // of a text that is saved as UTF-32 with CRLF
	got, err := fsutil.ReadFile(file.FS, file.Path, growth*int64(len(want)+1))
	if err != nil && !errors.Is(err, fsutil.ErrTooLarge) {
		return f.explain(file.Path, err)
	}
	if err != nil || !bytes.Equal(textfile.Decode(want), textfile.Decode(got)) {
		return fmt.Errorf("%s differs from the built-in test %q; rename your test to keep both, or remove it", f.Show(file.Path), test)
	}
	return nil
}
