package program

import (
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/text/encoding/korean"
	"golang.org/x/text/encoding/unicode"

	"github.com/judge/judge/runner"
)

// Each program reads n, recurses that deep, and prints the depth, its first
// argument and a Korean word. Given "hog", it fills 600 MB instead.
var programs = map[string]struct{ ext, source, broken string }{
	"c": {".c", `// 별 찍기
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#ifndef ONLINE_JUDGE
#error
#endif
int depth(int n) { volatile char pad[200]; pad[0] = 1; return n ? depth(n - 1) + pad[0] : 0; }
int main(int argc, char **argv) {
	int n; scanf("%d", &n);
	if (argv[1][0] == 'h') { volatile char *p = malloc(600000000); for (int i = 0; i < 600000000; i += 4096) p[i] = 1; }
	printf("%d %s \xeb\xb3\x84\n", depth((int)round(cbrt(1.0 * n * n * n))), argv[1]);
}`, "\nint main() { oops }"},
	"cpp": {".cpp", `// 별 찍기
#include <cstdio>
#include <span>
int depth(int n) { volatile char pad[200]; pad[0] = 1; return n ? depth(n - 1) + pad[0] : 0; }
int main(int argc, char **argv) {
	int n; scanf("%d", &n);
	if (argv[1][0] == 'h') { volatile char *p = new char[600000000]; for (int i = 0; i < 600000000; i += 4096) p[i] = 1; }
	printf("%d %s \xeb\xb3\x84\n", depth(n), std::span(argv, argc)[1]);
}`, "\nint main() { oops }"},
	"go": {".go", `//go:build ignore

package main
import ("fmt"; "os")
func depth(n int) int { if n == 0 { return 0 }; return depth(n-1) + 1 }
func main() {
	var n int; fmt.Scan(&n)
	if os.Args[1] == "hog" { p := make([]byte, 6e8); for i := 0; i < len(p); i += 4096 { p[i] = 1 } }
	fmt.Println(depth(n), os.Args[1], "별")
}`, "package main\nfunc main() { oops }"},
	"python": {".py", `import random, sys
sys.setrecursionlimit(10**6)
def depth(n: int) -> int: return depth(n - 1) + random.randint(1, 1) if n else 0
if sys.argv[1] == "hog": p = b"x" * 600000000
print(depth(int(input())), sys.argv[1], "별")`, "\nprint(1 +)"},
	"java": {".java", `package a.b;
import java.util.*;
/* public class Wrong { */
class Helper { static String s = "public static void main(String[] a) {"; void main(int x) {} }
public class Solution {
	static int depth(int n) { return n == 0 ? 0 : depth(n - 1) + 1; }
	static public void main(String... args) {
		List<long[]> all = new ArrayList<>();
		for (int i = 0; i < 600 && args[0].equals("hog"); i++) all.add(new long[125000]);
		System.out.println(depth(new Scanner(System.in).nextInt()) + " " + args[0] + " 별");
	}
}`, "\npublic class Other { oops }"},
	"rust": {".rs", `fn depth(n: u32) -> u32 { let pad = std::hint::black_box([1u32; 50]); if n == 0 { 0 } else { std::hint::black_box(depth(n - 1)) + pad[0] } }
fn main() {
	let mut line = String::new();
	std::io::stdin().read_line(&mut line).unwrap();
	let arg = std::env::args().nth(1).unwrap();
	if arg == "hog" { std::hint::black_box(vec![1u8; 600000000]); }
	println!("{} {} 별", depth(line.trim().parse().unwrap()), arg);
}`, "\nfn main() { oops }"},
	"javascript": {".js", `const depth = n => n ? depth(n - 1) + 1 : 0, all = [];
for (let i = 0; i < 600 && process.argv[2] == "hog"; i++) all.push(new Array(125000).fill(0.5));
console.log(depth(+require("fs").readFileSync("/dev/stdin", "utf8")) + " " + process.argv[2] + " 별");`, "\nconsole.log(1 +)"},
	"pypy": {".py", `#!/usr/bin/env pypy3
import __pypy__, sys
sys.setrecursionlimit(10**6)
def depth(n): return depth(n - 1) + 1 if n else 0
if sys.argv[1] == "hog": p = [[1] * 125000 for _ in range(600)]
print(depth(int(input())), sys.argv[1], "별")`, "#!/usr/bin/pypy3\nprint(1 +)"},
	"ruby": {".rb", `require "set"
def depth(n)
  n.zero? ? 0 : depth(n - 1) + Set[n].size
end
all = Array.new(600) { Array.new(125000, 1) } if ARGV[0] == "hog"
puts "#{depth($stdin.gets.to_i)} #{ARGV[0]} #{"별".chars.first}"`, "\nputs(1 +)"},
	"csharp": {".cs", `using System; using System.Linq; using System.Numerics;
#if ONLINE_JUDGE
class Solution {
	static int Depth(int n) => n == 0 ? 0 : Depth(n - 1) + 1;
	static void Main(string[] args) {
		if (args[0] == "hog") Enumerable.Range(0, 600).Select(i => Enumerable.Repeat(1L, 125000).ToArray()).ToList();
		var thread = new System.Threading.Thread(() => Console.Write(new BigInteger(Depth(int.Parse(Console.ReadLine())))), 64 << 20);
		thread.Start(); thread.Join();
		Console.WriteLine($" {args[0]} 별");
	}
}
#endif`, "\nclass Other { oops }"},
	"kotlin": {".kt", `package a.b
fun depth(n: Int): Int = if (n == 0) 0 else depth(n - 1) + 1
fun main(args: Array<String>) {
	if (args[0] == "hog") List(600) { LongArray(125000) }
	println(listOf(depth(readln().toInt()).toBigInteger(), args[0], "별").joinToString(" "))
}`, "\nfun main() { oops }"},
}

