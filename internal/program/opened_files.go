package program

import (
	"bytes"
	"cmp"
	"io"
	"os"
	"strings"

	"github.com/judge/judge/internal/base/lazy"
)

var (
	// A call that opens a file by a literal name, or by one that ends with a literal.
	opensFile = lazy.Regexp(`\b(?:(?:(?:f|fre)?open(?:_s|Sync)?|Open(?:File|Text)?|[Cc]reate(?:Text)?|(?:[Rr]ead|[Ww]rite|append)File(?:Sync)?|create(?:Read|Write)Stream|` +
		`read_to_string|(?:fs::|File\.|IO\.)(?:read|write|readlines|(?:Read|Write)All\w+)|File(?:Reader|Writer|InputStream|OutputStream|Stream)?|Print(?:Writer|Stream)|` +
		`Stream(?:Reader|Writer)|Path|Paths\.get|Path\.of|[io]?fstream(?:\s+\w+)?)\s*[({]\s*(?:&\w+\s*,\s*)?|freopen\s*\([^"\n,]*)["']([^"'\n]{1,200})["']`)
	startOfCall = lazy.Regexp(`(?:\w*(?:Writer|Stream)\s*\(\s*(?:new\s+)?)*[\w.:]*\z`)
	restOfCall  = lazy.Regexp(`\A(?:\)\.c_str\(\))?[^)\n;]{0,60}(?:\)\.\w+)?`)
	writesFile  = lazy.Regexp(`(?i)writ|creat|append|ofstream|output|PrintStream|\bf?out\b|stdout|,[\s\w=]*["'][wax][bt+]*["']`)

	// What the judge's build leaves out: comments, and code for the author's own machine.
	notBuilt = lazy.Regexp(`(?m)(?s:/\*.*?\*/)|//.*|^[ \t]*#[ \t]*ifdef\s+ONLINE_JUDGE|` +
		`(?s:^[ \t]*#[ \t]*(?:if|ifdef|ifndef\s+ONLINE_JUDGE|else)\b.*?#[ \t]*endif)|(?:^|[ \t])#.*`)
	localGuard = lazy.Regexp(`ONLINE_JUDGE|LOCAL`)

	// A program may try a file, and read stdin if it is missing.
	testsForFile   = lazy.Regexp(`\bif\s*\(\s*(?:fopen\([^)]*\)\s*(?:\)|!=)|(?:std::)?ifstream\s*\()|\b(?:[Ee]xists\w*|isfile|is_file|access)\(|\bexcept\b`)
	readsStdin     = lazy.Regexp(`(?i)\bstdin\b|System\.in\b|\bcin\b`)
	redirectsStdin = lazy.Regexp(`freopen|stdin\s*=[^=]|[sS]etIn\(|rdbuf\(|stream\s+cin\b`)

	// A binary contains libc's open calls even if it never makes them, so look for a file name.
	inputFileName  = lazy.Regexp(`(input\.txt)|\x00([\w./-]{1,200}\.(?:txt|in|inp))\x00`)
	outputFileName = lazy.Regexp(`(output\.txt)|\x00(out\.txt|[\w./-]{2,200}\.out)\x00`)
)

// openedFiles guesses at a file that the program must read, and one that it may write.
// Either may be "".
func (p *Program) openedFiles() (read, written string) {
	switch o := p.backend.(type) {
	case *sourceProgram:
		for _, f := range o.files {
			if !f.ofDriver && (f == o.main || f.unit && !o.lang.interpreted()) {
				r, w := openedBy(f.data)
				read, written = cmp.Or(read, r), cmp.Or(written, w)
			}
		}
	case *executable:
		content := o.head()
		if bytes.HasPrefix(content, []byte("#!")) {
			return openedBy(content)
		}
		if m := outputFileName().FindSubmatch(content); m != nil && string(m[2]) != "gmon.out" { // libc's own
			written = string(m[1]) + string(m[2])
		}
		if m := inputFileName().FindSubmatch(content); m != nil && string(m[2]) != written {
			read = string(m[1]) + string(m[2])
		}
	}
	if p.overlay[read] != nil {
		read = "" // the problem supplies it
	}
	return read, written
}

// head returns enough of the executable for a guess.
func (e *executable) head() []byte {
	f, err := os.Open(e.disk)
	if err != nil {
		return e.content
	}
	defer f.Close()
	content, _ := io.ReadAll(io.LimitReader(f, 8<<20))
	return content
}

// openedBy is openedFiles for one source.
func openedBy(source []byte) (read, written string) {
	code := notBuilt().ReplaceAll(source, nil)
	if localGuard().Match(code) {
		return "", "" // a test at run time for the author's own machine
	}
	for _, m := range opensFile().FindAllSubmatchIndex(code, 100) {
		// The call, with its mode and the streams that are wrapped around it.
		start := startOfCall().Find(code[max(m[0]-100, 0):m[0]])
		rest := restOfCall().Find(code[m[1]:])
		switch name := string(code[m[2]:m[3]]); {
		case strings.HasPrefix(name, "/dev/"), name == "CON":
		case writesFile().Match(code[m[0]-len(start) : m[1]+len(rest)]):
			written = cmp.Or(written, name)
		default:
			read = cmp.Or(read, name)
		}
	}
	if testsForFile().Match(code) || readsStdin().Match(code) && !redirectsStdin().Match(code) {
		read = ""
	}
	return read, written
}
