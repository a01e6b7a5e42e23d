package html_test

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/judge/judge/internal/base/testenv"
)

// A firefox speaks Marionette, Firefox's own form of WebDriver. Debian has no geckodriver.
type firefox struct {
	conn net.Conn
	in   *bufio.Reader
}

type object = map[string]any

// Marionette takes any free port on loopback, and writes its number in the profile.
const firefoxPreferences = `
user_pref("marionette.port", 0);
user_pref("network.dns.disabled", true);
user_pref("toolkit.legacyUserProfileCustomizations.stylesheets", true);
`

// Without toolbars, a window is the size of its page and can be as narrow as a phone.
const firefoxStyle = `:root { min-width: 0 !important } #navigator-toolbox { display: none !important }`

// startFirefox starts a headless, offline Firefox that ends with the test.
func startFirefox(t testing.TB) driver {
	t.Helper()
	path, profile := browserPath(t, "firefox"), t.TempDir()
	testenv.Write(t, filepath.Join(profile, "user.js"), firefoxPreferences)
	testenv.Write(t, filepath.Join(profile, "chrome", "userChrome.css"), firefoxStyle)
	cmd := exec.Command(path, "--headless", "--offline", "--marionette", "--no-remote", "--profile", profile)
	cmd.Env = append(os.Environ(), "HOME="+profile, "MOZ_CRASHREPORTER_DISABLE=1")
	var log strings.Builder
	cmd.Stderr, cmd.WaitDelay = &log, patience // so Wait also waits for its children, which write in the profile
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		_ = cmd.Process.Kill()
		_ = cmd.Wait()
		if t.Failed() {
			t.Log(log.String())
		}
	})

	var port []byte
	for deadline := time.Now().Add(patience); len(port) == 0; time.Sleep(20 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatal("Firefox did not start")
		}
		port, _ = os.ReadFile(filepath.Join(profile, "MarionetteActivePort"))
	}
	conn, err := net.Dial("tcp", "127.0.0.1:"+strings.TrimSpace(string(port)))
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { conn.Close() })
	f := firefox{conn, bufio.NewReader(conn)}
	br := browser{t, f}
	br.must(f.receive(new(object))) // a greeting
	br.must(f.call("NewSession", object{"timeouts": object{"script": patience.Milliseconds()}}, nil))
	br.must(f.resize(windowWidth, windowHeight))
	return f
}

// receive reads one message: its length, a colon and JSON.
func (f firefox) receive(message any) error {
	if err := f.conn.SetReadDeadline(time.Now().Add(patience)); err != nil {
		return err
	}
	var size int64
	if _, err := fmt.Fscanf(f.in, "%d:", &size); err != nil {
		return err
	}
	text, err := io.ReadAll(io.LimitReader(f.in, size))
	if err != nil {
		return err
	}
	return json.Unmarshal(text, message)
}

// call sends [0, id, command, parameters], which is answered by [1, id, error, result].
func (f firefox) call(command string, parameters object, result any) error {
	text, err := json.Marshal([]any{0, 1, "WebDriver:" + command, parameters})
	if err != nil {
		return err
	}
	if _, err := fmt.Fprintf(f.conn, "%d:%s", len(text), text); err != nil {
		return err
	}
	var failure struct{ Error, Message string }
	if err := f.receive(&[]any{nil, nil, &failure, result}); err != nil {
		return err
	}
	if failure.Error != "" {
		return fmt.Errorf("%s: %s: %s", command, failure.Error, failure.Message)
	}
	return nil
}

func (f firefox) navigate(pageURL string) error {
	return f.call("Navigate", object{"url": pageURL}, nil)
}
func (f firefox) reload() error { return f.call("Refresh", object{}, nil) }

func (f firefox) evaluate(expression string) (string, error) {
	var result struct{ Value string }
	err := f.call("ExecuteScript", object{"script": "return " + expression, "args": []any{}}, &result)
	return result.Value, err
}

func (f firefox) enter() error {
	const key = "\ue006"
	strokes := []object{{"type": "keyDown", "value": key}, {"type": "keyUp", "value": key}}
	return f.call("PerformActions", object{"actions": []object{{"type": "key", "id": "keyboard", "actions": strokes}}}, nil)
}

func (f firefox) resize(width, height int) error {
	return f.call("SetWindowRect", object{"width": width, "height": height}, nil)
}
