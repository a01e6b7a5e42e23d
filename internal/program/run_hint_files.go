package program

import (
	"bytes"
	"path"
	"slices"
)

// filesHint is RunHint's part for a problem that names an input or an output file. read is
// the file that the program seems to need, or "".
func (p *Program) filesHint(s Symptoms, read string) string {
	in, out := s.InputFile, s.OutputFile
	var code []byte
	switch o := p.backend.(type) {
	case *sourceProgram:
		for _, f := range o.files {
			code = append(code, f.data...)
		}
	case *executable:
		code = o.head()
	}
	switch {
	case read != "" && in == "":
		return "the program seems to open " + describeFile(read) + ", but the input is on stdin"
	case read != "" && read != in && read != path.Ext(in):
		return "the program seems to open " + describeFile(read) + ", but the input is in " + in + ", in its working folder"
	case in == "" || !s.First:
	case !namesFile(code, in):
		return "the program does not seem to open " + in + ", which holds the input; its stdin is empty"
	case bytes.Contains(code, []byte("ifndef ONLINE_JUDGE")) && !namesFile(notBuilt().ReplaceAll(code, nil), in):
		return "the program seems to open " + in + " only if ONLINE_JUDGE is not defined, but the judge defines it; open the file in any case"
	}
	if out != "" && s.Silent {
		return "only " + out + " is judged, not stdout; write the answer there, and close the file before the program ends"
	}
	return ""
}

// namesFile reports whether code has a file's name, or a string that ends with its extension.
func namesFile(code []byte, name string) bool {
	forms := []string{name}
	if ext := path.Ext(name); ext != "" {
		forms = append(forms, ext+`"`, ext+`'`, ext+"`", ext+"\x00")
	}
	return slices.ContainsFunc(forms, func(form string) bool { return bytes.Contains(code, []byte(form)) })
}
