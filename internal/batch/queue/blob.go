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

// Blobs are ordinary objects of the object store, but their chunks are moved
// here. The client's own calls make a consumer for each read, cannot resume
// after a restart, and delete a replaced object's chunks under its readers.
const (
	chunkSubject = "$O." + bucket + ".C."
	chunkHeader  = "Judge-Chunk"
)

func metaSubject(name string) string {
	return "$O." + bucket + ".M." + base64.URLEncoding.EncodeToString([]byte(name))
}

// BlobName is the name under which Put stores data: its SHA-256 in hex.
func BlobName(data []byte) string {
	sum := sha256.Sum256(data)
	return hex.EncodeToString(sum[:])
}

// Put stores data unless the server has it, and keeps it from expiring until
// Close. Data that the server has costs one short exchange.
func (c *Conn) Put(ctx context.Context, data []byte) (name string, err error) {
	name = BlobName(data)
	written, err := c.store(ctx, name, data)
	if err != nil {
		return "", err
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.kept[name] = written
	return name, nil
}

// Get fetches what Put stored, and checks it against its name. After
// ErrNoBlob, a Put of the same data sends it again.
func (c *Conn) Get(ctx context.Context, name string) ([]byte, error) {
	release, err := c.takeTurn(ctx, name)
	if err != nil {
		return nil, err
	}
	defer release()
	meta, err := c.last(ctx, c.blobs, metaSubject(name))
	if err != nil {
		return nil, err
	}
	if info, ok := objectInfo(meta); ok {
		data, err := c.readChunks(ctx, info)
		if err != nil || BlobName(data) == name {
			return data, err
		}
		_ = c.blobs.Purge(ctx, jetstream.WithPurgeSubject(meta.Subject), jetstream.WithPurgeSequence(meta.Sequence+1))
	}
	return nil, fmt.Errorf("%w (%.12s): run the command again to send it afresh", ErrNoBlob, name)
}

func objectInfo(meta *jetstream.RawStreamMsg) (info jetstream.ObjectInfo, ok bool) {
	ok = meta != nil && json.Unmarshal(meta.Data, &info) == nil && !info.Deleted
	return info, ok
}

// takeTurn keeps callers from sending the same blob side by side, and bounds
// the chunks in flight, too many of which make the server drop a client.
func (c *Conn) takeTurn(ctx context.Context, name string) (release func(), err error) {
	turn := c.turns[crc32.ChecksumIEEE([]byte(name))%uint32(len(c.turns))]
	select {
	case turn <- struct{}{}:
		return func() { <-turn }, nil
	case <-ctx.Done():
		return nil, ctx.Err()
	}
}

// readChunks stops short at a missing chunk.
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

// renewAge is the age at which a blob is written again. The server knows no
// other way to put off its expiry.
func (c *Conn) renewAge() time.Duration {
	if age := c.blobs.CachedInfo().Config.MaxAge; age > 0 {
		return age / 3
	}
	return 365 * 24 * time.Hour
}

// store sees to it that the server has a young copy, and says when that was written.
func (c *Conn) store(ctx context.Context, name string, data []byte) (time.Time, error) {
	release, err := c.takeTurn(ctx, name)
	if err != nil {
		return time.Time{}, err
	}
	defer release()
	meta, err := c.last(ctx, c.blobs, metaSubject(name))
	if err != nil {
		return time.Time{}, err
	}
	if _, ok := objectInfo(meta); ok && time.Since(meta.Time) < c.renewAge() {
		return meta.Time, nil
	}
	for {
		start, id := time.Now(), rand.Text()
		err := c.writeObject(ctx, name, id, data)
		if err == nil {
			return start, nil
		}
		if errors.Is(err, ErrFull) {
			_ = c.blobs.Purge(ctx, jetstream.WithPurgeSubject(chunkSubject+id))
		}
		if !errors.Is(err, errChunksLost) {
			return start, err
		}
	}
}

var errChunksLost = errors.New("the server lost chunks that it had taken")

// writeObject writes the description last, so no reader sees half an object.
func (c *Conn) writeObject(ctx context.Context, name, id string, data []byte) error {
	sum, _ := hex.DecodeString(name)
	info := jetstream.ObjectInfo{
		ObjectMeta: jetstream.ObjectMeta{Name: name}, Bucket: bucket, NUID: id,
		Size: uint64(len(data)), Digest: "SHA-256=" + base64.URLEncoding.EncodeToString(sum),
	}
	var seq uint64
	for chunk := range slices.Chunk(data, c.room(256<<10)) {
		number := strconv.Itoa(int(info.Chunks))
		msg := &nats.Msg{Subject: chunkSubject + id, Header: nats.Header{chunkHeader: {number}}, Data: chunk}
		var err error
		if seq, err = c.publishAfter(ctx, seq, msg); err != nil {
			return err
		}
		if seq == 0 {
			last, err := c.last(ctx, c.blobs, msg.Subject)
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

// room bounds a size so that it fits a message, even in base64 with headers.
func (c *Conn) room(size int) int { return min(size, max(int(c.nc.MaxPayload())/2, 256)) }

// renewBlobs copies what Put stored before it expires. It reads the data back
// from the server, so that a long run need not hold all of it in memory.
func (c *Conn) renewBlobs() {
	for c.sleep(c.life, c.renewAge()/3) {
		c.mu.Lock()
		kept := maps.Clone(c.kept)
		c.mu.Unlock()
		for name, written := range kept {
			if time.Since(written) < c.renewAge() {
				continue
			}
			if data, err := c.Get(c.life, name); err == nil {
				_, _ = c.Put(c.life, data) // the next round tries again
			}
		}
	}
}

// A parcel is a payload inside a message or, if it is large, the name of its blob.
type parcel struct {
	Data []byte `json:"data,omitempty"`
	Blob string `json:"blob,omitempty"`
}

func (c *Conn) pack(ctx context.Context, data []byte) (parcel, error) {
	if len(data) <= c.room(32<<10) {
		return parcel{Data: data}, nil
	}
	name := BlobName(data)
	_, err := c.store(ctx, name, data)
	return parcel{Blob: name}, err
}

func (c *Conn) unpack(ctx context.Context, p parcel) ([]byte, error) {
	if p.Blob == "" {
		return p.Data, nil
	}
	return c.Get(ctx, p.Blob)
}

// encode is for this package's plain types, with which Marshal cannot fail.
func encode(v any) []byte {
	data, _ := json.Marshal(v)
	return data
}
