package program

import "testing"

func TestOpenedFiles(t *testing.T) {
	for source, want := range map[string][2]string{
		`freopen("a.in", "r", stdin); freopen("a.out", "w", stdout);`:                        {"a.in", "a.out"},
		`freopen((s + ".in").c_str(), "r", stdin); freopen(TASK ".res", "w", stdout);`:       {".in", ".res"},
		`ifstream cin("a.in"); ofstream cout("b");`:                                          {"a.in", "b"},
		`FILE *i = fopen("in", "r"), *out = fopen("b", "w"); read(i ? i : stdin);`:           {"", "b"},
		`Console.Write(System.IO.File.ReadAllText("a"));`:                                    {"a", ""},
		`fstream f; f.open("b", ios::out);`:                                                  {"", "b"},
		`fopen_s(&f, "in", "r");`:                                                            {"in", ""},
		`if (fopen("a", "r")) freopen("a", "r", stdin);`:                                     {},
		"// freopen(\"a\", \"r\", stdin);\n/* fopen(\"b\", \"w\"); */":                       {},
		"#ifndef ONLINE_JUDGE\nfreopen(\"a\", \"r\", stdin);\n#endif\n":                      {},
		"#ifdef LOCAL\nlog();\n#endif\nfreopen(\"a\", \"r\", stdin);":                        {"a", ""},
		"#ifndef LOCAL\nfreopen(\"b\", \"w\", stdout);\n#endif":                              {"", "b"},
		"#ifdef ONLINE_JUDGE\n#else\nfreopen(\"a\", \"r\", stdin);\n#endif":                  {},
		"sys.stdin = open('a')\nsys.stdout = open('b', 'w')":                                 {"a", "b"},
		"print(sum(map(int, open('a').read().split())))":                                     {"a", ""},
		"f = open('a') if os.path.exists('a') else sys.stdin\nprint(n, file=open('b', 'w'))": {"", "b"},
		"Path('b').write_text(s) # open('a')":                                                {"", "b"},
		"open('/dev/stdin').read()":                                                          {},
		`Scanner s = new Scanner(new File("a")); var w = new PrintWriter(new File("b"));`:    {"a", "b"},
		`if (System.getProperty("ONLINE_JUDGE") == null) in = new FileReader("a");`:          {},
		"in, _ := os.Open(\"a\")\nf, _ := os.Create(\"b\")":                                  {"a", "b"},
		`let s = fs::read_to_string("a").unwrap(); fs::write("b", s).unwrap();`:              {"a", "b"},
		`fs.writeFileSync("b", fs.readFileSync(0))`:                                          {"", "b"},
		`File.write("b", gets)`:                                                              {"", "b"},
		`var r = new StreamReader("a"); File.WriteAllText("b", s);`:                          {"a", "b"},
		"val s = File(\"a\").readText()\nFile(\"b\").writeText(s)":                           {"a", "b"},
		"val s = File(\"a\").readText()\nFile(\"b\").bufferedWriter().use { it.write(s) }":   {"a", "b"},
	} {
		if read, written := openedBy([]byte(source)); [2]string{read, written} != want {
			t.Errorf("%s\nreads %q and writes %q, want %q", source, read, written, want)
		}
	}
}

func FuzzOpenedBy(f *testing.F) {
	f.Add(`freopen("a", "w", stdout); open('b')`)
	f.Fuzz(func(t *testing.T, source string) {
		if read, written := openedBy([]byte(source)); len(read) > 800 || len(written) > 800 {
			t.Errorf("reads %q and writes %q", read, written)
		}
	})
}
