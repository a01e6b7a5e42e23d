package html_test

import (
	"bytes"
	"encoding/json"
	"fmt"
	"net/url"
	"os/exec"
	"path/filepath"
	"strconv"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/judge/judge/internal/base/testenv"
	"github.com/judge/judge/internal/report/html"
	"github.com/judge/judge/internal/result"
)

// The size of a window, unless a test changes it.
const windowWidth, windowHeight = 1200, 900

// patience is the longest wait for a browser to do one thing.
const patience = 3 * time.Minute

// A driver controls one kind of browser.
type driver interface {
	navigate(pageURL string) error
	reload() error
	evaluate(expression string) (json string, err error) // it awaits a promise
	enter() error                                        // presses the key
	resize(width, height int) error
}

// browserPath finds a browser that the test needs.
func browserPath(t testing.TB, name string) string {
	t.Helper()
	if testing.Short() {
		t.Skip("needs a browser")
	}
	path, err := exec.LookPath(name)
	if err != nil {
		testenv.Missing(t, name+" is not in PATH")
	}
	return path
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
	driver driver
}

func (br browser) must(err error) {
	br.Helper()
	if err != nil {
		br.Fatal(err)
	}
}

func (br browser) open(b *result.Batch) {
	br.Helper()
	pageURL, _ := save(br, b)
	br.visit(pageURL)
}

func (br browser) visit(pageURL string) {
	br.Helper()
	br.must(br.driver.navigate(pageURL))
	br.await("h1")
}

func (br browser) reload() {
	br.Helper()
	br.must(br.driver.reload())
	br.await("h1")
}

func (br browser) enter() {
	br.Helper()
	br.must(br.driver.enter())
}

// resize sets the size of the window until the test ends.
func (br browser) resize(width, height int) {
	br.Helper()
	br.Cleanup(func() { br.must(br.driver.resize(windowWidth, windowHeight)) })
	br.must(br.driver.resize(width, height))
	br.until(fmt.Sprint("innerWidth === ", width))
}

func eval[T any](br browser, expression string) (value T) {
	br.Helper()
	text, err := br.driver.evaluate("Promise.resolve((" + expression + ")).then(v => JSON.stringify(v))")
	if err == nil {
		err = json.Unmarshal([]byte(text), &value)
	}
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

// until waits for a condition in the page.
func (br browser) until(condition string) {
	br.Helper()
	for deadline := time.Now().Add(patience); !eval[bool](br, "Boolean("+condition+")"); time.Sleep(2 * time.Millisecond) {
		if time.Now().After(deadline) {
			br.Fatalf("%s stays false in %q", condition, br.texts("main"))
		}
	}
}

func (br browser) await(selector string) {
	br.Helper()
	br.until("document.querySelector(" + strconv.Quote(selector) + ")")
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
	br.enter()
}

// set gives a filter a value.
func (br browser) set(id, value string) {
	br.Helper()
	eval[bool](br, `(f => (f.value = `+strconv.Quote(value)+`, f.dispatchEvent(new Event("input"))))(document.getElementById("`+id+`"))`)
}
