package warm

import (
	"cmp"
	"errors"
	"io/fs"
	"os"

	"github.com/judge/judge/runner"
)

// fillFolder prepares the server's working folder as the runner would for cmd.
func (s *server) fillFolder(cmd runner.Command) error {
	if cmd.Files != nil {
		err := eachFile(cmd.Files, func(name string, isDir bool, data []byte) error {
			// The program may run as another user.
			if isDir {
				return cmp.Or(s.folder.Mkdir(name, 0o777), s.folder.Chmod(name, 0o777))
			}
			return cmp.Or(s.folder.WriteFile(name, data, 0o777), s.folder.Chmod(name, 0o777))
		})
		if err != nil {
			return err
		}
	}
	if cmd.Before != nil {
		return cmd.Before(s.folder)
	}
	return nil
}

// readFolder returns the contents of a working folder's files, by name.
func readFolder(folder *os.Root) (map[string]string, error) {
	files := map[string]string{}
	err := eachFile(folder.FS(), func(name string, _ bool, data []byte) error {
		files[name] = string(data)
		return nil
	})
	if err != nil {
		return nil, errFresh
	}
	return files, nil
}

// eachFile visits files and folders. It fails if there is anything else, or too much.
func eachFile(files fs.FS, visit func(name string, isDir bool, data []byte) error) error {
	const entrySize = 4096
	var size int64
	return fs.WalkDir(files, ".", func(name string, d fs.DirEntry, err error) error {
		if err != nil || name == "." {
			return err
		}
		info, err := d.Info()
		if err != nil {
			return err
		}
		if size += entrySize + info.Size(); size > maxOutput || !d.IsDir() && !d.Type().IsRegular() {
			return errFresh
		}
		var data []byte
		if !d.IsDir() {
			if data, err = fs.ReadFile(files, name); err != nil {
				return err
			}
		}
		return visit(name, d.IsDir(), data)
	})
}

// emptyFolder removes what an input has left. After an error the server is of no more use.
func (s *server) emptyFolder() error {
	if err := s.ctx.Err(); err != nil {
		return err
	}
	dir, err := s.folder.Open(".")
	if err != nil {
		return err
	}
	defer dir.Close()
	if info, err := dir.Stat(); err != nil || info.Mode() != s.mode {
		if err := dir.Chmod(s.mode); err != nil {
			return err
		}
	}
	names, err := dir.Readdirnames(-1)
	for _, name := range names {
		err = errors.Join(err, s.folder.RemoveAll(name))
	}
	return err
}
