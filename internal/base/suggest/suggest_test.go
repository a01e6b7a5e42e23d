package suggest

import "testing"

func TestNearest(t *testing.T) {
	known := []string{"bossroom", "knights", "time_limit", "title", "run", "1000", "별찍기", "Run"}
	for word, want := range map[string]string{
		"Run": "Run", "RUN": "run", "rnu": "run", "ｒｕｎ": "run",
		"bosroom": "bossroom", "Boss-Room": "bossroom", "boss": "bossroom", "room": "bossroom",
		"knihgts": "knights", "timeLimit": "time_limit", "tilte": "title", "1001": "1000", "별찍가": "별찍기",
		"": "", "-": "", "x": "", "dijkstra": "", "2557": "",
	} {
		if got := Nearest(word, known); got != want {
			t.Errorf("Nearest(%q) = %q, want %q", word, got, want)
		}
	}
	if got := Nearest("count", []string{"counting", "mount", "fount"}); got != "mount" {
		t.Errorf("got %q, want the first word that is one typo away", got)
	}
}

func FuzzNearestIsSymmetric(f *testing.F) {
	f.Add("knights", "knihgts")
	f.Add("가\xff", "_")
	f.Fuzz(func(t *testing.T, a, b string) {
		if a != "" && b != "" && (Nearest(a, []string{b}) == b) != (Nearest(b, []string{a}) == a) {
			t.Errorf("only one of %q and %q is near the other", a, b)
		}
	})
}
