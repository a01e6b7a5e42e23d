package program

import (
	"bytes"
	"path"

	"github.com/judge/judge/internal/base/lazy"
)

type include struct {
	name   string
	quoted bool
}

// scanIncludes returns every header that a source may include. It ignores #if and
// comments, since an extra header does no harm. A macro whose value looks like a
// header counts too, because of #include MACRO.
func scanIncludes(text []byte) (found []include) {
	text = bytes.ReplaceAll(text, []byte("\\\n"), nil)
	for {
		_, rest, ok := bytes.Cut(text, []byte("#"))
		if !ok {
			return found
		}
		var word []byte
		switch word, text = cutWord(skipBlanks(rest)); string(word) {
		case "define":
			_, text = cutWord(skipBlanks(text))
		case "include", "include_next", "import":
		default:
			continue
		}
		if text = skipBlanks(text); len(text) == 0 || text[0] != '"' && text[0] != '<' {
			continue
		}
		quoted, ends := text[0] == '"', ">\n"
		if quoted {
			ends = "\"\n"
		}
		name := text[1:min(len(text), 1024)]
		if end := bytes.IndexAny(name, ends); end > 0 && name[end] != '\n' {
			found = append(found, include{string(name[:end]), quoted})
		}
	}
}

func skipBlanks(text []byte) []byte {
	for {
		text = bytes.TrimLeft(text, " \t")
		if !bytes.HasPrefix(text, []byte("/*")) {
			return text
		}
		end := bytes.Index(text[2:min(len(text), 1024)], []byte("*/"))
		if end < 0 {
			return text
		}
		text = text[end+4:]
	}
}

func cutWord(text []byte) (word, rest []byte) {
	n := 0
	for n < len(text) && isWordByte(text[n]) {
		n++
	}
	return text[:n], text[n:]
}

func isWordByte(c byte) bool {
	return c == '_' || c == '$' || c >= 0x80 || '0' <= c && c <= '9' || 'a' <= c|0x20 && c|0x20 <= 'z'
}

var (
	headerExtensions = []string{".h", ".hh", ".hpp", ".hxx", ".h++", ".inc", ".inl", ".ipp", ".tcc", ".tpp", ".def", ".c", ".cc", ".cpp", ".cxx"}
	cDirective       = lazy.Regexp(`(?m)^[ \t]*#[ \t]*(include|define|pragma|ifndef)\b`)
)

func (c cHooks) addImports(s *snapshot, f *source) {
	if c.plusPlus {
		s.searchPath("CPATH", "CPLUS_INCLUDE_PATH")
	} else {
		s.searchPath("CPATH", "C_INCLUDE_PATH")
	}
	for _, inc := range scanIncludes(f.data) {
		// Answers and secrets may be next to a source, so only files that look like code are added.
		var accept func([]byte) bool
		ext := path.Ext(inc.name)
		if ext == "" {
			accept = func(text []byte) bool {
				if bytes.IndexByte(text, 0) < 0 && cDirective().Match(text) {
					return true
				}
				s.refusals = append(s.refusals, refusal{inc.name, "has no extension and does not look like a header; start it with #pragma once"})
				return false
			}
		}
		code := ext == "" || s.isCode(inc.name)
		if (inc.quoted || path.IsAbs(inc.name)) && code && s.addIncluded(f, f.dir(), inc.name, inc.name, accept) {
			continue
		}
		found := false
		for root := 0; code && !found && root < len(s.headers); root++ {
			found = s.addIncluded(f, location{root, "."}, inc.name, inc.name, accept)
		}
		if !found {
			s.addFolderHeader(f, inc)
		}
	}
}