func TestEveryLanguage(t *testing.T) {
	for _, id := range shared.Languages.IDs() {
		t.Run(id, func(t *testing.T) {
			t.Parallel()
			c := programs[id]
			cp949, _ := korean.EUCKR.NewEncoder().String(c.source)
			utf16, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(strings.ReplaceAll(c.source, "\n", "\r\n"))

			p := open(t, shared, write(t, "2438 - 별 찍기"+c.ext, cp949))
			if p.Language() != id {
				t.Errorf("the language is %s", p.Language())
			}
			wantOutput(t, p, "200000\n", "200000 -x 별", "-x")
			if result, _, errs := run(t, p, "1\n", "hog"); result.Status != runner.MemoryLimit {
				t.Errorf("filling 600 MB: %+v, %.500s", result, errs)
			}
			wantOutput(t, open(t, shared, write(t, "@a.txt", utf16), func(s *Spec) { s.Lang = id }), "3\n", "3 x 별", "x")

			broken := write(t, "-x"+c.ext, c.broken)
			failure := wantError[*CompileError](t, open(t, shared, broken).Build(t.Context()), broken)
			if strings.Contains(failure.Output, "src/") {
				t.Errorf("the message names the judge's own files:\n%s", failure.Output)
			}

			if tool, err := shared.Toolchain(t.Context(), id); err != nil || !filepath.IsAbs(tool.Path) || strings.Contains(tool.Path, "shims") || !strings.ContainsAny(tool.Version, "123456789") {
				t.Errorf("toolchain %+v, %v", tool, err)
			}
		})
	}
}

func TestSourcesFindTheirOtherFiles(t *testing.T) {
	for name, files := range map[string][]string{
		"c": {
			"a.c", "#include <stdio.h>\n#define LIB \"lib/x.h\"\n#include LIB\nint main() { printf(\"%d\", X); }",
			"lib/x.h", "# /* c */ include \"../y.h\"", "y.h", "#define X 42",
		},
		"python": {
			"a.py", "import os, util as u\nfrom pkg.sub import (\n  z,\n)\nprint(u.X + z.Z)",
			"util.py", "X = 40", "pkg/__init__.py", "", "pkg/sub/z.py", "from ..w import Z", "pkg/w.py", "Z = 2",
		},
		"rust": {
			"a.rs", "mod b; mod c { pub mod d; }\nfn main() { print!(\"{}\", b::e::X + c::d::Y); }",
			"b.rs", "pub mod e;", "b/e/mod.rs", "pub const X: i32 = 40;", "c/d.rs", "pub const Y: i32 = 2;",
		},
		"java": {
			"a.java", "import lib.*;\nclass Outer { static class In { public static void main(String[] a) { System.out.print(Util.X + Two.Y); } } }",
			"Util.java", "class Util { static int X = 40; }", "lib/Two.java", "package lib; public class Two { public static int Y = 2; }",
		},
		"go": {
			"a.go", "package main\nimport \"my.test/sol/b\"\nfunc main() { b.Show() }", "go.mod", "module my.test/sol\n\ngo 9.99\n",
			"b/b.go", "package b\nimport (\"fmt\"; \"my.test/sol/c\")\nfunc Show() { fmt.Print(c.X) }", "c/c.go", "package c\nvar X = 42", "c/c_test.go", "oops",
		},
		"ruby":     {"a.rb", "require_relative 'lib/b'\nputs X", "lib/b.rb", "require_relative(\"../c.rb\")", "c.rb", "X = 42"},
		"commonjs": {"a.js", "console.log(require('./lib').x)", "lib/index.js", "exports.x = require('../b.js')", "b.js", "module.exports = 42"},
		"module":   {"a.mjs", "import { x } from './b.mjs'; console.log(x)", "b.mjs", "export const x = 42"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			file := write(t, files...)
			wantOutput(t, open(t, shared, file), "", "42")
			wantOutput(t, open(t, shared, filepath.Dir(file), alone), "", "42")
		})
	}
}

