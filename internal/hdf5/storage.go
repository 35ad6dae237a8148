package hdf5

import (
	"bytes"
	"compress/zlib"
	"io"
	"slices"
)

// Storage layouts.
const (
	compactLayout = iota
	contiguousLayout
	chunkedLayout
)

// Filters.
const (
	deflateFilter = 1
	shuffleFilter = 2
)

// storage returns a dataset's raw elements, which take size bytes.
func (o *Object) storage(size uint64) []byte {
	if size == 0 {
		return nil
	}
	c := o.file.over(o.layout)
	version, layout := c.uint(1), c.uint(1)
	switch {
	case version != 3 || layout > chunkedLayout:
		unsupported("storage layout %d of version %d", layout, version)
	case layout == compactLayout:
		return o.file.over(c.bytes(c.uint(2))).bytes(size)
	case layout == contiguousLayout:
		return o.file.at(written(c.uint(8))).bytes(size)
	}
	return o.joinChunks(c, size)
}

func written(address uint64) uint64 {
	if address == undefined {
		unsupported("a dataset that was never written")
	}
	return address
}

// joinChunks assembles a chunked dataset. As in the format, the bytes of an
// element count as a last axis.
func (o *Object) joinChunks(layout *cursor, size uint64) []byte {
	f := o.file
	rank, tree := layout.uint(1), written(layout.uint(8))
	shape := append(f.shape(o.dataspace), int(f.elementType(f.over(o.datatype)).size))
	if rank != uint64(len(shape)) {
		damaged("chunks do not have their dataset's rank")
	}
	chunk, chunkSize := make([]int, rank), uint64(1)
	for axis := range chunk {
		n := layout.uint(4)
		if chunkSize *= n; n == 0 || chunkSize >= 1<<31 {
			damaged("a chunk is empty or too large")
		}
		chunk[axis] = int(n)
	}
	f.spend(size)
	out, filled, filters := make([]byte, size), 0, f.filters(o.filters)
	f.leaves(tree, 8+8*rank, func(key *cursor, address uint64) {
		data, skipped := f.at(address).bytes(key.uint(4)), key.uint(4)
		for i, filter := range slices.Backward(filters) {
			if skipped>>i&1 == 0 {
				data = f.undo(filter, data, chunkSize, chunk[rank-1])
			}
		}
		start := make([]int, rank)
		for axis := range start {
			start[axis] = int(min(key.uint(8), uint64(shape[axis])))
		}
		filled += place(out, f.over(data).bytes(chunkSize), shape, chunk, start)
	})
	if filled != len(out) {
		unsupported("a dataset that was only partly written")
	}
	return out
}

// place copies the part of a chunk that lies inside the array, and returns its size.
func place(array, data []byte, shape, chunk, start []int) (copied int) {
	count := min(chunk[0], shape[0]-start[0])
	if len(shape) == 1 {
		return copy(array[start[0]:], data[:count])
	}
	to, from := len(array)/shape[0], len(data)/chunk[0]
	for i := range count {
		copied += place(array[(start[0]+i)*to:][:to], data[i*from:][:from], shape[1:], chunk[1:], start[1:])
	}
	return copied
}

// filters returns the pipeline that each chunk was passed through.
func (f *file) filters(message []byte) (ids []uint64) {
	if message == nil {
		return nil
	}
	c := f.over(message)
	version, count := c.uint(1), c.uint(1)
	if version != 1 {
		unsupported("filter pipeline version %d", version)
	}
	c.skip(6)
	for range count {
		id, nameSize, _, values := c.uint(2), c.uint(2), c.uint(2), c.uint(2)
		if name := f.text(c.padded(nameSize)); id != deflateFilter && id != shuffleFilter {
			unsupported("filter %d (%q)", id, name)
		}
		c.padded(4 * values)
		ids = append(ids, id)
	}
	return ids
}

func (f *file) undo(filter uint64, data []byte, size uint64, elementSize int) []byte {
	f.spend(size)
	out := make([]byte, size)
	if filter == shuffleFilter {
		count := len(out) / elementSize
		for i, b := range f.over(data).bytes(size) {
			out[i%count*elementSize+i/count] = b
		}
		return out
	}
	if err := inflate(out, data); err != nil {
		damaged("a compressed chunk: %v", err)
	}
	return out
}

func inflate(out, data []byte) error {
	r, err := zlib.NewReader(bytes.NewReader(data))
	if err != nil {
		return err
	}
	if _, err := io.ReadFull(r, out); err != nil {
		return err
	}
	_, err = io.Copy(io.Discard, io.LimitReader(r, 1)) // reaches the checksum
	return err
}
