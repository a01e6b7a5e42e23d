package verify

import (
	"errors"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"
)

// A test's name says how its step goes: "e" is an error, "f" a failed result, and a
// capital is cached.
func TestStepStopsAfterRepeatedFailures(t *testing.T) {
	for _, tc := range []struct{ applied, skipped string }{
		{"", ""},
		{"ok e ok f ok", ""},
		{"e e e", "ok e ok"},
		{"ok f ok e OK F", "OK e ok"},
		{"e F F", "F OK ok"},
	} {
		for _, jobs := range []int{1, 2, 16} {
			synctest.Test(t, func(t *testing.T) {
				v := bareVerifier(jobs, strings.Fields(tc.applied+" "+tc.skipped)...)
				var applied []*test
				var running atomic.Int64
				skipped := step[string]{
					cached: func(x *test) (string, bool) { return strings.ToLower(x.Name), x.Name < "a" },
					work: func(x *test) (string, error) {
						defer running.Add(-1)
						if n := running.Add(1); n > int64(jobs) || x.Name < "a" {
							t.Errorf("%q is job %d of %d", x.Name, n, jobs)
						}
						if jobs == 1 && x.index >= len(strings.Fields(tc.applied)) {
							t.Errorf("%+v: one job went on to test %d", tc, x.index)
						}
						time.Sleep(time.Duration(20-x.index) * time.Second) // later tests end first
						if x.Name == "e" {
							return "", errors.New("failed")
						}
						return x.Name, nil
					},
					failed: func(r string) bool { return r == "f" },
					apply:  func(x *test, _ string, _ error) { applied = append(applied, x) },
				}.run(t.Context(), v, v.tests)
				if namesOf(applied) != tc.applied || namesOf(skipped) != tc.skipped || v.done != len(v.tests) {
					t.Errorf("%+v with %d jobs: applied %q, skipped %q, %d done", tc, jobs, namesOf(applied), namesOf(skipped), v.done)
				}
			})
		}
	}
}
