package queue

import (
	"context"
	"errors"
	"fmt"
	"net"
	"slices"
	"strings"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
)

var (
	errClosed      = errors.New("the connection to the queue is closed")
	errUnreachable = errors.New("cannot reach the NATS server")
	errCredentials = errors.New("the NATS server refused the credentials")
	errTLS         = errors.New("no TLS connection to the NATS server")
	errNoJetStream = errors.New("the NATS server has no JetStream")
	errFull        = errors.New("the NATS server's store is full")
	errNoBlob      = errors.New("the queue's data is missing or damaged")
)

var fixes = map[error]string{
	errUnreachable: "check the address, and that `nats-server -js` runs there",
	errCredentials: "give the right ones in the URL, or in NATS_USER and NATS_PASSWORD, NATS_TOKEN, NATS_CREDS or NATS_NKEY",
	errTLS:         "check that the server offers TLS, that NATS_CA names its authority, and NATS_CERT and NATS_KEY if it wants a certificate",
	errNoJetStream: "start it as `nats-server -js`, and enable JetStream for the account",
	errFull:        "free disk space there, or raise max_file_store or the account's limit",
}

// errorWithFix adds the server, the cause and the fix to an error in fixes. It holds no credentials.
func (c *Conn) errorWithFix(kind, cause error) error {
	return fmt.Errorf("%w (%s: %s): %s", kind, c.server, strings.TrimPrefix(cause.Error(), "nats: "), fixes[kind])
}

// connectError explains why a connection failed or was closed. The client
// gives some of these causes only as text.
func (c *Conn) connectError(err error) error {
	switch op, ok := errors.AsType[*net.OpError](err); {
	case ok && op.Op == "dial":
		return c.errorWithFix(errUnreachable, err)
	case mentions(err, "authoriz", "authenticat", "permissions violation", "nkey", "jwt", "nonce"):
		return c.errorWithFix(errCredentials, err)
	case mentions(err, "tls", "x509", "secure connection"):
		return c.errorWithFix(errTLS, err)
	}
	return c.errorWithFix(errUnreachable, err)
}

// explain explains an error of the server that retrying did not or cannot fix. If ctx or
// the connection has ended, it returns the cause of that instead.
func (c *Conn) explain(ctx context.Context, err error) error {
	switch cause := c.stopCause(ctx); {
	case cause != nil:
		return cause
	case isFull(err):
		return c.errorWithFix(errFull, err)
	case errors.Is(err, jetstream.ErrJetStreamNotEnabled), errors.Is(err, jetstream.ErrJetStreamNotEnabledForAccount):
		return c.errorWithFix(errNoJetStream, err)
	case isTransient(err):
		return c.errorWithFix(errUnreachable, err)
	}
	return fmt.Errorf("queue at %s: %w", c.server, err)
}

func mentions(err error, words ...string) bool {
	text := strings.ToLower(err.Error())
	return slices.ContainsFunc(words, func(word string) bool { return strings.Contains(text, word) })
}

func hasCode(err error, codes ...jetstream.ErrorCode) bool {
	api, ok := errors.AsType[*jetstream.APIError](err)
	return ok && slices.Contains(codes, api.ErrorCode)
}

func isFull(err error) bool {
	const accountLimit, serverLimit, noStorage, storeFailed = 10002, 10023, 10047, 10077
	return hasCode(err, accountLimit, serverLimit, noStorage) ||
		hasCode(err, storeFailed) && mentions(err, "exceeded", "no space", "quota")
}

// isConflict reports whether a subject's last message was not the expected one.
func isConflict(err error) bool {
	const wrongLastSequence, wrongLastSequenceInCluster = 10071, 10164
	return hasCode(err, wrongLastSequence, wrongLastSequenceInCluster)
}

// isTransient reports whether a restart of the server could explain err.
func isTransient(err error) bool {
	if api, ok := errors.AsType[*jetstream.APIError](err); ok {
		return api.Code >= 500 && !isFull(err) || api.ErrorCode == jetstream.JSErrCodeStreamNotFound
	}
	return !errors.Is(err, nats.ErrMaxPayload)
}
