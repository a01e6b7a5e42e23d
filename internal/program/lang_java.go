package program

import (
	"context"
	"errors"
	"io/fs"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/judge/judge/internal/base/lazy"
)

type javaHooks struct{ utf8Hooks }

// A javaOutline is what the judge must know of a source before it is compiled.
type javaOutline struct {
	pkg      string
	types    []string // the top-level ones
	public   string
	mains    []string // classes with a main method, as Outer$Inner; "" is the file's implicit class
	mentions []string // every name, with its qualifiers
}

var (
	javaToken    = lazy.Regexp(`[\pL\pN_$]+(?:\.[\pL\pN_$]+)*|[{}();]`)
	javaWildcard = lazy.Regexp(`\bimport\s+([\w.]+)\.\*`)
)

const standardClasses = `ArrayDeque ArrayList Arrays BigInteger BitSet Calendar Collections Comparator Date Deque HashMap
HashSet Integer LinkedList List Map Math Point PriorityQueue Queue Random Scanner Set Stack String TreeMap TreeSet Vector`

func outlineJava(text []byte) (o javaOutline) {
	tokens := javaToken().FindAllString(string(stripCode(text)), -1)
	at := func(i int) string {
		if i < 0 || i >= len(tokens) {
			return ""
		}
		return tokens[i]
	}
	var open []string // for each open brace, the type that it belongs to, if any
	var declared string
	var public, static bool
	var instanceMains []string
	for i, token := range tokens {
		switch token {
		case "package":
			if o.pkg == "" && at(i+2) == ";" {
				o.pkg = at(i + 1)
			}
		case "public":
			public = true
		case "static":
			static = true
		case "class", "interface", "enum", "record":
			if name := at(i + 1); declared == "" && name != "" && isWordByte(name[0]) {
				if declared = name; len(open) == 0 {
					o.types = append(o.types, name)
				}
				if len(open) == 0 && public && o.public == "" {
					o.public = name
				}
			}
		case "main":
			// The parameters are none, or an array of strings.
			params := tokens[min(i+2, len(tokens)):min(i+8, len(tokens))]
			params = params[:max(slices.Index(params, ")"), 0)]
			strs := len(params) <= 3 && (slices.Contains(params, "String") || slices.Contains(params, "java.lang.String"))
			if at(i-1) != "void" || at(i+1) != "(" || len(open) > 8 || slices.Contains(open, "") {
				break
			}
			if class := strings.Join(open, "$"); static && strs {
				o.mains = append(o.mains, class)
			} else if strs || at(i+2) == ")" {
				instanceMains = append(instanceMains, class) // valid since Java 25
			}
		case "{":
			open = append(open, declared)
			declared, public, static = "", false, false
		case "}":
			open = open[:max(len(open)-1, 0)]
			fallthrough
		case ";":
			declared, public, static = "", false, false
		case "(", ")":
		default:
			o.mentions = append(o.mentions, token)
		}
	}
	if o.mains == nil {
		o.mains = instanceMains
	}
	slices.Sort(o.mentions)
	o.mentions = slices.Compact(o.mentions)
	return o
}

// addImports adds each file that is named after a class that the source mentions.
// javac compiles only those that it needs.
func (javaHooks) addImports(s *snapshot, f *source) {
	if s.folder || s.spec.Alone {
		return
	}
	o := outlineJava(f.data)
	roots := []location{s.top()}
	if o.pkg != "" && strings.HasSuffix(s.diskPath(f.dir()), "/"+strings.ReplaceAll(o.pkg, ".", "/")) {
		roots = append(roots, s.above(f.dir(), strings.Count(o.pkg, ".")+1))
	}
	roots = append(roots, s.searchPath("CLASSPATH")...)
	dirs := append([]location{f.dir()}, roots...)
	for _, m := range javaWildcard().FindAllSubmatch(f.data, 64) {
		for _, root := range roots {
			if pkg := string(m[1]); !strings.HasPrefix(pkg, "java.") {
				dirs = append(dirs, location{root.root, path.Join(root.path, strings.ReplaceAll(pkg, ".", "/"))})
			}
		}
	}
	for _, name := range o.mentions {
		parts := strings.Split(name, ".")
		class := slices.IndexFunc(parts, func(part string) bool { return part != strings.ToLower(part) })
		if class < 0 || slices.Contains(o.types, parts[class]) {
			continue
		}
		// A neighbouring Stack.java with a main method is another solution, not an import.
		accept := func(text []byte) bool {
			return !slices.Contains(strings.Fields(standardClasses), parts[class]) || len(outlineJava(text).mains) == 0
		}
		for _, dir := range dirs {
			s.addImport(f, dir, path.Join(parts[:class+1]...)+".java", accept)
		}
	}
}

