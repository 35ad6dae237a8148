package npy

import (
	"bytes"
	"errors"
	"io"
	"slices"
)

// File reads an array a few rows at a time. A row is one index of the first
// dimension; an array with no dimensions has one row.
type File struct {
	header
	data io.ReaderAt
	next int // the first row not yet read
}

// Open reads the header of a .npy file of size bytes.
func Open(r io.ReaderAt, size int64) (*File, error) {
	h, err := readHeader(io.NewSectionReader(r, 0, size), size)
	if err != nil {
		return nil, err
	}
	return &File{header: h, data: io.NewSectionReader(r, h.start, size-h.start)}, nil
}

// Rows returns the number of rows in the whole array.
func (f *File) Rows() int { return product(f.Shape[:min(len(f.Shape), 1)]) }

// RowLen returns the number of elements in a row.
func (f *File) RowLen() int { return product(f.Shape[min(len(f.Shape), 1):]) }

// ReadAll returns all the rows not yet read.
func (f *File) ReadAll() (*Array, error) {
	a := &Array{}
	return a, f.Read(a, f.Rows())
}

// Read fills a, whose memory it reuses, with the next rows, or with as many as are left.
func (f *File) Read(a *Array, rows int) error {
	rows = min(rows, f.Rows()-f.next)
	size := rows * f.RowLen() * f.Size
	a.DType, a.Shape, a.Data = f.DType, append(a.Shape[:0], f.Shape...), slices.Grow(a.Data[:0], size)[:size]
	if len(a.Shape) > 0 {
		a.Shape[0] = rows
	}
	var err error
	if f.fortran && size > 0 {
		err = f.readColumns(a.Data, rows)
	} else {
		err = f.readAt(a.Data, f.next*f.RowLen())
	}
	f.next += rows
	if f.bigEndian {
		for element := range slices.Chunk(a.Data, f.Size) {
			slices.Reverse(element)
		}
	}
	return err
}

func (f *File) readAt(into []byte, element int) error {
	if len(into) == 0 {
		return nil
	}
	n, err := f.data.ReadAt(into, int64(element)*int64(f.Size))
	if errors.Is(err, io.EOF) {
		if n < len(into) {
			return errTruncated
		}
		return nil
	}
	return err
}

// readColumns gathers rows from Fortran order, where the first index runs fastest.
func (f *File) readColumns(into []byte, rows int) error {
	run, rowLen := make([]byte, rows*f.Size), f.RowLen()
	for stored := range rowLen {
		if err := f.readAt(run, stored*f.Rows()+f.next); err != nil {
			return err
		}
		column, rest := 0, stored
		for _, n := range f.Shape[1:] {
			column, rest = column*n+rest%n, rest/n
		}
		for row := range rows {
			copy(into[(row*rowLen+column)*f.Size:], run[row*f.Size:][:f.Size])
		}
	}
	return nil
}

// Reshape makes the array, of which nothing must have been read, a matrix with
// the given number of columns. If that moves the rows of an array in Fortran
// order, the array is held in memory.
func (f *File) Reshape(columns int) error {
	if f.RowLen() == columns && len(f.Shape) > 0 {
		return nil
	}
	if f.fortran {
		a, err := f.ReadAll()
		if err != nil {
			return err
		}
		f.data, f.next, f.fortran, f.bigEndian = bytes.NewReader(a.Data), 0, false, false
	}
	f.Shape = []int{product(f.Shape) / columns, columns}
	return nil
}
