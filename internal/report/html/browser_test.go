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

// save writes a book's page, and returns its address and its size.
func save(t testing.TB, b *result.Batch) (string, int) {
	t.Helper()
	var page bytes.Buffer
	if err := html.Write(&page, b); err != nil {
		t.Fatal(err)
	}
	path := testenv.Write(t, filepath.Join(t.TempDir(), "report.html"), page.String())
	return (&url.URL{Scheme: "file", Path: path}).String(), page.Len()
}

// A reader uses a page in the browser.
type reader struct {
	testing.TB
	ctx context.Context
}

func (r reader) open(b *result.Batch) {
	r.Helper()
	address, _ := save(r, b)
	r.do(chromedp.Navigate(address))
	r.await("h1")
}

func (r reader) do(steps ...chromedp.Action[chromedp.Void]) {
	r.Helper()
	if err := chromedp.Do(r.ctx, steps...); err != nil {
		r.Fatal(err)
	}
}

func eval[T any](r reader, expression string) T {
	r.Helper()
	value, err := chromedp.Run(r.ctx, chromedp.Evaluate[T](expression, chromedp.EvalAwaitPromise))
	if err != nil {
		r.Fatalf("%s: %v", expression, err)
	}
	return value
}

// texts returns the text of each element that a selector finds.
func (r reader) texts(selector string) []string {
	r.Helper()
	return eval[[]string](r, `[...document.querySelectorAll(`+strconv.Quote(selector)+`)].map(e => e.textContent)`)
}

func (r reader) await(selector string) {
	r.Helper()
	for deadline := time.Now().Add(30 * time.Second); len(r.texts(selector)) == 0; time.Sleep(2 * time.Millisecond) {
		if time.Now().After(deadline) {
			r.Fatalf("no %s in %q", selector, r.texts("main"))
		}
	}
}

func (r reader) want(selector string, texts ...string) {
	r.Helper()
	if diff := cmp.Diff(append([]string{}, texts...), r.texts(selector)); diff != "" {
		r.Errorf("%s (-want +got):\n%s", selector, diff)
	}
}

// press uses a link or a button from the keyboard.
func (r reader) press(selector string) {
	r.Helper()
	eval[bool](r, `document.querySelector(`+strconv.Quote(selector)+`).focus(), true`)
	r.do(chromedp.KeyEvent("\r"))
}

// set gives a filter a value.
func (r reader) set(id, value string) {
	r.Helper()
	eval[bool](r, `(f => (f.value = `+strconv.Quote(value)+`, f.dispatchEvent(new Event("input"))))(document.getElementById("`+id+`"))`)
}
