package bundle

import (
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"slices"
	"strconv"
	"strings"
	"testing/fstest"

	"github.com/judge/judge/internal/author/lex"
	"github.com/judge/judge/internal/base/lazy"
	"github.com/judge/judge/internal/program"
)

const (
	prefix   = "judge_copy" // with a copy's number, it names its file and its namespace
	variable = "JUDGE_COPY"
)

// A layout is how one language's sources are bundled. Each copy has a file of its own, so that
// a compiler's error names the copy.
type layout struct {
	size      int // enough to share the compiler's start, and few enough that the first mutants come soon
	extension string
	flags     []string // C++ has none, which would need another precompiled header
	included  bool     // the main file names the copies, and the compiler is given only that
	eager     bool     // the global variables of all the copies are made at the start
	unchecked bool     // an index past an array's end may go unnoticed

	// copy returns a copy's file, and the code with which the main file starts it.
	copy func(name, text string) (file, start string)
	// main returns the main file, given those codes joined.
	main func(code program.Code, original, starts string) string
}

var layouts = map[string]layout{
	"cpp":    {size: 24, extension: ".h", included: true, eager: true, unchecked: true, copy: cppCopy, main: cppMain},
	"csharp": {size: 48, extension: ".cs", flags: []string{"-main:JudgeBundle"}, copy: csharpCopy, main: csharpMain},
	"go":     {size: 32, extension: ".go", eager: true, copy: goCopy, main: goMain},
	"java":   {size: 48, extension: ".java", flags: []string{"-XDshould-stop.ifError=FLOW"}, copy: javaCopy, main: javaMain},
	"kotlin": {size: 48, extension: ".kt", copy: kotlinCopy, main: kotlinMain},
	"rust":   {size: 24, extension: ".rs", flags: []string{"-Awarnings"}, included: true, copy: rustCopy, main: rustMain},
}

// programWide matches what a program may define only once, and so cannot be copied.
var programWide = lazy.Regexp(`#\[(?:global_allocator|macro_export|no_mangle)|\bnamespace\s+std\s*\{|\bstruct\s+std::`)

// files returns a bundle's files, and the names of those that the compiler is given.
func (l layout) files(code program.Code, texts [][]byte) (files program.Files, units []string) {
	files, units = program.Files{}, []string{"JudgeBundle" + strings.Replace(l.extension, ".h", ".cpp", 1)}
	var starts strings.Builder
	// Copy 0 is last, so that it fails if making the global variables of the others reads any input.
	for n, text := range slices.Backward(texts) {
		name := prefix + strconv.Itoa(n)
		file, start := l.copy(name, strings.TrimPrefix(string(text), "\ufeff"))
		files[name+l.extension] = &fstest.MapFile{Data: []byte(file)}
		starts.WriteString(start)
		if !l.included {
			units = append(units, name+l.extension)
		}
	}
	files[units[0]] = &fstest.MapFile{Data: []byte(l.main(code, string(texts[0]), starts.String()))}
	return files, units
}

// rewrite returns a source with the text that edit gives for each token.
func rewrite(lang, text string, edit func(tokens []lex.Token, i int) string) string {
	var out strings.Builder
	tokens, copied := lex.Tokens(lang, []byte(text)), 0
	for i, t := range tokens {
		out.WriteString(text[copied:t.Start] + edit(tokens, i))
		copied = t.End
	}
	return out.String() + text[copied:] + "\n"
}

// In C++, each copy is in a namespace. The main file first repeats the source's directives, so
// that its headers are included outside.

var cppInclude = lazy.Regexp(`\A#\s*(?:include|pragma)`)

