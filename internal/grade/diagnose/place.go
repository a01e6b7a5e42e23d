package diagnose

import (
	"bytes"
	"path"
	"slices"
	"strings"

	"github.com/judge/judge/internal/base/lazy"
	"github.com/judge/judge/internal/program"
)

// A place is a frame in one of the program's own files.
type place struct {
	frame
	own    *program.OwnFile
	source []byte // the text of the line
}

// place returns where the fault most likely is, or nil. A helper that reads a number is called
// from many lines, so a bad read belongs to its caller. helper is then the place of the read.
func (f *finding) place(files []program.OwnFile) (fault, helper *place) {
	for _, at := range f.suspects() {
		own := ownFile(files, at.file)
		if own == nil {
			continue
		}
		source, ok := lineOf(own.Text, at.line)
		if !ok {
			continue
		}
		p := &place{at, own, source}
		if f.kind != endOfInput && f.kind != badConversion || !p.isReader() {
			return p, helper
		}
		if helper == nil {
			helper = p
		}
	}
	return helper, nil
}

var (
	// A function that is called only read or input often reads all of the input, and is no helper.
	readerName = lazy.Regexp(`(?i)^(next|read|get|scan|input)_?(int|integer|long|ll|double|float|num|number|str|string|token|word|char|byte|line)` +
		`(32|64|s)?_?(array|list)?$|^(next|[nr][ilsd]|fill_?buffer)$`)
	readerLine = lazy.Regexp(`\b(return|yield|lambda)\b.*` + readWords + `|\bthrow new (InputMismatch|EOF|NoSuchElement)`)
	readsInput = lazy.Regexp(readWords)
)

const readWords = `(?i:input|read|next|stdin|gets|token)`

// isReader reports whether a place where a read failed is in a function that only reads.
func (p *place) isReader() bool {
	return p.function != "" && (readerName().MatchString(p.function) || readerLine().Match(p.source))
}

// suspects returns the frames, the likeliest place first. A stack often overflows in some
// harmless function, so there the frames that recur come before the rest.
func (f *finding) suspects() []frame {
	frames := f.frames[:min(len(f.frames), maxFrames)]
	if f.kind != stackOverflow {
		return frames
	}
	count := map[frame]int{}
	for _, at := range frames {
		count[at]++
	}
	return append(slices.DeleteFunc(slices.Clone(frames), func(at frame) bool { return count[at] < 3 }), frames...)
}

// ownFile returns the file that a trace means by name, or nil. An interpreter's trace has the
// user's name for it, a compiled program's has its path in the compiler's folder, and the
// JVM's has no folder.
func ownFile(files []program.OwnFile, name string) *program.OwnFile {
	clean := "/" + path.Clean(name)
	for _, matches := range []func(program.OwnFile) bool{
		func(f program.OwnFile) bool { return f.Name == name },
		func(f program.OwnFile) bool { return strings.HasSuffix(clean, "/"+f.Staged) },
		func(f program.OwnFile) bool { return path.Base(f.Staged) == name },
	} {
		if i := slices.IndexFunc(files, matches); i >= 0 {
			return &files[i]
		}
	}
	return nil
}

func lineOf(text []byte, number int) ([]byte, bool) {
	if !bytes.ContainsRune(text, '\n') { // compilers also end a line at a lone carriage return
		text = bytes.ReplaceAll(text, []byte("\r"), []byte("\n"))
	}
	for line := range bytes.Lines(text) {
		if number--; number == 0 {
			return line, true
		}
	}
	return nil, false
}
