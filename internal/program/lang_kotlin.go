package program

import (
	"archive/zip"
	"bytes"
	"context"
	"errors"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"

	"github.com/judge/judge/internal/base/lazy"
)

// kotlinHooks start Kotlin's compiler in a JVM directly, because its script starts two.
// A source does not name the files that it uses, so a program of several files is a folder.
type kotlinHooks struct{ utf8Hooks }

var (
	kotlinMain    = lazy.Regexp(`\bfun\s+main\s*\(`)
	kotlinLibrary = lazy.Regexp(`(?m)^\s*java\.class\.path = (/.*)/kotlin-[\w-]+\.jar$`)
)

func (kotlinHooks) isMain(_ *snapshot, f *source) bool { return kotlinMain().Match(stripCode(f.data)) }

// startError reads the manifest, in which the compiler names a main function only if
// there is exactly one.
func (kotlinHooks) startError(l *language, dir string) string {
	jar, err := zip.OpenReader(filepath.Join(dir, outputName+".jar"))
	if err != nil {
		return "" // a user's compile command makes something else
	}
	defer jar.Close()
	manifest, err := fs.ReadFile(jar, "META-INF/MANIFEST.MF")
	if err != nil || !slices.Contains(l.Run, "-jar") || bytes.Contains(manifest, []byte("Main-Class:")) {
		return ""
	}
	return "there must be exactly one function main, at the top level or marked @JvmStatic"
}

// standards has the last of Kotlin 1, which the big judges offer.
func (kotlinHooks) standards() []standard {
	return []standard{{version: "1.9", name: "Kotlin 1.9", flags: []string{"-language-version=1.9"}}}
}

// fallbacks spares a second slow compile unless a function such as toLowerCase was withdrawn.
func (kotlinHooks) fallbacks(messages string, _ func(string, ...string) string) []string {
	if strings.Contains(messages, "is deprecated") {
		return []string{"1.9"}
	}
	return nil
}

func (kotlinHooks) sample() string { return "fun main() {}\n" }

func (kotlinHooks) probe(ctx context.Context, t *toolchain) error {
	// conda's script works only in an activated environment.
	var env []string
	if prefix := filepath.Dir(filepath.Dir(realPath(t.Path))); fileStamp(prefix+"/conda-meta") != "" {
		env = []string{"CONDA_PREFIX=" + prefix}
		if jvm := prefix + "/lib/jvm"; fileStamp(jvm) != "" {
			env = append(env, "JAVA_HOME="+jvm)
		}
	}
	// The compiler takes seconds to start, so it is started only in Java 8, which has no dry run.
	argv := []string{t.Path, "-J-XshowSettings:properties", "-J-XX:-UsePerfData", "-version"}
	out, err := runTrusted(ctx, env, append(argv, "-J--dry-run")...)
	if err != nil {
		if out, err = runTrusted(ctx, env, argv...); err != nil {
			return err
		}
	}
	jvm, library := javaHome().FindStringSubmatch(out), kotlinLibrary().FindStringSubmatch(out)
	if jvm == nil || library == nil {
		return errors.New("it does not say where it is installed")
	}
	root, lib := strings.TrimSuffix(jvm[1], "/jre"), library[1]
	compiler := filepath.Join(lib, "kotlin-compiler.jar")
	jar, err := zip.OpenReader(compiler)
	if err != nil {
		return err
	}
	defer jar.Close()
	version, err := fs.ReadFile(jar, "META-INF/compiler.version")
	if err != nil {
		return err
	}
	t.Identity = fileStamp(compiler) + fileStamp(filepath.Join(root, "bin", "java"))
	t.Version, t.Path = "Kotlin "+firstLine(string(version)), filepath.Join(filepath.Dir(lib), "bin", "kotlinc")
	t.Values["{bin}"], t.Values["{lib}"], t.Env = []string{filepath.Join(root, "bin")}, []string{lib}, []string{"JAVA_HOME=" + root}
	t.Readable = slices.Concat(jvmPaths(root), nonSystem(lib), nonSystem(t.Path))
	t.dependOn(filepath.Join(root, "bin", "java"))
	t.dependOn(compiler)
	return nil
}
