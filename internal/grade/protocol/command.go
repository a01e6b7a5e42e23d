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

// A call is a tool's command while it is put together.
type call struct {
	cmd    runner.Command
	files  scratch
	byName bool // even a large file must have a name of its own
	log    io.Writer
}

func (t *Tool) newCall() *call {
	c := &call{
		cmd:    runner.Command{Limits: t.Limits},
		files:  scratch{fstest.MapFS{}, map[string]*io.SectionReader{}},
		byName: t.Protocol == problem.ICPC,
	}
	c.cmd.Limits.Scratch = ownFiles
	return c
}

// give lets the tool read some data, and returns the path. Data in memory is
// written straight into the scratch folder; a file need not be copied at all.
func (c *call) give(name string, data *io.SectionReader) string {
	if f, ok := rewound(data).(*os.File); ok && !c.byName {
		c.cmd.Inputs = append(c.cmd.Inputs, f)
		return "/dev/fd/" + strconv.Itoa(2+len(c.cmd.Inputs))
	}
	c.files.names[name], c.files.contents[name] = &fstest.MapFile{}, data
	c.cmd.Limits.Scratch += data.Size()
	return name
}

func (c *call) giveFeedback() string {
	c.files.names[feedbackName] = &fstest.MapFile{Mode: fs.ModeDir}
	return feedbackName + "/"
}

func (c *call) copyLog() error {
	if c.log == nil {
		return nil
	}
	f, err := os.Open(filepath.Join(c.cmd.KeepIn, outputName))
	if errors.Is(err, fs.ErrNotExist) {
		return nil // the checker gets an empty one
	} else if err != nil {
		return err
	}
	defer f.Close()
	_, err = io.Copy(c.log, f)
	return err
}

// rewound returns the file or the bytes behind data, which the runner hands to a
// program as a file, or failing that a new reader of it.
func rewound(data *io.SectionReader) io.Reader {
	outer, offset, size := data.Outer()
	if r, ok := outer.(io.ReadSeeker); ok && offset == 0 {
		end, endErr := r.Seek(0, io.SeekEnd)
		if _, err := r.Seek(0, io.SeekStart); err == nil && endErr == nil && end == size {
			return r
		}
	}
	return io.NewSectionReader(data, 0, size)
}

// A scratch is a folder whose files are read from elsewhere, never held whole.
type scratch struct {
	names    fstest.MapFS
	contents map[string]*io.SectionReader
}

func (s scratch) Open(name string) (fs.File, error) {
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

// keptBytes is how much of the start of a tool's message is read.
const keptBytes = 16 << 10

// A capture keeps the start and the end of a stream.
type capture struct {
	head []byte
	tail spool.Tail
}

func (c *capture) Write(p []byte) (int, error) {
	n := min(len(p), keptBytes-len(c.head))
	c.head = append(c.head, p[:n]...)
	_, err := c.tail.Write(p[n:])
	return len(p), err
}

func (c *capture) String() string {
	gap, tail := "", c.tail.Bytes()
	if c.tail.Size() > int64(len(tail)) {
		gap = "\n…"
	}
	return strings.TrimSpace(string(c.head) + gap + string(tail))
}
