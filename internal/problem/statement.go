package problem

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"strings"

	"github.com/judge/judge/internal/base/fsutil"
	"github.com/judge/judge/internal/base/units"
)

const maxStatementSize = 8 * units.MiB

// ReadStatement returns the bytes of one of a problem's Statements.
func ReadStatement(f File) ([]byte, error) {
	text, err := fsutil.ReadFile(f.FS, f.Path, maxStatementSize)
	if errors.Is(err, fsutil.ErrTooLarge) {
		err = fmt.Errorf("%w; keep pictures and data in files of their own", err)
	}
	if err != nil {
		return nil, fmt.Errorf("cannot read the statement %s: %w", cmp.Or(f.Disk, f.Path), err)
	}
	return text, nil
}

func (l *loader) statements() error {
	entries, err := l.readDir(".")
	if err != nil {
		return err
	}
	l.p.Statements = map[string]File{}
	for _, entry := range entries {
		name := strings.ToLower(entry.Name())
		rest, ok := strings.CutPrefix(name, "statement.")
		if !ok || path.Ext(name) != ".md" {
			continue
		}
		lang := "en"
		if rest != "md" {
			lang = strings.TrimSuffix(rest, ".md")
		}
		kind, err := l.entryType(".", entry)
		other, taken := l.p.Statements[lang]
		switch {
		case err != nil:
			l.p.warn("%v", err)
		case !kind.IsRegular() || lang == "" || strings.Trim(lang, "abcdefghijklmnopqrstuvwxyz0123456789-_") != "":
			l.p.warn("skipped %s: a statement is a file named statement.md or, by its language, like statement.ko.md", l.Show(entry.Name()))
		case taken:
			l.p.warn("skipped %s: %s is the statement in that language", l.Show(entry.Name()), other.Path)
		default:
			l.p.Statements[lang] = *l.file(entry.Name())
		}
	}
	return nil
}
