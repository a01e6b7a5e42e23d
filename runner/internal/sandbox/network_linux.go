package sandbox

import (
	"runtime"

	"golang.org/x/sys/unix"
)

// newNetNamespace starts creating a network namespace, and returns a function that
// moves the calling thread into it. Creating one takes as long as the rest of a
// helper's set-up, so another thread does it meanwhile.
func newNetNamespace() (enter func() error) {
	var namespace int
	made := make(chan error, 1)
	go func() {
		runtime.LockOSThread() // and never unlocked, so the thread ends here
		err := unix.Unshare(unix.CLONE_NEWNET)
		if err == nil {
			namespace, err = unix.Open("/proc/thread-self/ns/net", unix.O_RDONLY|unix.O_CLOEXEC, 0)
		}
		made <- err
	}()
	return func() error {
		if err := <-made; err != nil {
			return err
		}
		defer unix.Close(namespace)
		return unix.Setns(namespace, unix.CLONE_NEWNET)
	}
}