func TestCSharpFolder(t *testing.T) {
	file := write(t, "b.cs", "class B { static void Main() { System.Console.Write(A.X); } }", "lib/a.cs", "class A { public const int X = 42; } // static void Main()")
	wantOutput(t, open(t, shared, filepath.Dir(file), alone), "", "42")
}

// Each program keeps about 75 MiB in use while it allocates many times that.
func TestGarbageIsCollectedWithinTheLimit(t *testing.T) {
	for name, source := range map[string]string{
		"a.go": "package main\nvar kept [75][]byte\nfunc main() { for i := range 400 { b := make([]byte, 1<<20); for j := 0; j < len(b); j += 4096 { b[j] = 1 }; kept[i%75] = b } }",
		"a.rb": "kept = []\n400.times { |i| kept[i % 75] = Array.new(1 << 17, i) }",
		"a.py": "#!/usr/bin/env pypy3\nkept = [None] * 75\nfor i in range(400): kept[i % 75] = [i] * (1 << 17)",
		"a.cs": "class A { static void Main() { var kept = new byte[75][]; for (int i = 0; i < 400; i++) { kept[i % 75] = new byte[1 << 20]; for (int j = 0; j < 1 << 20; j += 4096) kept[i % 75][j] = 1; } } }",
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			tight := limits
			if tight.Memory = 128 << 20; name == "a.py" {
				tight.Memory += 32 << 20 // PyPy itself takes 50 MiB
			}
			if result, err := open(t, shared, write(t, name, source)).Run(t.Context(), runner.Command{Limits: tight}); err != nil || result.Status != runner.OK {
				t.Errorf("%+v, %v", result, err)
			}
		})
	}
}

func TestPythonScriptsHideNoStandardModule(t *testing.T) {
	wantOutput(t, open(t, shared, write(t, "random.py", "import random, queue\nprint(random.randint(4, 4), queue.Queue().qsize())", "queue.py", "print('mine')")), "", "4 0")
}

func TestGoFolderWithRarerPackages(t *testing.T) {
	t.Parallel()
	file := write(t, "a.go", "package main\nfunc main() { show() }", "a_test.go", "oops",
		"b.go", "package main\nimport (\"container/ring\"; \"fmt\")\nfunc show() { fmt.Print(ring.New(42).Len()) }")
	wantOutput(t, open(t, shared, filepath.Dir(file)), "", "42")
	for _, name := range []string{"example.com/x", "-toolexec=x", "all", "internal/abi", "C"} {
		file := write(t, "a.go", "package main\nimport x \""+name+"\"\nfunc main() { x.F() }")
		_ = wantError[*CompileError](t, open(t, shared, file).Build(t.Context()), file+":")
	}
}

func TestJavaMemory(t *testing.T) {
	t.Parallel()
	p := open(t, shared, write(t, "Main.java", `public class Main {
	static Object[] kept = new Object[1000];
	public static void main(String[] args) {
		switch (args[0]) {
		case "array": { int[] a = new int[45000000]; java.util.Arrays.fill(a, 1); break; }
		case "garbage": for (int i = 0; i < 15000; i++) kept[i % 1000] = new byte[100000]; break;
		case "thread": new Thread(() -> { kept[0] = new long[100000000]; }).start();
		}
	}
}`))
	for arg, want := range map[string]runner.Status{"array": runner.OK, "garbage": runner.OK, "thread": runner.MemoryLimit} {
		if result, out, errs := run(t, p, "", arg); result.Status != want || out != "" {
			t.Errorf("%s: %+v, %q, %q; want %s", arg, result, out, errs, want)
		}
	}
	_ = wantError[*CompileError](t, open(t, shared, write(t, "A.java", "class A {}")).Build(t.Context()), "no class has a method")
}

func TestSyntaxErrorInAModule(t *testing.T) {
	for _, name := range []string{"a.js", "a.mjs"} {
		_ = wantError[*CompileError](t, open(t, shared, write(t, name, "import fs from 'fs'\nconsole.log(1 +)")).Build(t.Context()), "SyntaxError")
	}
}

func TestTracebacksNameTheUsersFiles(t *testing.T) {
	for _, file := range []string{write(t, "a.py", "raise ValueError"), write(t, "a.js", "null.x")} {
		if result, _, errs := run(t, open(t, shared, file), ""); result.Status != runner.Failed || !strings.Contains(errs, file) || strings.Contains(errs, shared.Cache.Root()) {
			t.Errorf("%+v, %s", result, errs)
		}
	}
}

func TestNeedsFollowTheEntry(t *testing.T) {
	own := newBuilder(t, "c.env = ['A=1']").Languages
	for id, same := range map[string]bool{"c": false, "cpp": true} {
		mine, builtin := own.need(own.byName(id)), shared.Languages.need(shared.Languages.byName(id))
		if (mine == builtin) != same {
			t.Errorf("%q beside the built-in %q", mine, builtin)
		}
	}
}
