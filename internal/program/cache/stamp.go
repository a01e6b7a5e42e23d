package cache

import (
	"encoding/binary"
	"hash/fnv"
	"io/fs"
	"path/filepath"

	"golang.org/x/sys/unix"
)

// Stamp returns a number that changes when a file under dir is changed, replaced or
// deleted. It tells a user of [Cache.Dir] whether the folder is still as it was verified.
func Stamp(dir string) uint64 {
	h := fnv.New64a()
	_ = filepath.WalkDir(dir, func(path string, d fs.DirEntry, err error) error { // a missing file changes the hash
		var st unix.Stat_t
		if err == nil && !d.IsDir() && unix.Lstat(path, &st) == nil {
			h.Write(appendStat(nil, &st))
		}
		return nil
	})
	return h.Sum64()
}

// appendStat appends what changes with a file's content.
func appendStat(buf []byte, st *unix.Stat_t) []byte {
	for _, v := range [...]int64{int64(st.Ino), st.Size, st.Mtim.Nano(), st.Ctim.Nano()} {
		buf = binary.BigEndian.AppendUint64(buf, uint64(v))
	}
	return buf
}
