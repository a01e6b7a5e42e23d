package textfile

import (
	"cmp"
	"fmt"
	"strings"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"
)

// Encoding returns the encoding that has this name on the web, in Windows or in Python.
func Encoding(name string) (encoding.Encoding, error) {
	webNames := map[string]string{
		"cp874": "windows-874", "cp932": "shift_jis", "cp936": "gbk", "cp949": "euc-kr", "cp950": "big5",
		"ms949": "euc-kr", "uhc": "euc-kr", "euckr": "euc-kr", "latin-1": "latin1",
	}
	label := strings.ReplaceAll(strings.ToLower(name), "_", "-")
	for _, label := range []string{name, cmp.Or(webNames[label], label)} {
		// The web reads some encodings as a single replacement character.
		if e, err := htmlindex.Get(label); err == nil && e != encoding.Replacement {
			return e, nil
		}
	}
	return nil, fmt.Errorf("unknown encoding %q; name one such as cp949, windows-1252, windows-1251, gbk, big5 or shift_jis", name)
}
