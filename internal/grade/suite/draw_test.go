package suite

import (
	"maps"
	"strings"
	"testing"

	"github.com/judge/judge/internal/grade/suite/suitetest"
)

func TestDigestAndKeyCoverWhatADrawDependsOn(t *testing.T) {
	const config = "time_limit = 1\nreference = 'ref.sh'\n[[generator]]\nname = 'g'\ncount = 1\ngroup = 'a'\n[[group]]\nname = 'a'\n"
	base := suitetest.Files{"problem.toml": config, "input.spec": "n=1..9\n", "ref.sh": suitetest.Sh, "valid.sh": suitetest.Sh}
	b := suitetest.Builder(t)
	identify := func(changes suitetest.Files) [2]string {
		files := maps.Clone(base)
		maps.Copy(files, changes)
		s := New(suitetest.Problem(t, files), b)
		digest, err := s.Digest(t.Context())
		suitetest.Must(t, err)
		key, err := s.InputKey(t.Context(), s.Problem.Tests[0])
		suitetest.Must(t, err)
		return [2]string{digest, key}
	}
	plain := identify(nil)
	if identify(suitetest.Files{"input.spec": "\ufeffn=1..9\r\n"}) != plain {
		t.Error("another folder or other line ends give another digest or key")
	}
	seen, validated := map[string]bool{plain[0]: true, plain[1]: true}, "validator = 'valid.sh'\n"+config
	for name, changes := range map[string]suitetest.Files{
		"spec":            {"input.spec": "n=1..8\n"},
		"constraints":     {"problem.toml": config + "constraints = ['n < 5']\n"},
		"size":            {"problem.toml": strings.Replace(config, "count", "size = 'max'\ncount", 1)},
		"validator":       {"problem.toml": validated},
		"other validator": {"problem.toml": validated, "valid.sh": suitetest.Sh + "exit 42\n"},
		"validator_args":  {"problem.toml": validated + "validator_args = ['x']\n"},
	} {
		for _, id := range identify(changes) {
			if seen[id] {
				t.Errorf("%s: the digest or the key has not changed", name)
			}
			seen[id] = true
		}
	}
}

func TestSpecThatOnlyValidatesLeavesTheDigest(t *testing.T) {
	files, b := suitetest.Files{"problem.toml": "time_limit = 1\n", "tests/1.in": "1\n", "tests/1.ans": "1\n"}, suitetest.Builder(t)
	without, err := New(suitetest.Problem(t, files), b).Digest(t.Context())
	suitetest.Must(t, err)
	files["input.spec"] = "n=1..9\n"
	if with, err := New(suitetest.Problem(t, files), b).Digest(t.Context()); with != without {
		t.Errorf("the digest is %q, not %q (%v)", with, without, err)
	}
}
