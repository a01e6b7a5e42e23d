package submission

import (
	"fmt"
	"os"
	"os/exec"
	"strings"
	"testing"

	"github.com/judge/judge/internal/base/testenv"
)

// shell runs a script in dir. Its git ignores the user's settings and repository.
func shell(t *testing.T, dir, script string) string {
	t.Helper()
	testenv.Need(t, "git")
	cmd := exec.Command("sh", "-ec", `commit() { git add -A; git -c user.name=t -c user.email=t@example.com commit -qm message; }; `+script)
	cmd.Dir = dir
	cmd.Env = []string{"PATH=" + os.Getenv("PATH"), "GIT_CONFIG_NOSYSTEM=1"}
	if out, err := cmd.CombinedOutput(); err != nil {
		t.Fatalf("%s: %v\n%s", script, err, out)
	}
	return dir
}

func TestKeepChanged(t *testing.T) {
	// Each author's name says what happens to the submission after the first commit.
	files := lines{
		"same/sum.c=1\n", "crlf/sum.c=1\n", "chmod/sum.c", decomposed + "/sum.c",
		"edited/sum.c", "committed/sum.c", "deleted/sum.c", "renamed/max.c",
		"dir-same/sum/a.c", "dir-same/sum/lib/b.c",
		"dir-junk/sum/a.c", "dir-junk/sum/.env", "dir-junk/sum/venv/b.py", "dir-junk/sum/c.c>a.c",
		"dir-edited/sum/a.c", "dir-edited/sum/lib/b.c", "dir-added/sum/a.c", "dir-removed/sum/a.c", "dir-removed/sum/lib/b.c",
		"link-same/sum.c>v1.c", "link-same/v1.c",
		"link-edited/sum.c>v1.c", "link-edited/v1.c",
		"link-moved/sum.c>v1.c", "link-moved/v1.c=1", "link-moved/v2.c=2",
	}
	const changes = `
		echo 2 >committed/sum.c; commit
		printf '1\r\n' >crlf/sum.c; chmod +x chmod/sum.c; echo 2 >dir-junk/sum/.env
		echo 2 | tee edited/sum.c dir-edited/sum/lib/b.c link-edited/v1.c
		rm deleted/sum.c dir-removed/sum/lib/b.c; mv renamed/max.c renamed/sum.c
		mkdir new; touch new/sum.c dir-added/sum/b.c; ln -sf v2.c link-moved/sum.c`
	const want = "committed/sum.c dir-added/sum dir-edited/sum dir-removed/sum edited/sum.c " +
		"link-edited/sum.c link-moved/sum.c new/sum.c renamed/sum.c"
	for name, c := range map[string]struct{ folder, init string }{
		"the whole repository": {"", "git init -q"},
		"a folder in it":       {"/:hw [1]", "git init -q .."}, // git must not take the name for a pattern
		"SHA-256":              {"", "git init -q --object-format=sha256"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Setenv("GIT_OBJECT_DIRECTORY", "absent") // the caller's settings must not reach git
			dir := shell(t, create(t, t.TempDir()+c.folder, files...), c.init+"; commit"+changes)
			s := find(t, dir, testRules(""))
			must(t, s.KeepChanged(t.Context(), "HEAD~"))
			wantEqual(t, "changed", strings.Fields(paths(s)), strings.Fields(want))
		})
	}
}

func TestKeepChangedErrors(t *testing.T) {
	top := shell(t, create(t, t.TempDir(), "full/ann/sum.c", "plain/"),
		`cd full; git init -q; commit; echo 2 >ann/sum.c; commit; git clone -q --depth 1 "file://$PWD" ../shallow`)
	for _, c := range []struct{ dir, ref, want string }{
		{"plain", "HEAD", "is not in a git repository"},
		{"full", "", "git ref; name a branch"},
		{"full", "--all", "git ref; name a branch"},
		{"full", "typo", `no commit "typo"`},
		{"full", strings.Repeat("0", 40), "before a branch's first push"},
		{"shallow", "HEAD~", "this clone is shallow"},
	} {
		if repo, _ := repositoryOf(top); repo != "" && c.dir == "plain" {
			continue // the temporary folder is inside a checkout
		}
		err := find(t, top+"/"+c.dir, testRules("")).KeepChanged(t.Context(), c.ref)
		if !strings.Contains(fmt.Sprint(err), c.want) {
			t.Errorf("%s at %q: got %v, want %q", c.dir, c.ref, err, c.want)
		}
	}
	t.Setenv("PATH", "")
	if err := find(t, top+"/full", testRules("")).KeepChanged(t.Context(), "HEAD"); fmt.Sprint(err) != "git is not installed" {
		t.Errorf("without git: got %v", err)
	}
}

func TestCheckCache(t *testing.T) {
	top := shell(t, create(t, t.TempDir(), "repo/tracked/a", "link>repo/tracked", "outside/a", "broken/.git/", "broken/cache/a"),
		"cd repo; git init -q; git add -A; mkdir untracked; touch untracked/a")
	for dir, want := range map[string]string{
		"repo/tracked":   "such as tracked/a",
		"repo":           "such as tracked/a",
		"link":           "such as tracked/a",
		"broken/cache":   "cannot tell whether git tracks",
		"repo/untracked": "<nil>",
		"repo/absent":    "<nil>",
		"outside":        "<nil>",
	} {
		if err := CheckCache(t.Context(), top+"/"+dir); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%s: got %v, want %q", dir, err, want)
		}
	}
}

func TestAnEmptyRepositoryIsNoChange(t *testing.T) {
	dir := shell(t, create(t, t.TempDir(), "hw-a/README.md", "hw-a/sol.py", "hw-b/README.md"), "git init -q; commit")
	s := find(t, dir, testRules("sum"))
	wantEqual(t, "before", len(s.Entries), 2)
	must(t, s.KeepChanged(t.Context(), "HEAD"))
	wantEqual(t, "after", len(s.Entries), 0)
}
