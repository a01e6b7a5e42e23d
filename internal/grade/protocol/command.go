package protocol

import (
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing/fstest"

	"github.com/judge/judge/internal/base/spool"
	"github.com/judge/judge/internal/problem"
	"github.com/judge/judge/runner"
)

// The names in a tool's scratch folder.
const (
	inputName    = "test.in"
	answerName   = "test.ans"
	outputName   = "test.out"
	feedbackName = "feedback"
)

// A command is one run of a tool, with the files that it gets.
type command struct {
	runner.Command
	scratch scratchFS
	copyAll bool      // every file needs a real name, so none is passed as /dev/fd/N
	log     io.Writer // receives the file outputName, if set
}

func (t *Tool) newCommand() *command {
	c := &command{
		Command: runner.Command{Limits: t.Limits},
		scratch: scratchFS{fstest.MapFS{}, map[string]*io.SectionReader{}},
		copyAll: t.Protocol == problem.ICPC,
	}
	c.Limits.Scratch = max(scratchLimit, t.Limits.Scratch)
	return c
}

// addFile makes data readable by the tool, and returns its path. Data in memory is
// written into the scratch folder. A file is passed as a descriptor, which saves a copy.
func (c *command) addFile(name string, data *io.SectionReader) string {
	if f, ok := rewind(data).(*os.File); ok && !c.copyAll {
		c.Inputs = append(c.Inputs, f)
		return "/dev/fd/" + strconv.Itoa(2+len(c.Inputs))
	}
	c.scratch.names[name], c.scratch.contents[name] = &fstest.MapFile{}, data
	c.Limits.Scratch += data.Size()
	return name
}

func (c *command) addFeedbackDir() string {
	c.scratch.names[feedbackName] = &fstest.MapFile{Mode: fs.ModeDir}
	return feedbackName + "/"
}

func (c *command) copyLog() error {
	if c.log == nil {
		return nil
	}
	f, err := os.Open(filepath.Join(c.KeepIn, outputName))
	if errors.Is(err, fs.ErrNotExist) {
		return nil // the checker gets an empty log
	} else if err != nil {
		return err
	}
	defer f.Close()
	_, err = io.Copy(c.log, f)
	return err
}

// rewind returns a reader at the start of data. If it can, it returns the underlying
// file or bytes, which the runner passes to a program as a file.
func rewind(data *io.SectionReader) io.Reader {
	outer, offset, size := data.Outer()
	if r, ok := outer.(io.ReadSeeker); ok && offset == 0 {
		end, endErr := r.Seek(0, io.SeekEnd)
		if _, err := r.Seek(0, io.SeekStart); err == nil && endErr == nil && end == size {
			return r
		}
	}
	return io.NewSectionReader(data, 0, size)
}

// A scratchFS is a folder whose files are streamed from readers, never held in memory.
type scratchFS struct {
	names    fstest.MapFS
	contents map[string]*io.SectionReader
}

func (s scratchFS) Open(name string) (fs.File, error) {
	f, err := s.names.Open(name)
	if data := s.contents[name]; data != nil && err == nil {
		return scratchFile{f, io.NewSectionReader(data, 0, data.Size())}, nil
	}
	return f, err
}

type scratchFile struct {
	fs.File
	content io.Reader
}

func (f scratchFile) Read(p []byte) (int, error) { return f.content.Read(p) }

// maxMessageBytes is how much of the start of a tool's message is read.
const maxMessageBytes = 16 << 10

// A headTailBuffer keeps the start and the end of a stream.
type headTailBuffer struct {
	head []byte
	tail spool.Tail
}

func (b *headTailBuffer) Write(p []byte) (int, error) {
	n := min(len(p), maxMessageBytes-len(b.head))
	b.head = append(b.head, p[:n]...)
	_, err := b.tail.Write(p[n:])
	return len(p), err
}

func (b *headTailBuffer) String() string {
	gap, tail := "", b.tail.Bytes()
	if b.tail.Size() > int64(len(tail)) {
		gap = "\n…"
	}
	return strings.TrimSpace(string(b.head) + gap + string(tail))
}
