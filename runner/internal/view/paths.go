package view

import (
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// SystemPath is a contained program's PATH.
const SystemPath = "/usr/local/bin:/usr/bin:/bin"

// systemPaths lists the installed software. It leaves out /usr/src, /opt and
// most of /etc, where projects and secrets are kept.
func systemPaths() []string {
	paths := []string{"/nix/store", "/gnu/store", "/etc/ssl/openssl.cnf"}
	for _, prefix := range []string{"/", "/usr/", "/usr/local/"} {
		for _, name := range []string{"bin", "sbin", "lib", "lib32", "lib64", "libexec"} {
			paths = append(paths, prefix+name)
		}
		if prefix != "/" {
			paths = append(paths, prefix+"include", prefix+"share")
		}
	}
	settings := []string{"alternatives", "ld.so.", "ld-musl-", "localtime", "java", "crypto-policies", "python", "pypy", "perl", "mono", "fpc"}
	if etc, err := os.Open("/etc"); err == nil {
		defer etc.Close()
		names, _ := etc.Readdirnames(0)
		for _, name := range names {
			if slices.ContainsFunc(settings, func(s string) bool { return strings.HasPrefix(name, s) }) {
				paths = append(paths, "/etc/"+name)
			}
		}
	}
	return paths
}

// entries turns those paths that exist into entries.
func (m *Maker) entries(paths []string) []Entry {
	var entries []Entry
	for _, name := range paths {
		if links, target, ok := resolve(name); ok {
			entries = m.appendVisible(append(entries, links...), target)
		}
	}
	return entries
}

// appendVisible adds a path or, if it contains something hidden, everything else in
// it. Landlock can only grant access, so nothing can be hidden afterwards.
func (m *Maker) appendVisible(entries []Entry, name string) []Entry {
	if name != "/" && !slices.ContainsFunc(m.hidden, func(h string) bool { return within(h, name) }) {
		return append(entries, Entry{Path: name})
	}
	children, _ := os.ReadDir(name)
	for _, d := range children {
		child := filepath.Join(name, d.Name())
		switch {
		case slices.Contains(m.hidden, child):
		case d.Type()&fs.ModeSymlink == 0:
			entries = m.appendVisible(entries, child)
		default:
			if target, err := os.Readlink(child); err == nil {
				entries = append(entries, Entry{Path: child, Link: target})
			}
		}
	}
	return entries
}

// resolve follows an absolute path, and returns the links on the way, the final path,
// and whether that exists.
func resolve(name string) (links []Entry, target string, ok bool) {
	const maxLinks = 40
	target = "/"
	for rest := name; rest != ""; {
		var part string
		part, rest, _ = strings.Cut(rest, "/")
		next := filepath.Join(target, part)
		if next == target {
			continue
		}
		info, err := os.Lstat(next)
		if err != nil || len(links) > maxLinks {
			return nil, filepath.Join(next, rest), false
		}
		if info.Mode()&fs.ModeSymlink == 0 {
			target = next
			continue
		}
		to, err := os.Readlink(next)
		if err != nil {
			return nil, next, false
		}
		links = append(links, Entry{Path: next, Link: to})
		if rest = to + "/" + rest; filepath.IsAbs(to) {
			target = "/"
		}
	}
	return links, target, true
}

// outermost drops the entries that another one covers.
func outermost(entries []Entry) []Entry {
	// With the slash, a folder's contents sort right behind it.
	slices.SortFunc(entries, func(a, b Entry) int { return strings.Compare(a.Path+"/", b.Path+"/") })
	var kept []Entry
	for _, e := range entries {
		if n := len(kept); n == 0 || e.Path != kept[n-1].Path && !within(e.Path, kept[n-1].Path) {
			kept = append(kept, e)
		}
	}
	return kept
}

// within reports whether name lies beneath dir.
func within(name, dir string) bool {
	return name != dir && strings.HasPrefix(name, strings.TrimSuffix(dir, "/")+"/")
}
