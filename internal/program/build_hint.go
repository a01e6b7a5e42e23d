package program

import (
	"path"
	"slices"
	"strings"

	"github.com/judge/judge/internal/base/lazy"
)

var missingHeader = lazy.Regexp(`fatal error: (?:cannot open file )?'?([^'\n]+?)(?:'?: (?:No such file|Permission denied)|' file not found)`)

// windowsHeaders come with Visual C++ and MinGW, or with a project of Visual Studio.
const windowsHeaders = `conio.h crtdbg.h direct.h dos.h intrin.h io.h pch.h process.h stdafx.h tchar.h windows.h`

// buildHint says how to get past a compiler's error, or returns "".
func (s *snapshot) buildHint(output string) string {
	m := missingHeader().FindStringSubmatch(output)
	for _, r := range s.refusals {
		if m != nil && m[1] == r.name || m == nil && path.Ext(r.name) != "" && strings.Contains(Cause(output), r.name) {
			return r.name + " " + r.why
		}
	}
	if m == nil {
		return ""
	}
	for _, f := range s.files {
		for _, inc := range scanIncludes(f.data) {
			if inc.name == m[1] && !f.ofDriver {
				return s.headerHint(f, inc)
			}
		}
	}
	return "" // one of the system's headers asks for it, or a macro builds its name
}

// headerHint says how the source from can get a header that was not found.
func (s *snapshot) headerHint(from *source, inc include) string {
	const offer = "give --include DIR with the folder that holds it"
	name, lower := inc.name, strings.ToLower(inc.name)
	c, _ := s.lang.hooks.(cHooks)
	beside := s.displayName(from.location)
	switch {
	case !c.plusPlus && !inc.quoted && (path.Ext(name) == "" || strings.Contains(lower, "stdc++")):
		fix := "end the file's name with .cpp"
		if s.spec.Lang != "" && s.spec.takesLang() {
			fix = "give --lang cpp"
		}
		return name + " is a header of C++, and this was built as C; " + fix
	case name == "bits/stdc++.h":
		return name + " comes with GCC; install g++, and name it as the tool of [cpp] in languages.toml"
	case strings.Contains(lower, "stdc++"):
		return "write it as <bits/stdc++.h>"
	case slices.Contains([]string{"iostream.h", "fstream.h", "iomanip.h"}, name):
		return "write it as <" + strings.TrimSuffix(name, ".h") + ">, and add: using namespace std;"
	case slices.Contains(strings.Fields(windowsHeaders), lower):
		return name + " comes with compilers for Windows; remove that #include, and any call that needs it"
	case strings.Contains(name, `\`):
		return `write / in place of \ in the header's path`
	case path.Ext(name) != "" && !s.isCode(name):
		return "only a file that is named as code can be included; rename " + name + " to end with .inc, on disk and in the #include"
	case s.home == "" && (path.IsAbs(name) || climbs(name) > 0 || isHidden(name)):
		return `this program is built without the files around it; include the header as "` + path.Base(name) + `", and ` + offer
	case s.spec.Alone:
		return "a submission is built without the files beside it; to offer " + name + " to all, " + offer
	case path.IsAbs(name):
		return "there is no file " + name + "; correct the path"
	case climbs(name) > 0:
		return "there is no file " + name + "; correct the path, which starts from the folder of " + beside
	case !inc.quoted:
		return "if " + name + " is your own header, " + offer + ", or put it beside " + beside + ` and include it as "` + name + `"`
	}
	return "put " + name + " beside " + beside + ", or " + offer
}
