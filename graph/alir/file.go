package alir

import (
	"bytes"
	"fmt"
	"io"
	"regexp"

	"github.com/klauspost/compress/gzip"

	"github.com/alkaid-build/alkaid/internal/diag"
	"github.com/alkaid-build/alkaid/internal/textfile"
)

// maxText bounds a file once it is decompressed; that is some 4 million operations.
const maxText = 256 << 20

var opening = regexp.MustCompile(`^\s*\{\s*("model"\s*:\s*\[\s*\[|"meta"\s*:\s*"` + metaName + `"|"spec_version"\s*:)`)

// Detect reports whether data begins as an ALIR file does, plain or in gzip.
func Detect(data []byte) bool {
	const enough = 512
	head, _ := inflate(data, enough) // Read reports damage further on
	text, _ := textfile.Decode(head)
	return opening.Match(text)
}

// inflate returns at most limit bytes of a file's content.
func inflate(data []byte, limit int) ([]byte, error) {
	if !bytes.HasPrefix(data, []byte{0x1f, 0x8b}) {
		return data[:min(len(data), limit)], nil
	}
	r, err := gzip.NewReader(bytes.NewReader(data))
	if err != nil {
		return nil, err
	}
	return io.ReadAll(io.LimitReader(r, int64(limit)))
}

func textOf(data []byte) ([]byte, error) {
	content, err := inflate(data, maxText+1)
	if err != nil {
		return nil, fmt.Errorf("the gzip data is damaged: %w", err)
	}
	if len(content) > maxText {
		return nil, fmt.Errorf("the file holds more than the limit of %d MiB of text", maxText>>20)
	}
	return textfile.Decode(content)
}

// locate gives a fault its line and column.
func (f *fault) locate(file string, text []byte) error {
	before := text[:min(max(f.offset, 0), len(text))]
	pos := diag.Pos{File: file, Line: 1 + bytes.Count(before, []byte{'\n'}), Col: len(before) - bytes.LastIndexByte(before, '\n')}
	return diag.Errorf(pos, "%s", f.message)
}
