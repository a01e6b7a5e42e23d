package program

import (
	"debug/dwarf"
	"debug/elf"
	"fmt"
	"path"
	"slices"
	"strconv"
	"sync"

	"github.com/judge/judge/internal/base/lazy"
)

// A symbolizer turns the addresses in a checked build's traces into lines of the program's
// own files. The sanitizers' own takes ten times as long as the rest of a short run, since
// it reads the debug information of every library, and clang's needs another program.
type symbolizer struct {
	executable string
	sources    *snapshot

	mu     sync.Mutex
	data   *dwarf.Data
	frames map[uint64][]byte // a recursion repeats a few addresses
}

func newSymbolizer(executable string, sources *snapshot) *symbolizer {
	return &symbolizer{executable: executable, sources: sources, frames: map[uint64][]byte{}}
}

// maxAddresses bounds the work for a program that prints what looks like a trace.
const maxAddresses = 1000

var addressFrame = lazy.Regexp(`(?m)^    at 0x([0-9a-f]{1,16})\n`)

// rewrite replaces each frame in text with its own lines, and so drops those of libraries.
func (s *symbolizer) rewrite(text []byte) []byte {
	return addressFrame().ReplaceAllFunc(text, func(frame []byte) []byte {
		address, _ := strconv.ParseUint(string(addressFrame().FindSubmatch(frame)[1]), 16, 64) // it is at most 16 digits
		s.mu.Lock()
		defer s.mu.Unlock()
		lines, ok := s.frames[address]
		if !ok && len(s.frames) < maxAddresses {
			lines = s.ownLines(address)
			s.frames[address] = lines
		}
		return lines
	})
}

// ownLines returns a frame for the code at an address, and one for each call that was
// inlined there, innermost first. Debug information that cannot be read gives none.
func (s *symbolizer) ownLines(address uint64) (lines []byte) {
	data := s.debugInfo()
	if data == nil {
		return nil
	}
	entries := data.Reader()
	unit, err := entries.SeekPC(address)
	if err != nil {
		return nil
	}
	table, err := data.LineReader(unit)
	if err != nil || table == nil {
		return nil
	}
	folder, _ := unit.Val(dwarf.AttrCompDir).(string)
	add := func(file *dwarf.LineFile, line int64) {
		if file != nil && line > 0 {
			if i := slices.IndexFunc(s.sources.files, func(f *source) bool {
				return path.Clean(file.Name) == path.Join(folder, f.staged) || path.Clean(file.Name) == f.staged
			}); i >= 0 {
				lines = slices.Concat(fmt.Appendf(nil, "    at %s:%d\n", s.sources.files[i].staged, line), lines)
			}
		}
	}
	// A function's entry holds those of the calls that were inlined into it, outermost first.
	for entry, _ := entries.Next(); entry != nil && entry.Tag != dwarf.TagCompileUnit; entry, _ = entries.Next() {
		if entry.Tag != dwarf.TagInlinedSubroutine && entry.Tag != dwarf.TagSubprogram {
			continue
		}
		ranges, _ := data.Ranges(entry)
		if len(ranges) > 0 && !slices.ContainsFunc(ranges, func(r [2]uint64) bool { return r[0] <= address && address < r[1] }) {
			entries.SkipChildren()
		} else if file, ok := entry.Val(dwarf.AttrCallFile).(int64); ok && len(ranges) > 0 && uint64(file) < uint64(len(table.Files())) {
			line, _ := entry.Val(dwarf.AttrCallLine).(int64)
			add(table.Files()[file], line)
		}
	}
	// LineReader.SeekPC needs the sequences in order, which those of templates are not.
	var row, next dwarf.LineEntry
	for row.EndSequence = true; table.Next(&next) == nil; row = next {
		if !row.EndSequence && row.Address <= address && address < next.Address {
			add(row.File, int64(row.Line))
			break
		}
	}
	return lines
}

// debugInfo reads the executable when it is first needed. It returns nil if it cannot.
func (s *symbolizer) debugInfo() *dwarf.Data {
	if len(s.frames) == 0 {
		if f, err := elf.Open(s.executable); err == nil {
			defer f.Close()
			s.data, _ = f.DWARF()
		}
	}
	return s.data
}
