package submission

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"github.com/judge/judge/internal/result"
)

func paths(s *Set) string {
	var all []string
	for _, e := range s.Entries {
		all = append(all, e.Path)
	}
	return strings.Join(all, " ")
}

func TestRead(t *testing.T) {
	s := find(t, create(t, t.TempDir(),
		"ann/sum.c=1",
		"bob/sum/a.c=2", "bob/sum/lib/b.c=3", "bob/sum/notes.txt", "bob/sum/.env=4", "bob/sum/b.c>../../ann/sum.c",
		"cy/sum.c>.old/v2.c", "cy/.old/v2.c=5",
	), testRules(""))
	var got []Files
	for _, e := range s.Entries {
		files, err := s.Read(e)
		must(t, err)
		got = append(got, files)
	}
	wantEqual(t, "files", got, []Files{
		{"sum.c": []byte("1")},
		{"sum/a.c": []byte("2"), "sum/lib/b.c": []byte("3")},
		{"sum.c": []byte("5")},
	})
}

func TestReadOfAFileReplacedAfterFind(t *testing.T) {
	outside := create(t, t.TempDir(), "sum.c")
	for replacement, want := range map[string]string{
		"ann/other.c":                        "ann/sum.c: cannot be read",
		"ann/sum.c>" + outside + "/sum.c":    "ann/sum.c: cannot be read",
		"ann/sum.c|":                         "ann/sum.c: not a regular file",
		fmt.Sprint("ann/sum.c*", MaxBytes+1): "ann/sum.c: too large",
	} {
		dir := create(t, t.TempDir(), "ann/sum.c")
		s := find(t, dir, testRules(""))
		must(t, os.Remove(dir+"/ann/sum.c"))
		create(t, dir, replacement)
		if _, err := s.Read(s.Entries[0]); !strings.HasPrefix(fmt.Sprint(err), want) {
			t.Errorf("%s: got %v, want %q", replacement, err, want)
		}
	}
}

func TestDuplicates(t *testing.T) {
	dir := create(t, t.TempDir(), "ann/max.c", "ann/sum.c", "ann/sum.py", "bob/sum.c", "sum/ann.c", composed+"/max.c", "max/"+decomposed+".c")
	const same = " are by one author for one problem; both are graded"
	wantEqual(t, "duplicates", find(t, dir, testRules("")).Duplicates(), lines{
		"ann/sum.c and ann/sum.py" + same,
		"max/" + decomposed + ".c and " + composed + "/max.c" + same,
		"ann/sum.c and sum/ann.c" + same,
	})
}

func TestShardsSpreadProblemsAndLanguages(t *testing.T) {
	// Assigned by path alone, one of two shards would get all of a problem or of a language.
	dir := create(t, t.TempDir(), "a/max.c", "a/sum.c", "b/max.c", "b/sum.py", "c/sum.c", "d/sum.py")
	for _, c := range []struct {
		index, count int
		want         string
	}{
		{1, 1, "a/max.c a/sum.c b/max.c b/sum.py c/sum.c d/sum.py"},
		{1, 2, "a/max.c a/sum.c b/sum.py"},
		{2, 2, "b/max.c c/sum.c d/sum.py"},
		{3, 3, "a/sum.c d/sum.py"},
		{7, 7, ""},
	} {
		s := find(t, dir, testRules(""))
		shard := s.Shard(c.index, c.count)
		if got := paths(s); got != c.want || shard.Index != c.index || shard.Count != c.count {
			t.Errorf("shard %d/%d: got %q and %+v, want %q", c.index, c.count, got, shard, c.want)
		}
	}
}

// Merging compares the digests of shards, which may come from different systems.
func TestShardDigest(t *testing.T) {
	digest := func(index int, problem string, files ...string) result.Shard {
		shard := *find(t, create(t, t.TempDir(), files...), testRules(problem)).Shard(index, 2)
		shard.Index = 0
		return shard
	}
	first := digest(1, "sum", composed+".c", "renz.c")
	if digest(2, "sum", decomposed+".c=other text", "renz.c", "notes.txt") != first {
		t.Error("shards of the same submissions have different digests")
	}
	if digest(1, "sum", composed+".c", "bob.c") == first || digest(1, "max", composed+".c", "renz.c") == first {
		t.Error("shards of different submissions have the same digest")
	}
}

func TestHolds(t *testing.T) {
	t.Chdir(create(t, t.TempDir(), "dir/a/file", "dir/out>../dir2/file", "dir2/file", "in>dir/a/file", "alias>dir"))
	for file, want := range map[string]bool{
		"dir/a/file": true, "dir/absent": true, "dir/out": true, "in": true, "alias/a/file": true,
		"dir2/file": false, "dir/../dir2/file": false, "absent": false,
	} {
		if Contains("dir", file) != want || Contains("alias", file) != want || Contains("absent", file) {
			t.Errorf("%s: want %v", file, want)
		}
	}
}
