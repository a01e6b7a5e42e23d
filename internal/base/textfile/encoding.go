package textfile

import (
	"cmp"
	"fmt"
	"strings"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/htmlindex"
)

// Encoding returns one of the web's encodings, which may be named as in Windows or Python.
func Encoding(name string) (encoding.Encoding, error) {
	webNames := map[string]string{
		"cp874": "windows-874", "cp932": "shift_jis", "cp936": "gbk", "cp949": "euc-kr", "cp950": "big5",
		"ms949": "euc-kr", "uhc": "euc-kr", "euckr": "euc-kr", "ks-c-5601-1987": "euc-kr", "latin-1": "latin1",
	}
	label := strings.ReplaceAll(strings.ToLower(name), "_", "-")
	e, err := htmlindex.Get(cmp.Or(webNames[label], label))
	if err != nil || e == encoding.Replacement { // which reads any text as one replacement character
		return nil, fmt.Errorf("unknown encoding %q; name one such as cp949, windows-1252, windows-1251, gbk, big5 or shift_jis", name)
	}
	return e, nil
}
