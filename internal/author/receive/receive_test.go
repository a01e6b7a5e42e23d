package receive

import (
	"context"
	"fmt"
	"io"
	"net"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/judge/judge/internal/base/fsutil"
	st "github.com/judge/judge/internal/grade/suite/suitetest"
	"github.com/judge/judge/internal/problem/catalog"
	"github.com/judge/judge/problems"
)

type fixture struct {
	catalog.Catalog
	listeners []net.Listener
	port      int
	receipts  chan Receipt
}

func start(t *testing.T) fixture {
	f := fixture{Catalog: catalog.Catalog{Dir: filepath.Join(t.TempDir(), "problems"), Builtins: problems.All()}, receipts: make(chan Receipt, 100)}
	var err error
	f.listeners, f.port, err = Listen(0)
	st.Must(t, err)
	s := &Server{Catalog: f.Catalog, Received: func(r Receipt) { f.receipts <- r }, Failed: func(error) {}}
	ctx, cancel := context.WithCancel(t.Context())
	done := make(chan error)
	go func() { done <- s.Serve(ctx, f.listeners) }()
	t.Cleanup(func() { cancel(); st.Must(t, <-done) })
	return f
}

func (f fixture) send(t *testing.T, method, body string, headers ...string) int {
	t.Helper()
	r, err := http.NewRequest(method, "http://"+f.listeners[len(body)%len(f.listeners)].Addr().String(), strings.NewReader(body))
	st.Must(t, err)
	r.Header.Set("Content-Type", "application/json")
	for i := 0; i < len(headers); i += 2 {
		r.Header.Set(headers[i], headers[i+1])
	}
	r.Host = r.Header.Get("Host")
	answer, err := new(http.Transport).RoundTrip(r)
	st.Must(t, err)
	defer answer.Body.Close()
	if answer.Header.Get("Access-Control-Allow-Origin") != "" {
		t.Error("the answer allows CORS")
	}
	return answer.StatusCode
}

func body(name, url, more string) string {
	return fmt.Sprintf(`{"name":%q,"url":%q,"timeLimit":1500,"memoryLimit":128,"tests":[{"input":"1 2","output":"3\r\n"}]%s}`, name, url, more)
}

func TestMessagesBecomeProblems(t *testing.T) {
	f := start(t)
	for _, tc := range []struct {
		name, url, more, id, warning string
		known                        bool
		tests                        int
	}{
		{"A. Bob's Café", "https://a.example/1", "", "a-bobs-cafe", "", false, 1},
		{"A. Bob's Café", "https://a.example/1", "", "a-bobs-cafe", "", true, 1},
		{"A. Bob's Café", "https://a.example/1", `,"tests":[{"input":"9"}]`, "a-bobs-cafe", "samples differ", true, 1},
		{"A. Bob's Café", "https://a.example/2", "", "a-bobs-cafe-2", "", false, 1},
		{"Knights", "", "", "knights-2", "", false, 1},
		{"19543", "", "", "19543-2", "", false, 1},
		{"aux", "", "", "aux-2", "", false, 1},
		{"던전 지도", "", "", "deonjeon-jido", "", false, 1},
		{"A+B", "https://www.site.example/problem/1000", "", "site-1000", "", false, 1},
		{"../../水", "", "", "problem", "", false, 1},
		{"Guess", "", `,"interactive":true`, "guess", "interactive", false, 0},
		{"Empty", "", `,"tests":[]`, "empty", "no tests", false, 0},
		{"Cows", "", `,"input":{"type":"file","fileName":"cows.in"}`, "cows", "cows.in", false, 1},
	} {
		if code := f.send(t, http.MethodPost, body(tc.name, tc.url, tc.more)); code != http.StatusOK {
			t.Fatalf("%s: status %d", tc.name, code)
		}
		r := <-f.receipts
		warnings := strings.Join(r.Warnings, "\n")
		if r.ID != tc.id || r.Known != tc.known || !strings.Contains(warnings, tc.warning) || (warnings == "") != (tc.warning == "") {
			t.Errorf("got %+v, want %+v", r, tc)
		}
		p, err := f.Find(r.ID)
		st.Must(t, err)
		p.Close()
		if p.Title != tc.name || p.Source != tc.url || len(p.Tests) != tc.tests || p.Limits.Time != 1500*time.Millisecond || p.Limits.Memory != 128<<20 {
			t.Errorf("%s loads as %+v", r.ID, p)
		}
	}
	if text, _ := os.ReadFile(filepath.Join(f.Dir, "a-bobs-cafe/tests/sample/1.in")); string(text) != "1 2\n" {
		t.Errorf("the sample is %q", text)
	}
}

