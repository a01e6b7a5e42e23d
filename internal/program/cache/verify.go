package cache

import (
	"encoding/binary"
	"errors"
	"hash/fnv"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"

	"golang.org/x/sys/unix"
)

const (
	// maxVerifiedNames bounds the memory of Cache.verified, at a few MB.
	maxVerifiedNames = 8192

	// File times advance in ticks: of the kernel's clock, or of whole seconds on
	// old file systems. These are upper bounds.
	fineTick   = 25 * time.Millisecond
	coarseTick = 2 * time.Second
)

var buffers = sync.Pool{New: func() any { return new([bufferSize]byte) }}

// A treeSum is one checksum over the content, names and modes of some files.
type treeSum struct {
	size int64
	crc  uint32
}

func (s *treeSum) Write(p []byte) (int, error) {
	s.size += int64(len(p))
	s.crc = checksum(s.crc, p)
	return len(p), nil
}

// end marks the end of one file's content.
func (s *treeSum) end(name string, mode fs.FileMode) {
	trailer := binary.BigEndian.AppendUint32([]byte(name), uint32(mode))
	s.crc = checksum(s.crc, binary.BigEndian.AppendUint64(trailer, uint64(s.size)))
}

// A manifest describes the data of a file or folder entry.
type manifest struct {
	treeSum
	digest string   // of a file entry
	names  []string // relative to the entry
}

func writeManifest(entry string, seed uint32, m manifest) error {
	b := binary.BigEndian.AppendUint64(nil, uint64(m.size))
	b = binary.BigEndian.AppendUint32(b, m.crc)
	b = append(b, m.digest+"\x00"+strings.Join(m.names, "\x00")...)
	f, err := createFile(entry + "/" + sumName)
	if err != nil {
		return err
	}
	_, err = f.Write(encodeRecord(seed, b))
	return errors.Join(err, f.Close())
}

func readManifest(entry string) (manifest, bool) {
	b, _, ok := readRecord(entry+"/"+sumName, seed(entry))
	if !ok || len(b) < 12 {
		return manifest{}, false
	}
	fields := strings.Split(string(b[12:]), "\x00")
	sum := treeSum{int64(binary.BigEndian.Uint64(b)), binary.BigEndian.Uint32(b[8:])}
	return manifest{sum, fields[0], fields[1:]}, len(fields) > 1
}

// sumOf checksums the named files of an entry.
func sumOf(entry string, seed uint32, names []string) (treeSum, error) {
	sum := treeSum{crc: seed}
	for _, name := range names {
		path := entry + "/" + name
		info, err := os.Lstat(path)
		if err != nil {
			return sum, err
		}
		switch mode := info.Mode(); {
		case mode.IsRegular():
			err = sum.addFile(path)
			sum.end(name, mode.Perm())
		case mode&fs.ModeSymlink != 0:
			var target string
			target, err = os.Readlink(path)
			_, _ = sum.Write([]byte(target))
			sum.end(name, fs.ModeSymlink)
		default:
			sum.end(name, mode.Type()|mode.Perm())
		}
		if err != nil {
			return sum, err
		}
	}
	return sum, nil
}

func (s *treeSum) addFile(path string) error {
	f, err := openRead(path)
	if err != nil {
		return err
	}
	defer f.Close()
	buf := buffers.Get().(*[bufferSize]byte)
	defer buffers.Put(buf)
	_, err = io.CopyBuffer(s, struct{ io.Reader }{f}, buf[:]) // the file's own WriteTo would ignore buf
	return err
}

// stampOf hashes the stat data of the named files. An unchanged stamp implies
// unchanged content only if reliable is set: a file that was written during the
// current clock tick could be written again without changing its times.
func stampOf(entry string, names []string) (stamp uint64, reliable bool) {
	h := fnv.New64a()
	buf := make([]byte, 0, 40)
	now, reliable := time.Now(), true
	for _, name := range names {
		var st unix.Stat_t
		if unix.Lstat(entry+"/"+name, &st) != nil {
			return 0, false
		}
		buf = binary.BigEndian.AppendUint64(buf[:0], uint64(st.Mode))
		if st.Mode&unix.S_IFMT != unix.S_IFDIR {
			tick := fineTick
			if st.Mtim.Nsec == 0 {
				tick = coarseTick
			}
			reliable = reliable && now.Sub(time.Unix(st.Mtim.Unix())).Abs() >= tick
			for _, v := range [...]int64{int64(st.Ino), st.Size, st.Mtim.Nano(), st.Ctim.Nano()} {
				buf = binary.BigEndian.AppendUint64(buf, uint64(v))
			}
		}
		h.Write(buf)
	}
	return h.Sum64(), reliable
}

// Watch returns a function that reports whether a folder from [Cache.Dir] is still valid
// and has been left alone. A call of it costs one stat for each file.
func (c *Cache) Watch(dir string) (intact func() bool) {
	entry := filepath.Dir(dir)
	m, _ := readManifest(entry)
	var files []string // a folder cannot go without them
	for i, name := range m.names {
		if i+1 == len(m.names) || !strings.HasPrefix(m.names[i+1], name+"/") {
			files = append(files, name)
		}
	}
	before, _ := stampOf(entry, files)
	_, valid := c.lookup(entry) // after the stamp, so that no change falls between them
	return func() bool {
		now, _ := stampOf(entry, files)
		return valid && now == before
	}
}

// A verifiedEntry records that an entry was valid when its files had this stamp.
type verifiedEntry struct {
	manifest
	stamp uint64
	used  time.Time // the entry's modification time
}

// lookup reports whether the file or folder entry at path is valid, and marks it as
// used. It reads the content unless the entry was verified with the same stamp.
func (c *Cache) lookup(path string) (manifest, bool) {
	c.mu.Lock()
	known, ok := c.verified[path]
	c.mu.Unlock()
	if ok {
		if stamp, reliable := stampOf(path, known.names); reliable && stamp == known.stamp {
			known.used = touch(path, known.used)
			c.markVerified(path, known)
			return known.manifest, true
		}
	}

	info, err := os.Lstat(path)
	if err != nil || !info.IsDir() {
		return manifest{}, false
	}
	used := touch(path, info.ModTime()) // before the slow part, to keep Trim away
	m, ok := readManifest(path)
	if !ok {
		return manifest{}, false
	}
	// Stamp before reading, so that a file that changes meanwhile is read again.
	stamp, reliable := stampOf(path, m.names)
	if sum, err := sumOf(path, seed(path), m.names); err != nil || sum != m.treeSum {
		return manifest{}, false
	}
	if reliable {
		c.markVerified(path, verifiedEntry{m, stamp, used})
	}
	return m, true
}

// markVerified adds an entry to c.verified, evicting others at random to stay within
// maxVerifiedNames. An evicted one is only read again.
func (c *Cache) markVerified(path string, m verifiedEntry) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.verifiedNames += len(m.names) - len(c.verified[path].names)
	c.verified[path] = m
	for other, old := range c.verified {
		if c.verifiedNames <= maxVerifiedNames {
			return
		}
		if other != path {
			delete(c.verified, other)
			c.verifiedNames -= len(old.names)
		}
	}
}
