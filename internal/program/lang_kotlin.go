package program

import (
	"archive/zip"
	"context"
	"errors"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
)

// kotlinHooks start Kotlin's compiler in a JVM directly, because its script starts two.
// A source does not name the files that it uses, so a program of several files is a folder.
type kotlinHooks struct{ utf8Hooks }

var (
	kotlinMain    = lazyRegexp(`\bfun\s+main\s*\(`)
	kotlinLibrary = lazyRegexp(`(?m)^\s*java\.class\.path = (/.*)/kotlin-[\w-]+\.jar$`)
)

func (kotlinHooks) isMain(_ *snapshot, f *source) bool { return kotlinMain().Match(stripCode(f.data)) }

func (h kotlinHooks) arrange(s *snapshot) {
	if !h.isMain(s, s.main) {
		s.startError = "there is no function main"
	}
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
