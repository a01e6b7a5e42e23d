package cache

import (
	"bytes"
	"context"
	"encoding/binary"
	"hash/crc32"
	"io"
	"os"
	"path/filepath"
	"time"
)

// A record starts with its payload's size (8 bytes) and checksum (4 bytes).
const headerSize = 12

// Bytes returns the record stored under namespace and key, calling build to make it if
// there is none. An error from build is returned and not stored.
func (c *Cache) Bytes(ctx context.Context, namespace, key string, build func() ([]byte, error)) ([]byte, error) {
	if data, ok := c.Get(namespace, key); ok { // sharing a call costs more than this read
		return data, nil
	}
	data, err := c.records.Do(ctx, c.path(namespace, key, recordExt), func() ([]byte, error) {
		if data, ok := c.Get(namespace, key); ok { // another call has just finished
			return data, nil
		}
		data, err := build()
		if err != nil {
			return nil, err
		}
		return data, c.Put(namespace, key, data)
	})
	return bytes.Clone(data), err // concurrent callers share data
}

// Get returns the record stored under namespace and key, if there is a valid one.
func (c *Cache) Get(namespace, key string) ([]byte, bool) {
	path := c.path(namespace, key, recordExt)
	data, used, ok := readRecord(path, seed(path))
	if ok {
		touch(path, used)
	}
	return data, ok
}

// Put stores a small record. It may replace another, as readers hold a record's
// bytes and never its path.
func (c *Cache) Put(namespace, key string, data []byte) error {
	path := c.path(namespace, key, recordExt)
	record := encodeRecord(seed(path), data)
	var last error
	for range maxAttempts {
		s, err := c.newTemp(createFile)
		if err != nil {
			return err
		}
		if _, last = s.Write(record); last == nil {
			last = c.moveTo(s, path)
		}
		s.release()
		if last == nil {
			return nil
		}
		if info, err := os.Lstat(path); err == nil && info.IsDir() {
			_ = c.discard(path)
		}
	}
	return c.failed(last)
}

// checksum continues a CRC-32C, which processors compute as fast as they read.
// The standard library builds the table once, on first use.
func checksum(crc uint32, p []byte) uint32 {
	return crc32.Update(crc, crc32.MakeTable(crc32.Castagnoli), p)
}

// seed starts an entry's checksums with its name, so that valid content under the
// wrong name counts as corrupt.
func seed(path string) uint32 { return checksum(0, []byte(filepath.Base(path))) }

func encodeRecord(seed uint32, data []byte) []byte {
	record := binary.BigEndian.AppendUint64(make([]byte, 0, headerSize+len(data)), uint64(len(data)))
	record = binary.BigEndian.AppendUint32(record, checksum(seed, data))
	return append(record, data...)
}

func readRecord(file string, seed uint32) (data []byte, modified time.Time, ok bool) {
	f, err := openRead(file)
	if err != nil {
		return nil, modified, false
	}
	defer f.Close()
	info, err := f.Stat()
	if err != nil || !info.Mode().IsRegular() {
		return nil, modified, false
	}
	// The two sizes must agree before either is trusted with an allocation.
	var header [headerSize]byte
	if _, err := io.ReadFull(f, header[:]); err != nil || info.Size() < headerSize ||
		binary.BigEndian.Uint64(header[:]) != uint64(info.Size()-headerSize) {
		return nil, modified, false
	}
	data = make([]byte, info.Size()-headerSize)
	if _, err := io.ReadFull(f, data); err != nil || checksum(seed, data) != binary.BigEndian.Uint32(header[8:]) {
		return nil, modified, false
	}
	return data, info.ModTime(), true
}
