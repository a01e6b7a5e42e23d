package libchecker

import (
	"fmt"
	"strings"
	"testing/fstest"

	"github.com/judge/judge/internal/problem"
)

const taskFile = "task.md"

// statements fills in task.md, which is a template in English and Japanese.
func (r *reader) statements() {
	task, err := r.ReadText(taskFile)
	if err != nil {
		return // judging needs no statement
	}
	r.Problem.Statements = map[string]problem.File{}
	for _, lang := range []string{"en", "ja"} {
		if text := string(task); lang == "en" || strings.Contains(text, "@{lang."+lang+"}") {
			filled := fstest.MapFS{taskFile: {Data: []byte(r.fill(text, lang))}}
			r.Problem.Statements[lang] = problem.File{FS: filled, Path: taskFile}
		}
	}
}

// fill expands the template for one language. It leaves out the examples, which are shown from the tests.
func (r *reader) fill(text, lang string) string {
	text = strings.ReplaceAll(text, "## @{keyword.sample}", "")
	var out strings.Builder
	for shown := true; text != ""; {
		var plain, mark, value string
		plain, text, _ = strings.Cut(text, "@{")
		mark, text, _ = strings.Cut(text, "}")
		kind, name, _ := strings.Cut(mark, ".")
		switch {
		case kind == "param" && r.Params[name] != nil:
			value = fmt.Sprint(r.Params[name])
		case kind == "keyword" && name != "":
			value = strings.ToUpper(name[:1]) + name[1:]
		case kind == "param":
			value = name
		}
		if shown {
			out.WriteString(plain + value)
		}
		if kind == "lang" {
			shown = name == lang || name == "end"
		}
	}
	return out.String()
}
