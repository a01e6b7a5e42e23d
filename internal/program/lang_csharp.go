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

var (
	monoPrefix  = lazyRegexp(`(?m) -> (/.*)/lib(?:64)?/mono/[^/]+/mcs\.exe`)
	monoVersion = lazyRegexp(`(?m)^Mono C# .*`)
)

// probe finds the installation in Mono's log of the assemblies that it loads.
func (csharpHooks) probe(ctx context.Context, t *toolchain) error {
	out, err := runTrusted(ctx, []string{"MONO_LOG_LEVEL=info", "MONO_LOG_MASK=asm"}, t.Path, "--version")
	if err != nil {
		return err
	}
	prefix := monoPrefix().FindStringSubmatch(out)
	if t.Version = monoVersion().FindString(out); prefix == nil || t.Version == "" {
		return errors.New("it does not say where it is installed")
	}
	t.Path = filepath.Join(prefix[1], "bin", "mcs")
	t.Readable = prefixPaths(prefix[1], "bin", "lib", "lib64")
	if len(t.Readable) > 0 {
		t.Readable = append(t.Readable, prefixPaths(prefix[1], "etc/mono")...)
	}
	t.dependOn(filepath.Join(prefix[1], "bin", "mono"))
	return nil
}
