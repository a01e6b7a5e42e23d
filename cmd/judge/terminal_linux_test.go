package main

import (
	"fmt"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"syscall"
	"testing"
	"time"

	"golang.org/x/sys/unix"

	"github.com/judge/judge/internal/base/display"
	"github.com/judge/judge/internal/base/testenv"
)

// A terminal is a pseudo-terminal in which the judge runs.
type terminal struct {
	t      *testing.T
	master *os.File
	seen   string
}

// startInTerminal starts cmd in a terminal, which is also its stdout unless that is set.
func startInTerminal(t *testing.T, cmd *exec.Cmd, columns uint16) *terminal {
	t.Helper()
	fd, err := unix.Open("/dev/ptmx", unix.O_RDWR|unix.O_NOCTTY|unix.O_CLOEXEC|unix.O_NONBLOCK, 0)
	if err != nil {
		testenv.Missing(t, "there are no pseudo-terminals: "+err.Error())
	}
	master := os.NewFile(uintptr(fd), "ptmx")
	t.Cleanup(func() { master.Close() })
	must(t, master.SetDeadline(time.Now().Add(waitTimeout)))
	must(t, unix.IoctlSetPointerInt(fd, unix.TIOCSPTLCK, 0))
	must(t, unix.IoctlSetWinsize(fd, unix.TIOCSWINSZ, &unix.Winsize{Row: 24, Col: columns}))
	n, err := unix.IoctlGetInt(fd, unix.TIOCGPTN)
	must(t, err)
	slave, err := os.OpenFile(fmt.Sprintf("/dev/pts/%d", n), os.O_RDWR|unix.O_NOCTTY, 0)
	must(t, err)
	defer slave.Close()

	cmd.Stdin, cmd.Stderr = slave, slave
	if cmd.Stdout == nil {
		cmd.Stdout = slave
	}
	cmd.SysProcAttr = &syscall.SysProcAttr{Setsid: true, Setctty: true}
	start(t, cmd)
	return &terminal{t: t, master: master}
}

// await reads until text has appeared or, for "", until the terminal is closed.
func (term *terminal) await(text string) {
	term.t.Helper()
	buf := make([]byte, 4096)
	for text == "" || !strings.Contains(term.seen, text) {
		n, err := term.master.Read(buf)
		term.seen += string(buf[:n])
		if err != nil && (text != "" || os.IsTimeout(err)) {
			term.t.Fatalf("waiting for %q: %v; saw %q", text, err, term.seen)
		}
		if err != nil {
			return
		}
	}
}

func (term *terminal) pressCtrlC() {
	_, err := term.master.Write([]byte{3})
	must(term.t, err)
}

var colorCodes = regexp.MustCompile(`\x1b\[[0-9;]*m`)

// screen returns what stays visible: of each line, what follows the last erase sequence.
func (term *terminal) screen() string {
	text := strings.ReplaceAll(colorCodes.ReplaceAllString(term.seen, ""), "\r\n", "\n")
	return regexp.MustCompile(`(?m)^.*\r\x1b\[K`).ReplaceAllString(text, "")
}

func TestProgressFitsAndIsErased(t *testing.T) {
	skipIfShort(t)
	t.Parallel()
	for _, columns := range []uint16{20, 100} {
		cmd := judgeOnScript(t, "sleep 0.3; echo 3", "run", "sum", "sol.sh", "-j", "1", "--isolation", "none")
		term := startInTerminal(t, cmd, columns)
		term.await("")
		wantExit(t, cmd, 0)

		frames := regexp.MustCompile(`\r([^\r\n]+?)\x1b\[K`).FindAllStringSubmatch(term.seen, -1)
		for _, frame := range frames {
			if display.Width(frame[1]) >= int(columns) {
				t.Errorf("%q does not fit %d columns", frame[1], columns)
			}
		}
		if len(frames) == 0 || !strings.Contains(frames[len(frames)-1][1], "/2") {
			t.Errorf("no count of tests was drawn: %q", term.seen)
		}
		if !regexp.MustCompile(`\Asum .*\n\n  AC .*\n  AC .*\n\nAC  2/2 passed.*\n\z`).MatchString(term.screen()) {
			t.Errorf("the screen holds %q", term.screen())
		}
		if !strings.Contains(term.seen, "\x1b[32mAC") {
			t.Errorf("no colour in %q", term.seen)
		}
	}
}

func TestCtrlCErasesProgress(t *testing.T) {
	t.Parallel()
	cmd := judgeOnScript(t, "sleep 40", "run", "sum", "sol.sh", "--isolation", "none")
	cmd.Env = append(cmd.Env, "NO_COLOR=1")
	term := startInTerminal(t, cmd, 80)
	term.await("0/2")
	term.pressCtrlC()
	term.await("")
	wantExit(t, cmd, 130)
	if got, want := term.screen(), "sum (problems/sum, 2 tests)\njudge: interrupted\n"; got != want {
		t.Errorf("the screen holds %q, want %q", got, want)
	}
	if colorCodes.MatchString(term.seen) {
		t.Errorf("colour despite NO_COLOR: %q", term.seen)
	}
}

func TestRedirectedResultIsPlain(t *testing.T) {
	t.Parallel()
	var stdout strings.Builder
	cmd := judgeOnScript(t, "sleep 0.3; echo 4", "run", "sum", "sol.sh")
	cmd.Stdout = &stdout
	term := startInTerminal(t, cmd, 80)
	term.await("")
	wantExit(t, cmd, 1)
	if strings.ContainsAny(stdout.String(), "\x1b\r") || !colorCodes.MatchString(term.seen) {
		t.Errorf("want colour on stderr alone; stdout %q, stderr %q", stdout.String(), term.seen)
	}
}

func TestCtrlCWhileSolveReads(t *testing.T) {
	t.Parallel()
	cmd := judgeOnScript(t, "", "solve", "bossroom")
	term := startInTerminal(t, cmd, 80)
	term.await("Ctrl-D")
	term.pressCtrlC()
	term.await("judge:")
	wantExit(t, cmd, 130)
}
