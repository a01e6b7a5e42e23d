package pack

import (
	"archive/tar"
	"cmp"
	"compress/gzip"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path"
)

// Unpack fills the empty folder dir from a pack, and writes nothing outside it.
func Unpack(r io.Reader, dir string) error {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return err
	}
	defer root.Close()
	gz, err := gzip.NewReader(r)
	if err != nil {
		return err
	}
	in, size := tar.NewReader(gz), int64(0)
	for range maxEntries + 1 {
		h, err := in.Next()
		if errors.Is(err, io.EOF) {
			_, err = io.CopyN(io.Discard, gz, 1) // reading to the end verifies the checksum
			if errors.Is(err, io.EOF) {
				return nil
			}
			return cmp.Or(err, errors.New("unexpected data after the pack"))
		} else if err != nil {
			return err
		}
		if h.Size > maxBytes-size {
			break
		}
		size += max(h.Size, 0)
		if err := extract(root, h, in); err != nil {
			return fmt.Errorf("%.200q: %w", h.Name, err)
		}
	}
	return errTooLarge
}

func extract(root *os.Root, h *tar.Header, content io.Reader) error {
	if err := root.MkdirAll(path.Dir(h.Name), 0o755); err != nil {
		return err
	}
	switch h.Typeflag {
	case tar.TypeDir:
		return root.MkdirAll(h.Name, 0o755)
	case tar.TypeLink:
		return root.Link(h.Linkname, h.Name)
	case tar.TypeReg:
		f, err := root.OpenFile(h.Name, os.O_WRONLY|os.O_CREATE|os.O_EXCL, normalMode(fs.FileMode(h.Mode)))
		if err != nil {
			return err
		}
		_, err = io.Copy(f, content)
		return cmp.Or(err, f.Close())
	}
	return errors.New("neither a file nor a folder")
}
