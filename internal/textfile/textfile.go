// Package textfile turns the bytes of a file that a person saved into text.
package textfile

import (
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"
)

// Decoder converts to UTF-8 without a byte order mark, from the encoding that
// such a mark names.
func Decoder() transform.Transformer { return unicode.BOMOverride(transform.Nop) }

// Decode applies Decoder to a whole file.
func Decode(data []byte) ([]byte, error) {
	text, _, err := transform.Bytes(Decoder(), data)
	return text, err
}
