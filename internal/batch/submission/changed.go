package submission

import (
	"bytes"
	"context"
	"crypto/sha1"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"
)

// symlinkMode is the mode of a symbolic link in a git tree.
const symlinkMode = "120000"

// A tree is the Set's folder at a commit. Its keys are paths in NFC.
type tree struct {
	blobs      map[string]string // a file's object id
	fileCounts map[string]int    // how many files walk would list in a folder
}

// KeepChanged keeps the submissions that differ from those at a git ref, committed
// or not. It hashes the files itself: git would run the repository's filters on them.
func (s *Set) KeepChanged(ctx context.Context, ref string) error {
	old, err := s.treeAt(ctx, ref)
	if err != nil {
		return err
	}
	s.Entries = slices.DeleteFunc(s.Entries, func(e Entry) bool { return s.unchanged(e, old) })
	return nil
}

func (s *Set) treeAt(ctx context.Context, ref string) (*tree, error) {
	if s.dir == "" {
		return nil, errors.New("a zip file has no history; grade a folder in a git repository")
	}
	repo, rel := repositoryOf(s.dir)
	if repo == "" {
		return nil, fmt.Errorf("%s is not in a git repository", s.dir)
	}
	if ref == "" || ref[0] == '-' {
		return nil, fmt.Errorf("%q is no git ref; name a branch, a tag or a commit", ref)
	}
	shallow, err := repo.git(ctx, "rev-parse", "--is-shallow-repository")
	if err != nil {
		return nil, err
	}
	id, err := repo.git(ctx, "rev-parse", "--verify", "--quiet", ref+"^{commit}")
	switch {
	case err == nil:
	case strings.Trim(ref, "0") == "":
		return nil, fmt.Errorf("%s stands for no commit, as before a branch's first push; leave --changed out to grade everything", ref)
	case strings.TrimSpace(shallow) == "true":
		return nil, fmt.Errorf("this clone is shallow and lacks %q\n"+
			"run `git fetch --unshallow`, or check out with fetch-depth: 0 on GitHub or GIT_DEPTH: 0 on GitLab", ref)
	default:
		return nil, fmt.Errorf("git knows no commit %q in %s; check its spelling, or fetch it", ref, repo)
	}
	out, err := repo.git(ctx, "--literal-pathspecs", "ls-tree", "-r", "-z", strings.TrimSpace(id), "--", rel)
	if err != nil {
		return nil, err
	}
	t := &tree{map[string]string{}, map[string]int{}}
	for line := range strings.SplitSeq(out, "\x00") {
		meta, name, _ := strings.Cut(line, "\t")
		fields := strings.Fields(meta) // mode, type, id
		if len(fields) != 3 || fields[1] != "blob" {
			continue
		}
		name = strings.TrimPrefix(norm.NFC.String(name), norm.NFC.String(rel)+"/")
		t.blobs[name] = fields[2]
		if fields[0] == symlinkMode {
			continue
		}
		// The file counts in each folder above it, up to the first that is junk.
		for at := name; !isJunk(path.Base(at), at != name) && at != "/"; at = path.Dir(at) {
			t.fileCounts[path.Dir(at)]++
		}
	}
	return t, nil
}

// unchanged is false for a submission that cannot be compared, so that it is graded.
func (s *Set) unchanged(e Entry, old *tree) bool {
	files := slices.Concat(e.all, e.files)
	if len(files) == 0 { // an author's emptied folder holds nothing to grade
		return e.Reason == errNoProblem.Error() || e.Reason == errNoFiles.Error()
	}
	if e.folder != "" && len(e.all) != old.fileCounts[norm.NFC.String(e.folder)] {
		return false
	}
	if target, err := s.fsys.(folderFS).Readlink(e.rawPath); err == nil && !old.matches(e.rawPath, []byte(target)) {
		return false
	}
	return !slices.ContainsFunc(files, func(m member) bool {
		name := m.path
		data, err := s.readFile(name)
		// A checkout may have converted LF to CRLF.
		return err != nil || !old.matches(name, data) && !old.matches(name, bytes.ReplaceAll(data, []byte("\r\n"), []byte("\n")))
	})
}

// matches reports whether the file had this content.
func (t *tree) matches(name string, data []byte) bool {
	id, h := t.blobs[norm.NFC.String(name)], sha1.New()
	if len(id) == 2*sha256.Size {
		h = sha256.New()
	}
	fmt.Fprintf(h, "blob %d\x00", len(data))
	h.Write(data)
	return id == hex.EncodeToString(h.Sum(nil))
}
