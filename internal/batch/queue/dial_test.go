package queue

import (
	"crypto/ecdsa"
	"crypto/elliptic"
	"crypto/rand"
	"crypto/x509"
	"encoding/pem"
	"errors"
	"fmt"
	"net"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/nats-io/nkeys"

	"github.com/judge/judge/internal/base/testenv"
)

type env = map[string]string

// wantDial checks that Dial returns want, and that its error holds no secret.
func wantDial(t *testing.T, url string, vars env, want error) {
	t.Helper()
	c, err := Dial(t.Context(), url, Options{Notify: func(string) {}, Getenv: func(name string) string { return vars[name] }})
	if err == nil {
		c.Close()
	}
	if !errors.Is(err, want) || strings.Contains(fmt.Sprint(err), "s3cret") {
		t.Errorf("%s with %v: got %v, want %v", url, vars, err, want)
	}
}

func TestPasswordAndNKey(t *testing.T) {
	pair, err := nkeys.CreateUser()
	must(t, err)
	public, _ := pair.PublicKey()
	seed, _ := pair.Seed()
	onBothServers(t, withJetStream+"authorization { users: [{user: u, password: s3cret}, {nkey: "+public+"}] }", func(t *testing.T, r *testServer) {
		wantDial(t, "nats://"+freeAddr(t)+", nats://u:s3cret@"+r.addr, nil, nil)
		wantDial(t, r.addr, env{"NATS_USER": "u", "NATS_PASSWORD": "s3cret"}, nil)
		wantDial(t, r.addr, env{"NATS_NKEY": testenv.Write(t, filepath.Join(r.dir, "seed"), string(seed))}, nil)
		wantDial(t, "nats://u:s3cret2@"+r.addr, nil, errCredentials)
		wantDial(t, r.addr, nil, errCredentials)
		wantDial(t, r.addr, env{"NATS_CREDS": testenv.Write(t, filepath.Join(r.dir, "creds"), "s3cret")}, errCredentials)
	})
}

func TestTokenAndNoJetStream(t *testing.T) {
	onBothServers(t, "authorization { token: s3cret }", func(t *testing.T, r *testServer) {
		wantDial(t, "nats://s3cret@"+r.addr, nil, errNoJetStream)
		wantDial(t, r.addr, env{"NATS_TOKEN": "s3cret"}, errNoJetStream)
		wantDial(t, r.addr, env{"NATS_TOKEN": "s3cret2"}, errCredentials)
		wantDial(t, "tls://s3cret@"+r.addr, nil, errTLS)
		r.stop()
		wantDial(t, "nats://s3cret@"+r.addr, nil, errUnreachable)
	})
}

func TestTLS(t *testing.T) {
	private, err := ecdsa.GenerateKey(elliptic.P256(), rand.Reader)
	must(t, err)
	template := &x509.Certificate{NotAfter: time.Now().Add(time.Hour), IPAddresses: []net.IP{net.IPv4(127, 0, 0, 1)}}
	certDER, err := x509.CreateCertificate(rand.Reader, template, template, private.Public(), private)
	must(t, err)
	keyDER, err := x509.MarshalPKCS8PrivateKey(private)
	must(t, err)
	write := func(kind string, der []byte) string {
		return testenv.Write(t, filepath.Join(t.TempDir(), "pem"), string(pem.EncodeToMemory(&pem.Block{Type: kind, Bytes: der})))
	}
	cert, key := write("CERTIFICATE", certDER), write("PRIVATE KEY", keyDER)
	config := fmt.Sprintf("tls { cert_file: %q, key_file: %q, ca_file: %[1]q, verify: true, timeout: 20 }", cert, key)
	onBothServers(t, withJetStream+config, func(t *testing.T, r *testServer) {
		wantDial(t, "tls://"+r.addr, env{"NATS_CA": cert, "NATS_CERT": cert, "NATS_KEY": key}, nil)
		wantDial(t, "tls://"+r.addr, env{"NATS_CA": cert}, errTLS)
		wantDial(t, "tls://"+r.addr, nil, errTLS)
	})
}

func TestRetryTimeout(t *testing.T) {
	r := newTestServer(t, false, withJetStream)
	r.opts.retryTimeout = lease
	job := r.send(r.dial(), "a")
	r.stop()
	if err := job().err; !errors.Is(err, errUnreachable) {
		t.Error(err)
	}
}

func TestSecretInPlaceOfAPath(t *testing.T) {
	for _, name := range []string{"NATS_CREDS", "NATS_NKEY", "NATS_CA", "NATS_CERT", "NATS_KEY"} {
		_, err := credentials(func(asked string) string { return env{name: "s3cret"}[asked] })
		if text := fmt.Sprint(err); !strings.Contains(text, name) || strings.Contains(text, "s3cret") {
			t.Errorf("%s: %v", name, err)
		}
	}
}

func TestSafeURL(t *testing.T) {
	for url, want := range map[string]string{
		"host":                            "nats://host",
		"nats://u:s3cret@a:1, tls://t@b/": "nats://a:1,tls://b",
		"u:s3@cret@[::1]:2":               "nats://[::1]:2",
		"":                                "(malformed URL)",
		"nats://u:s3cret":                 "(malformed URL)",
		"nats://s3,cret@a":                "(malformed URL)",
		"nats://s3/cret@a":                "(malformed URL)",
		"nats://u:s3%cret@a":              "(malformed URL)",
	} {
		if got := SafeURL(url); got != want {
			t.Errorf("SafeURL(%q) = %q, want %q", url, got, want)
		}
	}
}

func FuzzSafeURL(f *testing.F) {
	for _, inner := range []string{"", ",", "/", "?", "#", "@", ":", "%", " ", "@,", ":1,"} {
		f.Add(inner)
	}
	f.Fuzz(func(t *testing.T, inner string) {
		if strings.Contains(inner, "://") {
			t.Skip("this may be a valid list of two servers")
		}
		if safe := SafeURL("nats://s3cret" + inner + "s3cret@host"); strings.Contains(safe, "s3cret") {
			t.Errorf("%q shows %s", inner, safe)
		}
	})
}
