package program

import (
	"context"
	"errors"
	"path/filepath"
)

// csharpHooks serve Mono. A source does not name the files that it uses, so a program of
// several files is a folder.
type csharpHooks struct{ utf8Hooks }

var csharpMain = lazyRegexp(`\bstatic\s[^;{}()=]*\bMain\s*\(`)

func (csharpHooks) isMain(_ *snapshot, f *source) bool { return csharpMain().Match(stripCode(f.data)) }

func (csharpHooks) sample() string { return "class Sample { static void Main() {} }\n" }

func (h csharpHooks) probe(ctx context.Context, t *toolchain) error {
	t.Path = realPath(t.Path)
	bin := filepath.Dir(t.Path)
	mono := filepath.Join(bin, "mono")
	if fileStamp(mono) == "" {
		return errors.New("there is no mono in " + bin)
	}
	version, err := runTrusted(ctx, nil, t.Path, "--version")
	if err != nil {
		return err
	}
	t.dependOn(mono)
	t.Version, t.Readable = firstLine(version), installPaths(t.Path)
	if len(t.Readable) > 0 {
		t.Readable = append(t.Readable, prefixPaths(filepath.Dir(bin), "etc/mono")...)
	}
	return nil
}
