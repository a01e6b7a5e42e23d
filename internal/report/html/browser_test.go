package html_test

import (
	"bytes"
	"context"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"testing"
	"time"

	"github.com/chromedp/chromedp"
	"github.com/google/go-cmp/cmp"

	"github.com/judge/judge/internal/base/testenv"
	"github.com/judge/judge/internal/report/html"
	"github.com/judge/judge/internal/result"
)

// startBrowser starts a headless Chromium that ends with the test.
func startBrowser(t testing.TB) context.Context {
	t.Helper()
	if testing.Short() {
		t.Skip("needs a browser")
	}
	path, err := exec.LookPath("chromium")
	if err != nil {
		testenv.Missing(t, "chromium is not in PATH")
	}
	options := append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath(path), chromedp.DisableGPU, chromedp.WindowSize(1200, 900),
		chromedp.Flag("no-sandbox", os.Geteuid() == 0),
		chromedp.Flag("disable-quic", true),
		chromedp.Flag("disable-background-networking", true),
		chromedp.Flag("disable-component-update", true),
		chromedp.Flag("disable-sync", true))
	ctx, cancel := context.WithTimeout(context.Background(), 5*time.Minute)
	t.Cleanup(cancel)
	ctx, cancel = chromedp.NewExecAllocator(ctx, options...)
	t.Cleanup(cancel)
	ctx, cancel = chromedp.NewContext(ctx)
	t.Cleanup(cancel)
	if err := chromedp.Do(ctx); err != nil {
		t.Fatal(err)
	}
	return ctx
}

// save writes a batch's page, and returns its URL and its size.
func save(t testing.TB, b *result.Batch) (string, int) {
	t.Helper()
	var page bytes.Buffer
	if err := html.Write(&page, b); err != nil {
		t.Fatal(err)
	}
	path := testenv.Write(t, filepath.Join(t.TempDir(), "report.html"), page.String())
	return (&url.URL{Scheme: "file", Path: path}).String(), page.Len()
}

// A browser drives the page as a user would.
type browser struct {
	testing.TB
	ctx context.Context
}

func (br browser) open(b *result.Batch) {
	br.Helper()
	pageURL, _ := save(br, b)
	br.do(chromedp.Navigate(pageURL))
	br.await("h1")
}

func (br browser) do(steps ...chromedp.Action[chromedp.Void]) {
	br.Helper()
	if err := chromedp.Do(br.ctx, steps...); err != nil {
		br.Fatal(err)
	}
}

func eval[T any](br browser, expression string) T {
	br.Helper()
	value, err := chromedp.Run(br.ctx, chromedp.Evaluate[T](expression, chromedp.EvalAwaitPromise))
	if err != nil {
		br.Fatalf("%s: %v", expression, err)
	}
	return value
}

// texts returns the text of each element that a selector finds.
func (br browser) texts(selector string) []string {
	br.Helper()
	return eval[[]string](br, `[...document.querySelectorAll(`+strconv.Quote(selector)+`)].map(e => e.textContent)`)
}

func (br browser) await(selector string) {
	br.Helper()
	for deadline := time.Now().Add(30 * time.Second); len(br.texts(selector)) == 0; time.Sleep(2 * time.Millisecond) {
		if time.Now().After(deadline) {
			br.Fatalf("no %s in %q", selector, br.texts("main"))
		}
	}
}

func (br browser) want(selector string, texts ...string) {
	br.Helper()
	if diff := cmp.Diff(append([]string{}, texts...), br.texts(selector)); diff != "" {
		br.Errorf("%s (-want +got):\n%s", selector, diff)
	}
}

// press uses a link or a button from the keyboard.
func (br browser) press(selector string) {
	br.Helper()
	eval[bool](br, `document.querySelector(`+strconv.Quote(selector)+`).focus(), true`)
	br.do(chromedp.KeyEvent("\r"))
}

// set gives a filter a value.
func (br browser) set(id, value string) {
	br.Helper()
	eval[bool](br, `(f => (f.value = `+strconv.Quote(value)+`, f.dispatchEvent(new Event("input"))))(document.getElementById("`+id+`"))`)
}
