package submission

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/judge/judge/internal/base/fsutil"
)

// A repository is the top folder of a git work tree.
type repository string

// repositoryOf returns the work tree that contains a real path, or "", and the path
// relative to it. Git is not asked, because it would take committed files that look
// like a bare repository for one, and obey their settings.
func repositoryOf(dir string) (repo repository, rel string) {
	for top := dir; top != ""; top = filepath.Dir(top) {
		if _, err := os.Lstat(filepath.Join(top, ".git")); err == nil {
			rel, _ = filepath.Rel(top, dir) // both are absolute
			return repository(top), rel
		}
		if top == filepath.Dir(top) {
			break
		}
	}
	return "", ""
}

// git runs a command that reads only objects or the index. Such a command uses no
// filter or diff driver, and fsmonitor, hooks and fetching are turned off. So it is
// safe even in a checkout that another user owns, which is common in containers.
func (r repository) git(ctx context.Context, args ...string) (string, error) {
	cmd := exec.CommandContext(ctx, "git", append([]string{
		"--no-pager", "--git-dir=.git", "--work-tree=.",
		"-c", "core.fsmonitor=", "-c", "core.hooksPath=" + os.DevNull,
	}, args...)...)
	cmd.Dir = string(r)
	cmd.Env = append(slices.DeleteFunc(os.Environ(), func(pair string) bool { return strings.HasPrefix(pair, "GIT_") }),
		"GIT_CONFIG_GLOBAL="+os.DevNull, "GIT_CONFIG_NOSYSTEM=1", "GIT_NO_LAZY_FETCH=1", "GIT_ALLOW_PROTOCOL=",
		"GIT_NO_REPLACE_OBJECTS=1", "GIT_OPTIONAL_LOCKS=0", "LC_ALL=C")
	var stderr bytes.Buffer
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	switch {
	case errors.Is(err, exec.ErrNotFound):
		return "", errors.New("git is not installed")
	case err != nil:
		return "", errors.New("git: " + cmp.Or(strings.TrimSpace(stderr.String()), err.Error()))
	}
	return string(out), nil
}

// CheckCache refuses a cache that holds a file tracked by git, since whoever can
// commit could have forged results in it.
func CheckCache(ctx context.Context, dir string) error {
	resolved, _ := fsutil.RealPath(dir) // "" if there is no cache yet
	repo, rel := repositoryOf(resolved)
	if entries, _ := os.ReadDir(dir); repo == "" || len(entries) == 0 {
		return nil
	}
	args := []string{"ls-files", "-z"}
	if rel != "." {
		args = append(args, "--", ":(literal,icase)"+rel)
	}
	out, err := repo.git(ctx, args...)
	if err != nil {
		return fmt.Errorf("cannot tell whether git tracks files in the cache %s (%w); fix that, or set JUDGE_CACHE to a folder outside %s", dir, err, repo)
	}
	if first, _, _ := strings.Cut(out, "\x00"); first != "" {
		return fmt.Errorf("the cache %s holds files tracked by git, such as %s, so its results could be forged\n"+
			"remove them from the repository and delete the folder, or set JUDGE_CACHE to another", dir, first)
	}
	return nil
}
