package queue

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"encoding/base64"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"maps"
	"slices"
	"strconv"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
)

// Blobs are ordinary objects of the object store, but this file reads and writes
// their chunks itself. The client's own calls create a consumer for each read, cannot
// resume after a restart, and delete a replaced object's chunks while they are read.
const (
	chunkSubject = "$O." + bucket + ".C."
	chunkHeader  = "Judge-Chunk"
)

func metaSubject(name string) string {
	return "$O." + bucket + ".M." + base64.URLEncoding.EncodeToString([]byte(name))
}

func sha256Hex(data []byte) string {
	sum := sha256.Sum256(data)
	return hex.EncodeToString(sum[:])
}

// Put stores data under its SHA-256, and keeps it from expiring until Close. If the
// server has the data already, that costs one round trip.
func (c *Conn) Put(ctx context.Context, data []byte) (name string, err error) {
	name = sha256Hex(data)
	written, err := c.storeBlob(ctx, name, data)
	if err != nil {
		return "", err
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.blobsInUse[name] = written
	return name, nil
}

// Get fetches what Put stored, and checks it against its name. It deletes a
// damaged blob, so that the next Put sends it again.
func (c *Conn) Get(ctx context.Context, name string) ([]byte, error) {
	unlock, err := c.lockBlob(ctx, name)
	if err != nil {
		return nil, err
	}
	defer unlock()
	meta, err := c.lastMessage(ctx, c.blobs, metaSubject(name))
	if err != nil {
		return nil, err
	}
	if info, ok := parseObjectInfo(meta); ok {
		data, err := c.readChunks(ctx, info)
		if err != nil || sha256Hex(data) == name {
			return data, err
		}
		_ = c.blobs.Purge(ctx, jetstream.WithPurgeSubject(meta.Subject), jetstream.WithPurgeSequence(meta.Sequence+1))
	}
	return nil, fmt.Errorf("%w (%.12s): run the command again to send it afresh", errNoBlob, name)
}

func parseObjectInfo(meta *jetstream.RawStreamMsg) (info jetstream.ObjectInfo, ok bool) {
	ok = meta != nil && json.Unmarshal(meta.Data, &info) == nil && !info.Deleted
	return info, ok
}

// lockBlob keeps callers from transferring one blob at the same time. The number of
// locks also limits the chunks in flight: the server drops a client that has too many.
func (c *Conn) lockBlob(ctx context.Context, name string) (unlock func(), err error) {
	lock := c.blobLocks[crc32.ChecksumIEEE([]byte(name))%uint32(len(c.blobLocks))]
	select {
	case lock <- struct{}{}:
		return func() { <-lock }, nil
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

// readChunks returns truncated data if a chunk is missing.
func (c *Conn) readChunks(ctx context.Context, info jetstream.ObjectInfo) ([]byte, error) {
	data := make([]byte, 0, min(info.Size, 1<<28))
	next := uint64(1)
	for range info.Chunks {
		var msg *jetstream.RawStreamMsg
		err := c.retry(ctx, func(ctx context.Context) (err error) {
			msg, err = c.blobs.GetMsg(ctx, next, jetstream.WithGetMsgSubject(chunkSubject+info.NUID))
			if errors.Is(err, jetstream.ErrMsgNotFound) {
				return nil
			}
			return err
		})
		if err != nil {
			return nil, err
		}
		if msg == nil {
			break
		}
		data, next = append(data, msg.Data...), msg.Sequence+1
	}
	return data, nil
}

// renewAge is the age at which a blob is written again. The server has no
// other way to delay its expiry.
func (c *Conn) renewAge() time.Duration {
	if age := c.blobs.CachedInfo().Config.MaxAge; age > 0 {
		return age / 3
	}
	return 365 * 24 * time.Hour
}

// storeBlob writes a blob unless the server has a copy younger than renewAge, and
// returns when the server's copy was written.
func (c *Conn) storeBlob(ctx context.Context, name string, data []byte) (time.Time, error) {
	unlock, err := c.lockBlob(ctx, name)
	if err != nil {
		return time.Time{}, err
	}
	defer unlock()
	meta, err := c.lastMessage(ctx, c.blobs, metaSubject(name))
	if err != nil {
		return time.Time{}, err
	}
	if _, ok := parseObjectInfo(meta); ok && time.Since(meta.Time) < c.renewAge() {
		return meta.Time, nil
	}
	for {
		start, id := time.Now(), rand.Text()
		err := c.writeObject(ctx, name, id, data)
		if err == nil {
			return start, nil
		}
		if errors.Is(err, errFull) {
			_ = c.blobs.Purge(ctx, jetstream.WithPurgeSubject(chunkSubject+id))
		}
		if !errors.Is(err, errChunksLost) {
			return start, err
		}
	}
}

var errChunksLost = errors.New("the server lost chunks that it had acknowledged")

// writeObject writes the metadata last, so no reader sees half an object.
func (c *Conn) writeObject(ctx context.Context, name, id string, data []byte) error {
	sum, _ := hex.DecodeString(name)
	info := jetstream.ObjectInfo{
		ObjectMeta: jetstream.ObjectMeta{Name: name}, Bucket: bucket, NUID: id,
		Size: uint64(len(data)), Digest: "SHA-256=" + base64.URLEncoding.EncodeToString(sum),
	}
	var seq uint64
	for chunk := range slices.Chunk(data, c.fitMessage(256<<10)) {
		number := strconv.Itoa(int(info.Chunks))
		msg := &nats.Msg{Subject: chunkSubject + id, Header: nats.Header{chunkHeader: {number}}, Data: chunk}
		var err error
		if seq, err = c.publishAfter(ctx, seq, msg); err != nil {
			return err
		}
		if seq == 0 { // a conflict, which is harmless if the last chunk is this one
			last, err := c.lastMessage(ctx, c.blobs, msg.Subject)
			if err != nil {
				return err
			}
			if last == nil || last.Header.Get(chunkHeader) != number {
				return errChunksLost
			}
			seq = last.Sequence
		}
		info.Chunks++
	}
	meta := nats.NewMsg(metaSubject(name))
	meta.Header.Set(jetstream.MsgRollup, jetstream.MsgRollupSubject)
	meta.Data = encode(info)
	return c.retry(ctx, func(ctx context.Context) error {
		_, err := c.js.PublishMsg(ctx, meta)
		return err
	})
}

// fitMessage reduces a size so that it fits in a message, even in base64 with headers.
func (c *Conn) fitMessage(size int) int { return min(size, max(int(c.nc.MaxPayload())/2, 256)) }

// renewBlobs rewrites what Put stored before it expires. It reads the data back
// from the server, so that a long run need not hold all of it in memory.
func (c *Conn) renewBlobs() {
	for c.sleep(c.ctx, c.renewAge()/3) {
		c.mu.Lock()
		inUse := maps.Clone(c.blobsInUse)
		c.mu.Unlock()
		for name, written := range inUse {
			if time.Since(written) < c.renewAge() {
				continue
			}
			if data, err := c.Get(c.ctx, name); err == nil {
				_, _ = c.Put(c.ctx, data) // the next round tries again
			}
		}
	}
}

// A payloadRef holds a small payload itself, or names the blob of a large one.
type payloadRef struct {
	Data []byte `json:"data,omitempty"`
	Blob string `json:"blob,omitempty"`
}

func (c *Conn) storePayload(ctx context.Context, data []byte) (payloadRef, error) {
	if len(data) <= c.fitMessage(32<<10) {
		return payloadRef{Data: data}, nil
	}
	name := sha256Hex(data)
	_, err := c.storeBlob(ctx, name, data)
	return payloadRef{Blob: name}, err
}

func (c *Conn) loadPayload(ctx context.Context, p payloadRef) ([]byte, error) {
	if p.Blob == "" {
		return p.Data, nil
	}
	return c.Get(ctx, p.Blob)
}

// encode is for this package's own types, for which Marshal cannot fail.
func encode(v any) []byte {
	data, _ := json.Marshal(v)
	return data
}
