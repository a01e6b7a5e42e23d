package polygon

import "testing"

func TestSourceTypes(t *testing.T) {
	for sourceType, want := range map[string]string{
		"cpp.g++17": "cpp17", "cpp.gcc11-64-winlibs-g++20": "cpp20", "cpp.gcc14-64-msys2-g++23": "cpp23",
		"cpp.msys2-mingw64-9-g++17": "cpp17", "cpp.clang++-c++20-diagnose": "cpp20", "cpp.ms2017": "cpp17", "cpp.g++": "cpp11",
		"c.gcc11": "c11", "java8": "java8", "java21": "java21", "rust.2021": "rust2021", "python.pypy3-64": "pypy",
		"c.gcc": "", "python.3": "", "kotlin19": "", "": "",
	} {
		if got := (source{Type: sourceType}).preferred(); got != want {
			t.Errorf("%s: got %q, want %q", sourceType, got, want)
		}
	}
}