func cppCopy(name, text string) (file, start string) {
	end := -1
	file = rewrite("cpp", text, func(tokens []lex.Token, i int) string {
		switch t := tokens[i]; {
		case t.Kind == lex.Directive && cppInclude().MatchString(t.Text):
			return ""
		case t.Text == "main" && t.Parent < 0 && !t.Macro && i+1 < len(tokens):
			if body := tokens[i+1].Pair + 1; body < len(tokens) && tokens[body].Text == "{" {
				end = tokens[body].Pair
			}
			if i == 0 || tokens[i-1].Kind != lex.Word || tokens[i-1].Macro {
				return "signed main"
			}
		case t.Text == "::" && i > 0 && i+1 < len(tokens) && tokens[i+1].Text != "std" &&
			(tokens[i-1].Kind != lex.Word && tokens[i-1].Text[0] != '>' && tokens[i-1].Text != ")" || tokens[i-1].Text == "return"):
			return name + "::"
		case i == end: // only the real main may leave this out
			return "return 0; }"
		}
		return tokens[i].Text
	})
	_, undefine := cppDirectives(text)
	return fmt.Sprintf("namespace %s { %s}\n%s", name, file, undefine),
		fmt.Sprintf("#include \"%s.h\"\nstatic JudgeCopy %[1]s_main(\"%s\", (JudgeMain)%[1]s::main);\n", name, name[len(prefix):])
}

// cppDirectives returns a source's directives, and those that undo its macros.
func cppDirectives(text string) (all, undefine string) {
	tokens := lex.Tokens("cpp", []byte(text))
	for i, t := range tokens {
		if t.Kind != lex.Directive {
			continue
		}
		last := i
		for last+1 < len(tokens) && !tokens[last+1].First {
			last++
		}
		if all += text[t.Start:tokens[last].End] + "\n"; t.Macro && last > i {
			undefine += "#undef " + tokens[i+1].Text + "\n"
		}
	}
	return all, undefine
}

func cppMain(_ program.Code, original, starts string) string {
	directives, undefine := cppDirectives(original)
	return directives + undefine + `#include <stdlib.h>
#pragma GCC diagnostic ignored "-Wformat"
#pragma GCC diagnostic ignored "-Wreturn-type"
#pragma GCC diagnostic ignored "-Wunused-result"
typedef int (*JudgeMain)(int, char **);
static JudgeMain judge_main;
struct JudgeCopy {
	JudgeCopy(const char *number, JudgeMain main) {
		const char *chosen = getenv("` + variable + `");
		if (chosen && !__builtin_strcmp(chosen, number)) judge_main = main;
	}
};
` + starts + "int main(int argc, char **argv) { return judge_main ? judge_main(argc, argv) : 0; }\n"
}

// In Go, the copies share a package, since each package is a run of the compiler. So every
// top-level name gets the copy's as a suffix.

func goCopy(name, text string) (file, start string) {
	own := map[string]bool{}
	parsed, _ := parser.ParseFile(token.NewFileSet(), "", text, parser.SkipObjectResolution) // the compiler reports errors
	ast.Inspect(parsed, func(node ast.Node) bool {
		switch node := node.(type) {
		case *ast.File, *ast.GenDecl:
			return true
		case *ast.FuncDecl:
			own[node.Name.Name] = own[node.Name.Name] || node.Recv == nil
		case *ast.TypeSpec:
			own[node.Name.Name] = true
		case *ast.ValueSpec:
			for _, id := range node.Names {
				own[id.Name] = true
			}
		}
		return false
	})
	file = rewrite("go", text, func(tokens []lex.Token, i int) string {
		word := tokens[i].Text
		if !own[word] || word == "_" || i == 0 || tokens[i-1].Text == "package" || tokens[i-1].Text == "." && token.IsExported(word) {
			return word
		}
		return word + "_" + name
	})
	if start = "main_" + name + "()"; own["init"] {
		start = "init_" + name + "(); " + start
	}
	return file, fmt.Sprintf("case %q: %s\n", name[len(prefix):], start)
}

func goMain(_ program.Code, _, starts string) string {
	return "package main\nimport \"os\"\nfunc main() {\nswitch os.Getenv(\"" + variable + "\") {\n" + starts + "}\n}\n"
}