func (javaHooks) isMain(_ *snapshot, f *source) bool { return len(outlineJava(f.data).mains) > 0 }

func (javaHooks) allowsSeveralMains() bool { return true }

func (javaHooks) mentions(f *source) []string {
	o := outlineJava(f.data)
	return slices.DeleteFunc(strings.Split(strings.Join(o.mentions, "."), "."), func(word string) bool { return slices.Contains(o.types, word) })
}

// arrange puts each file where javac expects its public class, and picks the
// class to run.
func (javaHooks) arrange(s *snapshot) {
	for _, f := range s.files {
		f.staged = ""
	}
	for _, f := range s.files {
		o := outlineJava(f.data)
		stem := strings.TrimSuffix(path.Base(f.path), path.Ext(f.path))
		switch {
		case slices.Contains(o.mains, ""):
			stem = "Main"
		case o.public != "":
			stem = o.public
		case !isSafeName(stem + ".java"):
			stem = "Main"
		}
		dir := path.Join("src", strings.ReplaceAll(o.pkg, ".", "/"))
		if len(dir+stem) > 200 {
			dir, stem = "src", "Main" // no file could have such a name, and javac will say so
		}
		for s.hasStaged(path.Join(dir, stem+".java")) {
			dir += "/_" // a duplicate class, which javac reports
		}
		if f.staged = path.Join(dir, stem+".java"); f != s.main {
			continue
		}
		if len(o.mains) == 0 {
			s.startError = "no class has a method public static void main(String[] args)"
			continue
		}
		class := o.mains[0]
		for _, preferred := range []string{"Main", o.public} {
			if slices.Contains(o.mains, preferred) {
				class = preferred
			}
		}
		if class == "" {
			class = stem
		}
		s.extra["{class}"] = []string{strings.TrimPrefix(o.pkg+"."+class, ".")}
	}
}

func (javaHooks) sample() string {
	return "class Sample { public static void main(String[] args) {} }\n"
}

func (javaHooks) standards() []standard {
	return numberedStandards("Java ", "--release=", "8", "11", "17", "21", "25")
}

// javaClash matches the errors about a name that a later Java has taken.
var javaClash = lazy.Regexp(`as of release|restricted (?:identifier|type)|underscore not allowed|is ambiguous|cannot (?:implement|override)`)

func (javaHooks) fallbacks(messages string, _ func(string, ...string) string) []string {
	if javaClash().MatchString(messages) {
		return []string{"8", "11"}
	}
	return nil
}

var (
	javaHome    = lazy.Regexp(`(?m)^\s*java\.home = (/.*)$`)
	javaVersion = lazy.Regexp(`(?m)^\s*java\.runtime\.version = (.*)$`)
)

func (javaHooks) probe(ctx context.Context, t *toolchain) error {
	out, err := runTrusted(ctx, nil, t.Path, "-J-XshowSettings:properties", "-J-XX:-UsePerfData", "-version")
	if err != nil {
		return err
	}
	home, version := javaHome().FindStringSubmatch(out), javaVersion().FindStringSubmatch(out)
	if home == nil || version == nil {
		return errors.New("it does not say where it is installed")
	}
	root := strings.TrimSuffix(home[1], "/jre") // Java 8 reports the JRE
	t.Version, t.Path, t.Readable = "Java "+version[1], filepath.Join(root, "bin", "javac"), jvmPaths(root)
	if fileStamp(t.Path) == "" || fileStamp(filepath.Join(root, "bin", "java")) == "" {
		return errors.New(root + " lacks bin/javac or bin/java")
	}
	return nil
}

// jvmPaths returns what the JVM in root needs to read.
func jvmPaths(root string) []string {
	paths := nonSystem(root)
	if prefix, ok := strings.CutSuffix(root, "/lib/jvm"); ok {
		paths = append(paths, prefixPaths(prefix, "lib")...) // conda's shared libraries
	}
	// Distributions keep a JDK's settings in /etc, behind links.
	_ = filepath.WalkDir(root, func(file string, d fs.DirEntry, err error) error {
		if err != nil || d.Type() != fs.ModeSymlink {
			return nil
		}
		if parts := strings.SplitN(realPath(file), "/", 4); len(parts) == 4 && parts[1] == "etc" && strings.Contains(parts[2], "java") {
			if dir := "/etc/" + parts[2]; !slices.Contains(paths, dir) {
				paths = append(paths, dir)
			}
		}
		return nil
	})
	return paths
}
