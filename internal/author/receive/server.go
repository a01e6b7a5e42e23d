package receive

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log"
	"net"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/judge/judge/internal/base/units"
	"github.com/judge/judge/internal/problem/catalog"
)

const (
	maxBody        = 16 * units.MiB
	maxHeader      = 64 * units.KiB
	requestTimeout = 10 * time.Second
	maxConnections = 16 // for each address; a browser opens at most six

	// maxRefusals is how many requests from other senders are reported, so that none
	// can flood the terminal.
	maxRefusals = 10
)

// A Server makes a problem of each message. It calls Received and Failed one at a
// time, and never after Serve has returned.
type Server struct {
	Catalog  catalog.Catalog
	Received func(Receipt)
	Failed   func(error)

	mu       sync.Mutex
	closed   bool
	refusals int
	batch    string // the id of the last message's batch
	position int    // of that message in its batch
}

// Serve answers requests until ctx ends. A problem that is being stored is finished.
func (s *Server) Serve(ctx context.Context, listeners []net.Listener) error {
	defer func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.closed = true
	}()
	ended := make(chan error, len(listeners))
	for _, l := range listeners {
		server := &http.Server{
			Handler: http.HandlerFunc(s.handle), ErrorLog: log.New(io.Discard, "", 0), DisableGeneralOptionsHandler: true,
			MaxHeaderBytes: maxHeader, ReadTimeout: requestTimeout, WriteTimeout: 2 * requestTimeout, ConnState: limitConnections(),
		}
		server.SetKeepAlivesEnabled(false)
		defer server.Close()
		go func() { ended <- server.Serve(l) }()
	}
	select {
	case err := <-ended:
		return err
	case <-ctx.Done():
		return nil
	}
}

// limitConnections returns a hook that closes a new connection if too many are open.
func limitConnections() func(net.Conn, http.ConnState) {
	var open atomic.Int64
	return func(c net.Conn, state http.ConnState) {
		if state == http.StateClosed {
			open.Add(-1)
		} else if state == http.StateNew && open.Add(1) > maxConnections {
			c.Close()
		}
	}
}

func (s *Server) handle(w http.ResponseWriter, r *http.Request) {
	code, err := checkSender(r)
	otherSender := err != nil
	var m *message
	if !otherSender {
		m, code, err = readMessage(w, r)
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.closed {
		return
	}
	if err != nil {
		if otherSender {
			s.refusals++
		}
		if !otherSender || s.refusals <= maxRefusals {
			s.Failed(fmt.Errorf("refused a request: %w", err))
		}
		http.Error(w, err.Error(), code)
		return
	}
	// The extension hangs up after half a second, so storing ignores the request's context.
	receipt, err := m.store(s.Catalog)
	if err != nil {
		s.Failed(fmt.Errorf("cannot store %q: %w", m.Name, err))
		http.Error(w, "the problem could not be stored", http.StatusInternalServerError)
		return
	}
	if m.Batch.ID != s.batch {
		s.batch, s.position = m.Batch.ID, 0
	}
	s.position++
	receipt.Place, receipt.Batch = s.position, m.Batch.Size
	s.Received(receipt)
}

// checkSender refuses what a web page could have sent. A page cannot forge Origin, and
// cannot post JSON to another origin without a CORS response, which it never gets.
// After DNS rebinding, its request still has the page's own name in Host.
func checkSender(r *http.Request) (int, error) {
	host, origin := strings.ToLower((&url.URL{Host: r.Host}).Hostname()), r.Header.Get("Origin")
	scheme, _, _ := strings.Cut(origin, "://")
	extension := slices.Contains([]string{"chrome-extension", "moz-extension", "safari-web-extension"}, scheme)
	mediaType, _, _ := strings.Cut(r.Header.Get("Content-Type"), ";")
	switch {
	case !slices.Contains([]string{"localhost", "127.0.0.1", "::1"}, host):
		return http.StatusForbidden, fmt.Errorf("it is addressed to %.80q, not to localhost", r.Host)
	case origin != "" && !extension:
		return http.StatusForbidden, fmt.Errorf("it comes from the web page %.80q, not from an extension", origin)
	case !extension && !slices.Contains([]string{"", "none", "same-origin"}, r.Header.Get("Sec-Fetch-Site")):
		return http.StatusForbidden, errors.New("it comes from a web page, not from an extension")
	case r.Method != http.MethodPost:
		return http.StatusMethodNotAllowed, errors.New("only a POST from Competitive Companion is accepted")
	case !strings.EqualFold(strings.TrimSpace(mediaType), "application/json"):
		return http.StatusUnsupportedMediaType, errors.New("its Content-Type is not application/json")
	}
	return http.StatusOK, nil
}

func readMessage(w http.ResponseWriter, r *http.Request) (*message, int, error) {
	tooLarge := fmt.Errorf("it is larger than %s", units.Size(maxBody))
	if r.ContentLength > maxBody {
		return nil, http.StatusRequestEntityTooLarge, tooLarge
	}
	body, err := io.ReadAll(http.MaxBytesReader(w, r.Body, maxBody))
	if errors.As(err, new(*http.MaxBytesError)) {
		return nil, http.StatusRequestEntityTooLarge, tooLarge
	} else if err != nil {
		return nil, http.StatusBadRequest, fmt.Errorf("it did not arrive whole: %w", err)
	}
	m, err := parse(body)
	return m, http.StatusBadRequest, err
}