func TestSiteNumber(t *testing.T) {
	for page, want := range map[string]string{
		"acmicpc.net/problem/1912":                      "1912",
		"acmicpc.net/problem/1912/?language=ko#top":     "1912",
		"acmicpc.net/contest/problem/666/2":             "",
		"codeforces.com/contest/1912/problem/B1":        "1912B1",
		"codeforces.com/problemset/problem/4/A?x=1":     "4A",
		"atcoder.jp/contests/abc300/tasks/abc300_a":     "abc300_a",
		"cses.fi/problemset/task/1068/":                 "1068",
		"luogu.com.cn/problem/P1001":                    "P1001",
		"acm.timus.ru/problem.aspx?space=1&num=1000":    "1000",
		"acm.hdu.edu.cn/showproblem.php?pid=1001&cid=7": "",
		"open.kattis.com/problems/hello":                "",
	} {
		if got := siteNumber("https://" + page); got != want {
			t.Errorf("%s: got %q, want %q", page, got, want)
		}
	}
}

func TestTheSitesNumberIsAnAlias(t *testing.T) {
	f := start(t)
	f.send(t, http.MethodPost, body("First", "https://a.example/problem/1912", ""))
	f.send(t, http.MethodPost, body("Second", "https://b.example/task/1912", ""))
	if first, second := <-f.receipts, <-f.receipts; first.Alias != "1912" || second.Alias != "" || len(second.Warnings) != 1 {
		t.Errorf("got %+v and %+v", first, second)
	}
	p, err := f.Find("1912")
	st.Must(t, err)
	if p.Close(); p.ID != "first" {
		t.Errorf("1912 is %s", p.ID)
	}
}

func TestWebPagesAreRefused(t *testing.T) {
	f := start(t)
	for _, tc := range []struct {
		method  string
		headers []string
		want    int
	}{
		{"POST", []string{"Origin", "chrome-extension://abc", "Sec-Fetch-Site", "none", "Host", "localhost:27121"}, 200},
		{"POST", []string{"Origin", "moz-extension://abc", "Sec-Fetch-Site", "same-origin"}, 200},
		{"POST", []string{"Origin", "moz-extension://abc", "Sec-Fetch-Site", "cross-site"}, 200},
		{"POST", []string{"Origin", "https://page.example"}, 403},
		{"POST", []string{"Origin", "http://localhost:8000"}, 403},
		{"POST", []string{"Origin", "null"}, 403},
		{"POST", []string{"Sec-Fetch-Site", "cross-site"}, 403},
		{"POST", []string{"Host", "localhost.page.example"}, 403},
		{"POST", []string{"Content-Type", "text/plain; application/json"}, 415},
		{"OPTIONS", []string{"Origin", "https://page.example"}, 403},
		{"GET", nil, 405},
	} {
		before := len(f.receipts)
		if got := f.send(t, tc.method, body("Sum", "", ""), tc.headers...); got != tc.want || (len(f.receipts) > before) != (got == 200) {
			t.Errorf("%v: status %d", tc, got)
		}
	}
}

func TestLimits(t *testing.T) {
	f := start(t)
	if _, _, err := Listen(f.port); !strings.Contains(fmt.Sprint(err), "in use") {
		t.Errorf("a busy port gives %v", err)
	}
	dial := func() net.Conn {
		c, err := net.Dial("tcp", f.listeners[0].Addr().String())
		st.Must(t, err)
		st.Must(t, c.SetDeadline(time.Now().Add(requestTimeout/2)))
		t.Cleanup(func() { c.Close() })
		return c
	}
	c := dial()
	fmt.Fprintf(c, "POST / HTTP/1.1\r\nHost: localhost\r\nContent-Type: application/json\r\nContent-Length: %d\r\n\r\n", maxBody+1)
	if answer, _ := io.ReadAll(c); !strings.HasPrefix(string(answer), "HTTP/1.1 413") {
		t.Errorf("a large request gets %q", answer)
	}
	for range maxConnections {
		dial()
	}
	if _, err := io.ReadAll(dial()); err != nil {
		t.Errorf("one connection too many was kept: %v", err)
	}
}

func FuzzParse(f *testing.F) {
	f.Add(body("던전 Ёж \"x\"", "https://a.example/%zz", `,"timeLimit":1e300,"memoryLimit":null`))
	f.Add(`{"url":"http://[::1]/a\u0000\u007f\ud800","interactive":true,"tests":[{}]}`)
	f.Fuzz(func(t *testing.T, text string) {
		m, err := parse([]byte(text))
		if err != nil {
			return
		}
		c := catalog.Catalog{Dir: t.TempDir()}
		r, err := m.store(c)
		st.Must(t, err)
		st.Must(t, fsutil.CheckName("an id", r.ID))
		p, err := c.Find(r.ID)
		st.Must(t, err)
		p.Close()
		if again, err := m.store(c); err != nil || !again.Known {
			t.Errorf("the second time gives %+v, %v", again, err)
		}
	})
}
