package runner

import (
	"io"
	"io/fs"
	"os"
	"syscall"
	"time"
)

// A Command is one run of a program. It starts in an empty scratch folder of
// its own, which is also its HOME and TMPDIR and is gone when the run ends.
type Command struct {
	// Args is the program and its arguments; no shell reads them. A name with
	// no slash is looked up in PATH. Other names are relative to the caller's
	// working folder, unless Files holds that file.
	Args []string

	// Env holds NAME=value pairs. Nothing is inherited from the caller.
	Env []string

	// Stdin is empty if nil. A regular file or an in-memory reader reaches the program as
	// a file that it can seek and mmap; its position afterwards is undefined. With any
	// other reader, a Read may still be pending after the run.
	Stdin io.Reader

	// Stdout and Stderr are discarded if nil. With no output limit, a pipe is
	// handed to the program as it is, which is how two programs are joined.
	// One goroutine writes to both, and a slow writer uses up the wall limit.
	Stdout, Stderr io.Writer

	// Inputs are further regular files, which the program can open for reading
	// as /dev/fd/3, /dev/fd/4 and so on. An end of a pipe is handed over as it is, and
	// marks a program that serves requests: its usage is sampled less often, and a memfd
	// that it is given for reading is shared with the caller, not copied.
	Inputs []*os.File

	// Readable lists files and folders that a contained program may read and
	// execute, besides the system's libraries and the program itself.
	Readable []string

	// Files is copied into the scratch folder before the program starts.
	Files fs.FS

	// KeepIn, if set, is an existing folder that receives the folders and
	// regular files in the scratch folder once the program has ended.
	KeepIn string

	// Before, if set, is called once the scratch folder holds Files, and before the program
	// starts. What it writes counts against Limits.Scratch. It must set the modes that the
	// program needs, which may run as another user.
	//
	// After, if set, is called once the program has ended, with any Status, and before the
	// folder is copied to KeepIn. It must expect anything under any name, such as a link or a FIFO.
	//
	// Both are called on the goroutine of Run, outside the run's time, and Run returns an
	// error from either. They must not close scratch, or use it after they return.
	Before, After func(scratch *os.Root) error

	// Started, if set, is called once the program has its own copies of the streams. If
	// the caller then closes its copy of a pipe, the other end sees the program close it.
	Started func()

	Limits Limits
}

// Limits bound a run. Each covers all the program's processes and threads
// together. Zero means no limit, except where a default is given.
type Limits struct {
	CPU       time.Duration // user and system time
	Wall      time.Duration // elapsed time, less time spent waiting for a free core
	Memory    int64         // resident bytes; the stack may use all of it
	Output    int64         // bytes, for stdout and for stderr
	Scratch   int64         // bytes in the scratch folder, with Command.Files; default 64 MiB
	Processes int           // processes and threads alive at once; default 128
}

// A Result says how a run ended and what it used.
type Result struct {
	Status   Status
	ExitCode int            // -1 if a signal ended the program
	Signal   syscall.Signal // the signal that ended it, or 0
	CPU      time.Duration
	Wall     time.Duration
	Memory   int64 // peak resident bytes

	// Disturbance, unless it is "", says what happened outside the program that may have
	// changed its status or its output: a signal from another process, a pause, a full disk.
	// If the program failed, run it again.
	Disturbance string

	// ChildKilled says that a child of the program seems to have been killed. Whether the
	// program did that, or something outside it, is not known.
	ChildKilled bool

	// LowLimit, unless it is "", lists those of [Runner.LowLimits] that may be why it failed.
	LowLimit string
}

// A Status is how a run ended. An exceeded limit takes precedence over the exit code.
type Status string

// The ways a run can end.
const (
	OK           Status = "ok"            // exit code 0, within all limits
	Failed       Status = "failed"        // another exit code
	Signaled     Status = "signaled"      // ended by a signal, within all limits
	CPULimit     Status = "cpu limit"     // over Limits.CPU
	WallLimit    Status = "wall limit"    // over Limits.Wall
	MemoryLimit  Status = "memory limit"  // over Limits.Memory
	OutputLimit  Status = "output limit"  // over Limits.Output
	ScratchLimit Status = "scratch limit" // over Limits.Scratch
	ProcessLimit Status = "process limit" // over Limits.Processes
)
