package vectors

import (
	"bufio"
	"bytes"
	"encoding/csv"
	"errors"
	"io"
	"regexp"
	"slices"
	"strings"

	"golang.org/x/text/runes"
	"golang.org/x/text/transform"

	"github.com/alkaid-build/alkaid/internal/diag"
	"github.com/alkaid-build/alkaid/internal/textfile"
)

// sniffed is how much of a file decides its separator and decimal mark.
const sniffed = 1 << 18

// csvReader splits text into rows of fields, and leaves out rows that are not data.
type csvReader struct {
	*csv.Reader
	decimalComma bool
}

var (
	// numericLine matches a line with a digit and nothing that numbers and separators lack.
	numericLine = regexp.MustCompile(`(?mi)^(?:[-+−.,;|" \te]|nan|inf|true|false)*(?:\d|true|false)(?:[-+−.,;|" \te\d]|nan|inf|true|false)*\r?$`)
	// surelyDecimal matches a comma that cannot separate thousands.
	surelyDecimal = regexp.MustCompile(`\b0,\d|\d{4},\d|\d,(?:\d\d?\b|\d{4}|\d+[eE])`)
	// meantAsNumber matches the start of a number, or a spreadsheet's error value.
	meantAsNumber = regexp.MustCompile(`^[-+−]?[.,]?\d|^#(?:N/A|[A-Z/0]+[!?])$`)
)

func newCSVReader(r io.Reader) (*csvReader, error) {
	buffered := bufio.NewReaderSize(transform.NewReader(r, textfile.Decoder()), sniffed)
	head, err := buffered.Peek(sniffed)
	if err != nil && !errors.Is(err, io.EOF) {
		return nil, err
	}
	if bytes.IndexByte(head, 0) >= 0 {
		return nil, errors.New("not a .npy, .npz or CSV file")
	}
	if r = buffered; bytes.IndexByte(head, '\n') < 0 {
		newlines := runes.Map(func(c rune) rune {
			if c == '\r' {
				return '\n'
			}
			return c
		})
		r, head = transform.NewReader(r, newlines), bytes.ReplaceAll(head, []byte("\r"), []byte("\n"))
	}
	t := &csvReader{Reader: csv.NewReader(r)}
	t.FieldsPerRecord, t.LazyQuotes, t.ReuseRecord = -1, true, true
	if at := numericLine.FindIndex(head); at != nil {
		t.Comma = separator(string(bytes.TrimSpace(head[at[0]:at[1]])))
		t.decimalComma = t.Comma != ',' && surelyDecimal.Match(head[at[0]:])
	}
	t.TrimLeadingSpace = t.Comma != '\t' // or it would swallow empty cells
	return t, nil
}

func separator(line string) rune {
	for _, c := range ";|\t, " {
		if strings.ContainsRune(line, c) && (c != '\t' || !strings.Contains(line, ",\t")) {
			return c
		}
	}
	return ','
}

func (t *csvReader) read(c *chunk, rows int) error {
	c.fields, c.lines = c.fields[:0], c.lines[:0]
	for c.rows < rows {
		record, err := t.Read()
		first := c.first+c.rows == 0
		switch {
		case errors.Is(err, io.EOF) && first:
			return errors.New("the file has no rows of numbers")
		case errors.Is(err, io.EOF):
			return nil
		case err != nil:
			return err
		}
		record = trim(record)
		if len(record) == 0 || record[0] == "#" || strings.HasPrefix(record[0], "# ") || first && isHeading(record, c.columns) {
			continue
		}
		line, _ := t.FieldPos(0)
		if c.lines = append(c.lines, line); len(record) != c.columns {
			return t.wrongLength(c, record)
		}
		c.fields = append(c.fields, record...)
		c.rows++
	}
	return nil
}

// trim removes spaces around fields, and empty fields at the end.
func trim(record []string) []string {
	for i, field := range record {
		record[i] = strings.TrimSpace(field)
	}
	for len(record) > 0 && record[len(record)-1] == "" {
		record = record[:len(record)-1]
	}
	return record
}

// isHeading reports whether a record above the data is a title or a header. One
// that could be a damaged sample is not.
func isHeading(record []string, columns int) bool {
	numeric := func(field string) bool {
		_, named := namedValues[strings.ToLower(field)]
		return named || meantAsNumber.MatchString(field)
	}
	return !slices.ContainsFunc(record, numeric) || len(record) != columns && record[0] != "" && !numeric(record[0])
}

func (t *csvReader) wrongLength(c *chunk, record []string) error {
	err := diag.Errorf(c.pos(c.rows), "row %d has %s; expected %s", c.first+c.rows+1, count(len(record), "column"), describeRow(c.ports))
	if len(record) == c.columns+1 {
		err.Notes = append(err.Notes, "if the first column numbers the rows, save the file without it")
	}
	if t.Comma == ',' && len(record) > c.columns && len(record) <= 2*c.columns {
		err.Notes = append(err.Notes, "if the file has decimal commas, save it with decimal points")
	}
	return err
}
