package html_test

import (
	"context"
	"os"
	"testing"

	"github.com/chromedp/chromedp"
)

type chromium struct{ ctx context.Context }

// startChromium starts a headless Chromium that ends with the test.
func startChromium(t testing.TB) driver {
	t.Helper()
	path := browserPath(t, "chromium")
	options := append(chromedp.DefaultExecAllocatorOptions[:],
		chromedp.ExecPath(path), chromedp.DisableGPU, chromedp.WindowSize(windowWidth, windowHeight),
		chromedp.Flag("no-sandbox", os.Geteuid() == 0),
		chromedp.Flag("disable-quic", true),
		chromedp.Flag("disable-background-networking", true),
		chromedp.Flag("disable-component-update", true),
		chromedp.Flag("disable-sync", true))
	ctx, cancel := context.WithTimeout(context.Background(), 3*patience)
	t.Cleanup(cancel)
	ctx, cancel = chromedp.NewExecAllocator(ctx, options...)
	t.Cleanup(cancel)
	ctx, cancel = chromedp.NewContext(ctx)
	t.Cleanup(cancel)
	if err := chromedp.Do(ctx); err != nil {
		t.Fatal(err)
	}
	return chromium{ctx}
}

func (c chromium) navigate(pageURL string) error {
	return chromedp.Do(c.ctx, chromedp.Navigate(pageURL))
}
func (c chromium) reload() error { return chromedp.Do(c.ctx, chromedp.Reload()) }
func (c chromium) enter() error  { return chromedp.Do(c.ctx, chromedp.KeyEvent("\r")) }

func (c chromium) evaluate(expression string) (string, error) {
	return chromedp.Run(c.ctx, chromedp.Evaluate[string](expression, chromedp.EvalAwaitPromise))
}

func (c chromium) resize(width, height int) error {
	return chromedp.Do(c.ctx, chromedp.EmulateViewport(int64(width), int64(height)))
}
