package queue

import (
	"errors"
	"fmt"
	"io/fs"
	"net/url"
	"os"
	"slices"
	"strings"

	"github.com/nats-io/nats.go"
)

// errAddress quotes nothing: in a malformed URL, any part may be a password.
var errAddress = errors.New("the queue's URL is malformed: write nats://HOST:PORT or tls://HOST:PORT, " +
	"with commas between several, and percent-encode any punctuation in a password")

// SafeURL gives the form of a server list that may be shown: schemes, hosts
// and ports. Of a malformed list it shows nothing.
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
				return nil, errAddress
			}
			text = "nats://" + text
		}
		u, err := url.Parse(text)
		if err != nil || u.Hostname() == "" || strings.ContainsAny(text, "?#") ||
			!slices.Contains([]string{"nats", "tls", "ws", "wss"}, u.Scheme) ||
			u.Path != "" && u.Path != "/" {
			return nil, errAddress
		}
		servers = append(servers, u)
	}
	return servers, nil
}

// credentials reads the NATS_* variables. Those in a URL take precedence. Its
// errors never quote a value, which may be a secret put where a path belongs.
func credentials(getenv func(string) string) ([]nats.Option, error) {
	for _, name := range []string{"NATS_CREDS", "NATS_NKEY", "NATS_CA", "NATS_CERT", "NATS_KEY"} {
		if path := getenv(name); path != "" {
			var bad *fs.PathError
			if _, err := os.ReadFile(path); errors.As(err, &bad) {
				return nil, fmt.Errorf("%s must name a file that can be read: %w", name, bad.Err)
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