// In Rust, each copy is a module.

func rustCopy(name, text string) (file, start string) {
	file = rewrite("rust", text, func(tokens []lex.Token, i int) string {
		if tokens[i].Text == "crate" && i+1 < len(tokens) && tokens[i+1].Text == "::" {
			return "crate::" + name
		}
		return tokens[i].Text
	})
	return file + "pub fn judge_main() -> ::std::process::ExitCode { ::std::process::Termination::report(main()) }\n", name + "\n"
}

func rustMain(_ program.Code, _, starts string) string {
	var modules, arms string
	for name := range strings.FieldsSeq(starts) {
		modules += "mod " + name + ";\n"
		arms += fmt.Sprintf("%q => %s::judge_main as fn() -> _,\n", name[len(prefix):], name)
	}
	return modules + "fn main() -> std::process::ExitCode {\nlet chosen = match std::env::var(\"" + variable + "\").unwrap().as_str() {\n" +
		arms + "_ => unreachable!(),\n};\nchosen()\n}\n"
}

// In Java and Kotlin each copy is a package, and in C# a namespace. Only the chosen one is loaded.

var packageLine = lazy.Regexp(`(?m)^[ \t]*package[ \t]+[\w.]+;?`)

func javaCopy(name, text string) (file, start string) {
	return "package " + name + "; " + packageLine().ReplaceAllString(text, ""), ""
}

func javaMain(code program.Code, _, _ string) string {
	class := code.Class[strings.LastIndexByte(code.Class, '.')+1:]
	// The operator + would cost a tenth of a second at the start.
	return `public class JudgeBundle {
	public static void main(String[] args) throws Exception {
		String name = "` + prefix + `".concat(System.getenv("` + variable + `")).concat(".` + class + `");
		java.lang.reflect.Method main = Class.forName(name).getDeclaredMethod("main", String[].class);
		main.setAccessible(true);
		main.invoke(null, (Object) args);
	}
}
`
}

var kotlinMainFunction = lazy.Regexp(`\bfun\s+main\s*\(\s*(\))?`)

func kotlinCopy(name, text string) (file, start string) {
	arguments := "args"
	if m := kotlinMainFunction().FindStringSubmatch(text); m != nil && m[1] != "" {
		arguments = ""
	}
	// The compiler makes a jar that can be started only if there is one function main.
	text = kotlinMainFunction().ReplaceAllString(packageLine().ReplaceAllString(text, ""), "fun judgeMain($1")
	annotations := kotlinAnnotations().FindString(text)
	return annotations + "package " + name + "; " + text[len(annotations):], fmt.Sprintf("%q -> %s.judgeMain(%s)\n", name[len(prefix):], name, arguments)
}

var kotlinAnnotations = lazy.Regexp(`\A(?:\s*@file:.*\n)*`)

func kotlinMain(_ program.Code, _, starts string) string {
	return "fun main(args: Array<String>) {\nwhen (System.getenv(\"" + variable + "\")) {\n" + starts + "}\n}\n"
}

func csharpCopy(name, text string) (file, start string) {
	return "namespace " + name + " { " + text + "\n}\n", ""
}

func csharpMain(program.Code, string, string) string {
	return `using System.Reflection;
class JudgeBundle {
	static int Main(string[] args) {
		string space = "` + prefix + `" + System.Environment.GetEnvironmentVariable("` + variable + `") + ".";
		foreach (var type in typeof(JudgeBundle).Assembly.GetTypes()) {
			if (string.CompareOrdinal(type.FullName, 0, space, 0, space.Length) != 0) continue;
			var main = type.GetMethod("Main", BindingFlags.Static | BindingFlags.Public | BindingFlags.NonPublic);
			if (main != null) return main.Invoke(null, main.GetParameters().Length == 0 ? null : new object[] { args }) as int? ?? 0;
		}
		return 1;
	}
}
`
}
