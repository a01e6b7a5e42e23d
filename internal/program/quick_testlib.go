package program

import (
	"bytes"
	"context"
	"path"
	"slices"
	"strings"

	"github.com/judge/judge/internal/base/lazy"
)

// Without optimisation, GCC spends half of its time on a testlib program in parsing, and most of
// the rest on generating code for all of testlib.h, used or not. A quick build saves both
// with one header that it includes first. The source's own #include then meets testlib's guard.

const testlibName = "testlib.h"

// testlibFirst matches the start of a source that has only standard headers before testlib.h.
var testlibFirst = lazy.Regexp(`\A(?:` + blankOrComment + `|#[ \t]*include[ \t]*<[\w./+]+>)*?#[ \t]*include[ \t]*["<](?:[\w./-]*/)?testlib\.h[">]`)

// testlib returns testlib.h, if including that before the one source changes no meaning.
func (s *snapshot) testlib() (testlib *source) {
	start := testlibFirst().Find(s.main.data)
	if start == nil || joinedLines().Match(start) || s.lang.hooks != hooks(cHooks{plusPlus: true}) {
		return nil
	}
	for _, f := range s.files {
		switch {
		case path.Base(f.path) == testlibName && testlib == nil && bytes.Contains(f.data, []byte("#ifndef _TESTLIB_H_")):
			testlib = f
		case path.Base(f.path) == testlibName, f.unit && f != s.main, s.mayShadowStdHeader(f):
			return nil
		}
	}
	return testlib
}

// testlibHeader returns the text of the header to include first. GCC drops an unused function
// only if that is optimised. So testlib's own get the least optimisation there is, and those
// of the standard headers, which are included before, get none.
func (s *snapshot) testlibHeader(testlib *source) []byte {
	var text strings.Builder
	if bytes.Contains(testlibFirst().Find(s.main.data), []byte("<bits/stdc++.h>")) {
		text.WriteString(stdHeaderText)
	}
	for _, inc := range scanIncludes(testlib.data) {
		if !inc.quoted && path.Ext(inc.name) == "" {
			text.WriteString("#include <" + inc.name + ">\n")
		}
	}
	text.WriteString("#pragma GCC push_options\n#pragma GCC optimize(\"Og\")\n#include \"" + testlibName + "\"\n#pragma GCC pop_options\n")
	return []byte(text.String())
}

// compileWithTestlib compiles s, which it may change, with that header: precompiled if it is ready.
func (s *sourceProgram) compileWithTestlib(ctx context.Context, t *toolchain, dir string, testlib *source) error {
	files := map[string][]byte{headerName: s.testlibHeader(testlib), testlibName: testlib.data}
	s.spec.Flags = append(s.spec.Flags, "-fwhole-program", "-ftoplevel-reorder")
	plain := *s.snapshot
	plain.spec.Flags, plain.files = slices.Concat(s.spec.Flags, []string{"-include", "include/" + headerName}), slices.Clone(s.files)
	for name, data := range files {
		plain.files = append(plain.files, &source{location: location{root: ownFiles}, staged: "include/" + name, data: data})
	}
	return s.compileWith(ctx, t, dir, s.newHeader(t, files), &sourceProgram{s.b, &plain})
}
