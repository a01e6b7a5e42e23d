package sandbox

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"golang.org/x/sys/unix"

	"github.com/judge/judge/runner/internal/view"
)

// A rootFS is the root folder of one view, under construction.
type rootFS struct {
	root      string
	otherUser bool // the program is not the caller's user
}

var deviceLinks = []view.Entry{
	{Path: "/dev/fd", Link: "/proc/self/fd"},
	{Path: "/dev/stdin", Link: "/proc/self/fd/0"},
	{Path: "/dev/stdout", Link: "/proc/self/fd/1"},
	{Path: "/dev/stderr", Link: "/proc/self/fd/2"},
	{Path: "/dev/shm", Link: jailScratch},
}

func (t rootFS) build(entries []view.Entry) error {
	if err := mount("tmpfs", t.root, 0, "mode=755"); err != nil {
		return err
	}
	for _, path := range devices {
		entries = append(entries, view.Entry{Path: path})
	}
	for _, e := range append(entries, deviceLinks...) {
		// A system entry may clash with another, or disappear meanwhile.
		if err := t.add(e); err != nil && e.Required {
			return fmt.Errorf("showing %s: %w", e.Path, err)
		}
	}
	err := errors.Join(os.MkdirAll(t.root+"/tmp", 0o755), t.bind(stageProc, "/proc", true), t.bind(stageScratch, jailScratch, true))
	if err != nil {
		return err
	}
	return unix.MountSetattr(unix.AT_FDCWD, t.root, 0, &unix.MountAttr{Attr_set: unix.MOUNT_ATTR_RDONLY})
}

func (t rootFS) add(e view.Entry) error {
	if err := os.MkdirAll(filepath.Dir(t.root+e.Path), 0o755); err != nil {
		return err
	}
	if e.Link != "" {
		return os.Symlink(e.Link, t.root+e.Path)
	}
	info, err := os.Stat(e.Path)
	if err != nil {
		return err
	}
	if owner := info.Mode().Perm() >> 6 & 0o5; t.otherUser && e.Required && info.Mode().Perm()&owner != owner {
		return t.copy(e.Path)
	}
	return t.bind(e.Path, e.Path, info.IsDir())
}

func (t rootFS) bind(source, path string, isDir bool) error {
	var err error
	if isDir {
		err = unix.Mkdir(t.root+path, 0o755)
	} else {
		err = unix.Mknod(t.root+path, unix.S_IFREG|0o644, 0)
	}
	if err != nil && !errors.Is(err, unix.EEXIST) {
		return err
	}
	return unix.Mount(source, t.root+path, "", unix.MS_BIND|unix.MS_REC, "")
}

// copy replaces bind where only the owner may read or run the files.
func (t rootFS) copy(path string) error {
	return filepath.WalkDir(path, func(path string, d fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return err
		case d.IsDir():
			return os.Mkdir(t.root+path, 0o755)
		case d.Type()&fs.ModeSymlink != 0:
			target, err := os.Readlink(path)
			if err != nil {
				return err
			}
			return os.Symlink(target, t.root+path)
		case !d.Type().IsRegular():
			return nil
		}
		in, err := os.Open(path)
		if err != nil {
			return err
		}
		defer in.Close()
		info, err := in.Stat()
		if err != nil {
			return err
		}
		out, err := os.OpenFile(t.root+path, os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o444|info.Mode()>>6&1*0o111)
		if err != nil {
			return err
		}
		_, err = io.Copy(out, in)
		return errors.Join(err, out.Close())
	})
}
