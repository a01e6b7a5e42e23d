package program

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"

	"github.com/judge/judge/internal/base/lazy"
)

// csharpHooks serve Mono. A source does not name the files that it uses, so a program of
// several files is a folder.
type csharpHooks struct{ utf8Hooks }

var csharpMain = lazy.Regexp(`\bstatic\s[^;{}()=]*\bMain\s*\(`)

func (csharpHooks) isMain(_ *snapshot, f *source) bool { return csharpMain().Match(stripCode(f.data)) }

// dotnetUsing matches the namespaces of .NET that editors add to a source unasked, and that
// Mono's default assemblies lack.
var dotnetUsing = lazy.Regexp(`\busing\s+((?:Microsoft\.(?:VisualBasic|Win32)|System\.(?:Collections\.Immutable|ComponentModel|Data|` +
	`Drawing|Formats|IO\.Pipelines|Net|Reflection|Runtime|Text\.(?:Encodings|Json|Unicode)|Threading\.(?:Channels|Tasks\.Dataflow)|` +
	`Transactions|Web|Xml))(?:\.\w+)*)\s*;`)

// arrange declares those namespaces, so that a using directive alone is no error.
func (csharpHooks) arrange(s *snapshot) {
	var empty []byte
	for _, f := range s.files {
		for _, m := range dotnetUsing().FindAllSubmatch(f.data, 100) {
			empty = fmt.Appendf(empty, "namespace %s {}\n", m[1])
		}
	}
	if empty != nil {
		s.files = append(s.files, &source{location: location{root: ownFiles}, staged: "judge-namespaces.cs", data: empty, unit: true})
	}
}

func (csharpHooks) sample() string { return "class Sample { static void Main() {} }\n" }

var (
	monoPrefix  = lazy.Regexp(`(?m) -> (/.*)/lib(?:64)?/mono/[^/]+/mcs\.exe`)
	monoVersion = lazy.Regexp(`(?m)^Mono C# .*`)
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
