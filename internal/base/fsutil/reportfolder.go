package fsutil

import (
	"io/fs"
	"os"
	"path"
	"path/filepath"
)

// reportFolderMark is the file that tells a folder of reports from one of submissions.
const reportFolderMark = ".judge-feedback"

// MakeReportFolder creates dir and its parents, and marks each that it creates, or dir
// if that is empty. A folder that has other files is not marked: they may be submissions.
func MakeReportFolder(dir string) error {
	entries, err := os.ReadDir(dir)
	if os.IsNotExist(err) {
		if _, err := os.Stat(filepath.Dir(dir)); os.IsNotExist(err) {
			if err := MakeReportFolder(filepath.Dir(dir)); err != nil {
				return err
			}
		}
		err = os.MkdirAll(dir, 0o777)
	}
	if err != nil || len(entries) > 0 {
		return err
	}
	return os.WriteFile(filepath.Join(dir, reportFolderMark), []byte("judge made this folder for reports, and looks for no submissions in it.\n"), 0o666)
}

// IsReportFolder reports whether [MakeReportFolder] has marked dir.
func IsReportFolder(fsys fs.FS, dir string) bool {
	_, err := fs.Stat(fsys, path.Join(dir, reportFolderMark))
	return err == nil
}
