package queue

import (
	"errors"
	"fmt"
	"io"
	"net/url"
	"os"
	"slices"
	"strings"

	"github.com/nats-io/nats.go"

	"github.com/judge/judge/internal/base/fsutil"
	"github.com/judge/judge/internal/base/units"
)

// errMalformedURL quotes nothing: in a malformed URL, any part may be a password.
var errMalformedURL = errors.New("the queue's URL is malformed: write nats://HOST:PORT or tls://HOST:PORT, " +
	"with commas between several, and percent-encode any punctuation in a password")

// SafeURL returns a server list without credentials: only schemes, hosts and
// ports. It shows nothing of a malformed list.
func SafeURL(list string) string {
	servers, err := parseServers(list)
	if err != nil {
		return "(malformed URL)"
	}
	var safe []string
	for _, u := range servers {
		safe = append(safe, u.Scheme+"://"+u.Host)
	}
	return strings.Join(safe, ",")
}

// parseServers is strict, because a comma or slash in a password would
// otherwise turn the part before it into a host, to be dialled and shown.
func parseServers(list string) ([]*url.URL, error) {
	var servers []*url.URL
	for i, text := range strings.Split(list, ",") {
		text = strings.TrimSpace(text)
		if !strings.Contains(text, "://") {
			if i > 0 && strings.Contains(text, "@") {
				return nil, errMalformedURL
			}
			text = "nats://" + text
		}
		u, err := url.Parse(text)
		if err != nil || u.Hostname() == "" || strings.ContainsAny(text, "?#") ||
			!slices.Contains([]string{"nats", "tls", "ws", "wss"}, u.Scheme) ||
			u.Path != "" && u.Path != "/" {
			return nil, errMalformedURL
		}
		servers = append(servers, u)
	}
	return servers, nil
}

// Variables lists the environment variables that Dial reads, so that a caller
// can hide them from the programs that it starts.
func Variables() []string {
	return []string{"NATS_CREDS", "NATS_NKEY", "NATS_USER", "NATS_PASSWORD", "NATS_TOKEN", "NATS_CA", "NATS_CERT", "NATS_KEY"}
}

// checkReadable refuses a file that is endless or far too large, as the client reads it whole.
func checkReadable(path string) error {
	f, err := os.Open(path)
	if err != nil {
		return err
	}
	defer f.Close()
	_, err = io.Copy(io.Discard, fsutil.Limit(f, 16*units.MiB))
	return err
}

// credentials reads the NATS_* variables. Credentials in a URL take precedence.
// Errors never quote a value, which may be a secret given in place of a path.
func credentials(getenv func(string) string) ([]nats.Option, error) {
	for _, name := range []string{"NATS_CREDS", "NATS_NKEY", "NATS_CA", "NATS_CERT", "NATS_KEY"} {
		if path := getenv(name); path != "" {
			if err := checkReadable(path); err != nil {
				return nil, fmt.Errorf("%s must name a file that can be read: %w", name, fsutil.Cause(err))
			}
		}
	}
	var opts []nats.Option
	if user, password := getenv("NATS_USER"), getenv("NATS_PASSWORD"); password != "" {
		opts = append(opts, nats.UserInfo(user, password))
	} else if token := getenv("NATS_TOKEN"); token != "" {
		opts = append(opts, nats.Token(token))
	} else if user != "" {
		opts = append(opts, nats.Token(user)) // as in a URL, a lone user is a token
	}
	if path := getenv("NATS_CREDS"); path != "" {
		opts = append(opts, nats.UserCredentials(path))
	} else if path := getenv("NATS_NKEY"); path != "" {
		opt, err := nats.NkeyOptionFromSeed(path)
		if err != nil {
			return nil, errors.New("NATS_NKEY must name a file that holds a user's NKey seed")
		}
		opts = append(opts, opt)
	}
	if path := getenv("NATS_CA"); path != "" {
		opt := nats.RootCAs(path)
		if opt(new(nats.Options)) != nil {
			return nil, errors.New("NATS_CA must name a file of PEM certificates")
		}
		opts = append(opts, opt)
	}
	if cert, key := getenv("NATS_CERT"), getenv("NATS_KEY"); cert != "" || key != "" {
		opt := nats.ClientCert(cert, key)
		if opt(new(nats.Options)) != nil {
			return nil, errors.New("NATS_CERT and NATS_KEY must name a PEM certificate and its key")
		}
		opts = append(opts, opt)
	}
	return opts, nil
}
