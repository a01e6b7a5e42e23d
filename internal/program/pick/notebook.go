package pick

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/judge/judge/internal/base/lazy"
	"github.com/judge/judge/internal/base/textfile"
)

// cellText is a cell's source, which a notebook stores whole or as a list of lines.
type cellText string

func (c *cellText) UnmarshalJSON(data []byte) error {
	var lines []string
	if json.Unmarshal(data, &lines) != nil {
		return json.Unmarshal(data, (*string)(c))
	}
	*c = cellText(strings.Join(lines, ""))
	return nil
}

var extension = lazy.Regexp(`\A\.\w+\z`)

// notebookSource returns a Jupyter notebook's code cells as one source, and the extension
// of its language. Each cell follows a comment with its number, and keeps its lines.
func notebookSource(data []byte) (source []byte, ext string, err error) {
	var notebook struct {
		Cells []struct {
			Type   string `json:"cell_type"`
			Source cellText
		}
		Metadata struct {
			Language struct {
				Extension string `json:"file_extension"`
			} `json:"language_info"`
		}
	}
	if err := json.Unmarshal(textfile.Decode(data), &notebook); err != nil {
		return nil, "", fmt.Errorf("it is damaged or is no notebook; save it again from Jupyter (%w)", err)
	}
	if ext = cmp.Or(notebook.Metadata.Language.Extension, ".py"); !extension().MatchString(ext) {
		return nil, "", fmt.Errorf("its language has the extension %q, which no source has", ext)
	}
	for i, cell := range notebook.Cells {
		text := strings.TrimRight(string(textfile.Decode([]byte(cell.Source))), "\n")
		if cell.Type != "code" || strings.TrimSpace(text) == "" {
			continue
		}
		if ext == ".py" {
			text = fmt.Sprintf("# cell %d\n%s", i+1, withoutMagics(text))
		}
		source = append(append(source, text...), '\n')
	}
	if source == nil {
		return nil, "", errors.New("it has no code cell; a notebook must be in format 4, which Jupyter saves")
	}
	return source, ext, nil
}

var (
	cellMagic = lazy.Regexp(`\A\s*%%(\w+)(.*)`)
	timed     = lazy.Regexp(`\A%time\s+(\S.*)`)
	// command matches a magic, a shell command, an assignment from either, or a call for help.
	command = lazy.Regexp(`\A(?:[%!?]|[\w, ]+=\s*[%!]|[\w.]+\?\??\s*\z|pip3? +install\b)`)
	// pythonToken matches what decides whether a line break ends a statement. A string
	// need not be closed, so that no text is scanned twice.
	pythonToken = lazy.Regexp(`(?s:"""(?:\\.|[^\\])*?(?:"""|\\?\z)|'''(?:\\.|[^\\])*?(?:'''|\\?\z)|` +
		`"(?:\\.|[^"\\\n])*"?|'(?:\\.|[^'\\\n])*'?|\\\n)|#.*|[][(){}\n]`)
)

// withoutMagics turns what only IPython understands into Python that does nothing, line for line.
func withoutMagics(cell string) string {
	if m := cellMagic().FindStringSubmatch(cell); m != nil {
		isPython := slices.Contains([]string{"time", "timeit", "capture", "prun", "python", "python3"}, m[1]) ||
			m[1] == "writefile" && hasExt(strings.TrimSpace(m[2]), ".py")
		if !isPython {
			return "# " + strings.ReplaceAll(cell, "\n", "\n# ")
		}
		cell = strings.Replace(cell, "%%", "# %%", 1)
	}
	var out strings.Builder
	for cell != "" {
		code := strings.TrimLeft(cell, " \t")
		out.WriteString(cell[:len(cell)-len(code)])
		line, _, _ := strings.Cut(code, "\n")
		if m := timed().FindStringSubmatchIndex(line); m != nil {
			code = code[m[2]:]
		} else if command().MatchString(line) {
			for strings.HasSuffix(line, `\`) && len(line) < len(code) {
				next, _, _ := strings.Cut(code[len(line)+1:], "\n")
				line = code[:len(line)+1+len(next)]
			}
			out.WriteString("pass  # " + strings.ReplaceAll(line, "\n", "\n# "))
			code = code[len(line):]
		}
		end := statementEnd(code)
		out.WriteString(code[:end])
		cell = code[end:]
	}
	return out.String()
}

// statementEnd returns the offset after the first line break outside strings and brackets.
func statementEnd(code string) int {
	for at, depth := 0, 0; ; {
		m := pythonToken().FindStringIndex(code[at:])
		if m == nil {
			return len(code)
		}
		first := code[at+m[0]]
		switch at += m[1]; {
		case strings.IndexByte("([{", first) >= 0:
			depth++
		case strings.IndexByte(")]}", first) >= 0:
			depth--
		case first == '\n' && depth <= 0:
			return at
		}
	}
}
