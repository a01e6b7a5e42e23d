package protocol

import (
	"strings"
	"testing"
)

func TestParseTestlib(t *testing.T) {
	for _, c := range []struct {
		code    int
		printed string
		max     float64
		credit  float64
		want    string // the message, or part of the error if credit is -1
	}{
		{0, "ok 3 numbers", 0, 1, "3 numbers"},
		{1, "debugging\nwrong answer too small", 0, 0, "too small"},
		{2, "wrong output format Expected integer", 0, 0, "wrong output format Expected integer"},
		{4, "", 0, 0, ""},
		{8, "unexpected eof here", 0, 0, "unexpected eof here"},
		{7, "points 0.25 fair", 0, 0.25, "fair"},
		{7, "points 40", 80, 0.5, ""},
		{7, "points 0.9999999999999", 0, 1, ""},
		{0, "partially correct (0) none", 0, 0, "none"},
		{3, "partially correct (3) few", 0, 0.03, "few"},
		{100, "partially correct (50) half", 0, 0.5, "half"},
		{100, "partially correct (100) all", 0, 1, "all"},
		{7, "points points_info=0.5 half of it", 0, 0.5, "half of it"},
		{7, "points points_info=20", 20, 1, ""},
		{7, "points points_info=gold", 0, -1, "quitpi"},
		{44, "partially correct (300) wrapped", 600, 0.5, "wrapped"},
		{5, "wrong answer built for ejudge", 0, 0, "built for ejudge"},
		{5, "wrong answer", 0, 0, "wrong answer"},
		{5, "", 0, -1, "means nothing"},
		{0xAC, "ok built for Contester", 0, 1, "built for Contester"},
		{0xAA, "wrong output format x", 0, 0, "wrong output format x"},
		// Program output that the checker quotes is not a verdict.
		{1, "wrong answer found\npartially correct (1)", 0, 0, "found\npartially correct (1)"},
		{1, "partially correct (100)", 0, 0, "partially correct (100)"},
		{1, "wrong answer found\npanic: x", 0, 0, "found\npanic: x"},
		{2, "panic: index out of range", 0, -1, "crashed"},
		{1, `Exception in thread "main" java.lang.Error`, 0, -1, "crashed"},
		{3, "FAIL no answer", 0, -1, "exit code 3"},
		{9, "", 0, -1, "means nothing"},
		{7, "", 0, -1, "points 0.5"},
		{7, "points nan", 0, -1, "not a number"},
		{7, "points -1", 0, -1, "not a number"},
		{7, "points inf", 0, -1, "max_score"},
	} {
		r, err := parseTestlib(c.code, c.printed, c.max)
		if c.credit < 0 && (err == nil || !strings.Contains(err.Error(), c.want)) || c.credit >= 0 && (err != nil || r != CheckResult{Credit: c.credit, Message: c.want}) {
			t.Errorf("exit %d, %q: got %+v, %v", c.code, c.printed, r, err)
		}
	}
}

func TestParseICPC(t *testing.T) {
	type files map[string]string
	for _, c := range []struct {
		code   int
		files  files
		credit float64 // -1 for an error
	}{
		{42, nil, 1},
		{43, files{"score.txt": "4"}, 0},
		{42, files{"score.txt": "1"}, 0.25},
		{42, files{"score_multiplier.txt": "0.5"}, 0.5},
		{0, nil, -1},
		{1, nil, -1},
		{42, files{"score.txt": ""}, -1},
		{42, files{"score.txt": "5"}, -1},
		{42, files{"score_multiplier.txt": "2"}, -1},
		{42, files{"score.txt": "1", "score_multiplier.txt": "1"}, -1},
	} {
		r, err := parseICPC(c.code, "", func(name string) (string, bool) { text, ok := c.files[name]; return text, ok }, 4)
		if (err != nil) != (c.credit < 0) || err == nil && r.Credit != c.credit {
			t.Errorf("exit %d, %v: got %+v, %v", c.code, c.files, r, err)
		}
	}
}

func FuzzParseTestlib(f *testing.F) {
	f.Add(uint8(7), "points 0.5 x")
	f.Add(uint8(1), "x\npartially correct (1) y")
	f.Fuzz(func(t *testing.T, code uint8, printed string) {
		r, err := parseTestlib(int(code), printed, 0)
		if inRange := r.Credit >= 0 && r.Credit <= 1; err == nil && (!inRange || code == testlibWrong && r.Credit > 0.01) {
			t.Errorf("got %+v", r)
		}
	})
}
