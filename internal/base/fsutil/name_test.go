package fsutil

import (
	"fmt"
	"strings"
	"testing"
)

func TestCheckName(t *testing.T) {
	for name, want := range map[string]string{
		"a-1_B.x": "<nil>", "console": "<nil>", "com": "<nil>", strings.Repeat("a", 64): "<nil>",
		"": "empty", "a/b": "use only", "é": "use only", "-a": "start it", ".a": "start it", "a.": "a dot at the end",
		"NUL": "device", "com1.in": "device", strings.Repeat("a", 65): "at most 64",
	} {
		if err := CheckName("a name", name); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%q: got %v, want %q", name, err, want)
		}
	}
}
