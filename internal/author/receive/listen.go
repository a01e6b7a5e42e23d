package receive

import (
	"errors"
	"fmt"
	"net"
	"syscall"
)

// DefaultPort is one of the ports that the extension sends to by default.
const DefaultPort = 27121

// Listen opens a port, or any free one for 0, on both loopback addresses, since a
// browser may take "localhost" for either. A machine may lack one of them.
func Listen(port int) (listeners []net.Listener, opened int, err error) {
	for range 10 {
		listeners, opened, err = listenOnce(port)
		if port != 0 || !errors.Is(err, syscall.EADDRINUSE) {
			break
		}
	}
	switch {
	case errors.Is(err, syscall.EADDRINUSE):
		return nil, 0, fmt.Errorf("port %d is in use, perhaps by an editor's plug-in or another `judge receive`; "+
			"close that, or try --port 10043, to which the extension also sends", port)
	case err != nil:
		return nil, 0, fmt.Errorf("cannot listen on port %d: %w; choose another with --port", port, err)
	}
	return listeners, opened, nil
}

func listenOnce(port int) (listeners []net.Listener, opened int, err error) {
	for _, ip := range []net.IP{net.IPv4(127, 0, 0, 1), net.IPv6loopback} {
		l, listenErr := net.ListenTCP("tcp", &net.TCPAddr{IP: ip, Port: port})
		switch {
		case listenErr == nil:
			port = l.Addr().(*net.TCPAddr).Port
			listeners = append(listeners, l)
		case errors.Is(listenErr, syscall.EADDRINUSE):
			for _, l := range listeners {
				l.Close()
			}
			return nil, 0, listenErr
		case err == nil:
			err = listenErr
		}
	}
	if listeners == nil {
		return nil, 0, err
	}
	return listeners, port, nil
}
