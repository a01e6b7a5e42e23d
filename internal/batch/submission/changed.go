package submission

import (
	"bytes"
	"context"
	"crypto/sha1"
	"crypto/sha256"
	"encoding/hex"
	"fmt"
	"path"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"
)

// A tree is what a commit held in the class's folder, by paths in NFC.
type tree struct {
	blobs map[string]string // a file's object id
	files map[string]int    // how many files a folder had, as contents counts them
}

// KeepChanged keeps the submissions that differ from those at a git ref, committed
// or not. It hashes the files itself: git would run the repository's filters on them.
func (c *Set) KeepChanged(ctx context.Context, ref string) error {
	old, err := c.treeAt(ctx, ref)
	if err != nil {
		return err
	}
	c.Entries = slices.DeleteFunc(c.Entries, func(e Entry) bool { return c.unchanged(e, old) })
	return nil
}

func (c *Set) treeAt(ctx context.Context, ref string) (*tree, error) {
	repo, within := repositoryOf(c.dir)
	if repo == "" {
		return nil, fmt.Errorf("%s is not in a git repository", c.dir)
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
	out, err := repo.git(ctx, "--literal-pathspecs", "ls-tree", "-r", "-z", strings.TrimSpace(id), "--", within)
	if err != nil {
		return nil, err
	}
	t := &tree{map[string]string{}, map[string]int{}}
	for line := range strings.SplitSeq(out, "\x00") {
		about, name, _ := strings.Cut(line, "\t")
		fields := strings.Fields(about) // mode, type, id
		if len(fields) != 3 || fields[1] != "blob" {
			continue
		}
		name = strings.TrimPrefix(norm.NFC.String(name), norm.NFC.String(within)+"/")
		t.blobs[name] = fields[2]
		for at := name; fields[0] != "120000" && junkReason(path.Base(at), at != name) == "" && at != "/"; at = path.Dir(at) {
			t.files[path.Dir(at)]++
		}
	}
	return t, nil
}

// unchanged errs towards grading: what cannot be compared has changed.
func (c *Set) unchanged(e Entry, old *tree) bool {
	names, err := c.names(e)
	if err != nil || e.Folder && len(names) != old.files[norm.NFC.String(e.name)] {
		return false
	}
	if e.file != e.name {
		if target, err := c.root.Readlink(e.name); err != nil || !old.holds(e.name, []byte(target)) {
			return false
		}
	}
	return !slices.ContainsFunc(names, func(name string) bool {
		data, err := c.read(name)
		// A checkout may have turned the line ends.
		return err != nil || !old.holds(name, data) && !old.holds(name, bytes.ReplaceAll(data, []byte("\r\n"), []byte("\n")))
	})
}

func (t *tree) holds(name string, data []byte) bool {
	id, h := t.blobs[norm.NFC.String(name)], sha1.New()
	if len(id) == 2*sha256.Size {
		h = sha256.New()
	}
	fmt.Fprintf(h, "blob %d\x00", len(data))
	h.Write(data)
	return id == hex.EncodeToString(h.Sum(nil))
}
