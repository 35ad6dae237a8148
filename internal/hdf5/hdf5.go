// Package hdf5 reads the part of the HDF5 format that h5py writes by default:
// the original superblock and object headers, groups as symbol tables, and
// numbers and strings in compact, contiguous or gzip-compressed chunked
// storage. Anything else is refused by name.
//
// Objects are parsed when they are asked for. Every byte visited is charged to
// a budget proportional to the file's size, which bounds time and memory
// however the file's pointers loop or overlap.
package hdf5

import (
	"bytes"
	"fmt"
	"io/fs"
	"strings"
)

const signature = "\x89HDF\r\n\x1a\n"

// The budget is workPerByte times the file's size, plus baseWork.
const (
	workPerByte = 64
	baseWork    = 1 << 20
)

// Detect reports whether data starts like an HDF5 file.
func Detect(data []byte) bool { return bytes.HasPrefix(data, []byte(signature)) }

type file struct {
	data    []byte
	budget  uint64
	objects map[uint64]*Object
	heaps   map[uint64]map[uint64][]byte // global heap collections
}

// Open returns the root group of a file. Objects keep referring to data, and
// are not safe for concurrent use.
func Open(data []byte) (root *Object, err error) {
	defer catch(&err)
	if !Detect(data) {
		return nil, formatError("not an HDF5 file")
	}
	f := &file{
		data: data, budget: baseWork + workPerByte*uint64(len(data)),
		objects: map[uint64]*Object{}, heaps: map[uint64]map[uint64][]byte{},
	}
	return f.object(f.superblock()), nil
}

// superblock checks the start of the file and returns the root group's address.
func (f *file) superblock() uint64 {
	c := f.at(uint64(len(signature)))
	version := c.uint(1)
	if version > 1 {
		unsupported("superblock version %d", version)
	}
	c.skip(4) // versions of other structures
	if offsets, lengths := c.uint(1), c.uint(1); offsets != 8 || lengths != 8 {
		unsupported("%d-byte offsets with %d-byte lengths", offsets, lengths)
	}
	c.skip(9 + 4*version) // B-tree widths and flags
	if c.uint(8) != 0 {
		unsupported("a user block")
	}
	c.skip(8) // free space
	if size := c.uint(8); size > uint64(len(f.data)) {
		panic(formatError(fmt.Sprintf("the HDF5 data is truncated: it has %d of its %d bytes", len(f.data), size)))
	}
	c.skip(16) // the driver's block and the root's name
	return c.uint(8)
}

// Get follows a slash-separated path. If there is no such object, the error is
// fs.ErrNotExist.
func (o *Object) Get(path string) (found *Object, err error) {
	defer catch(&err)
	for name := range strings.SplitSeq(path, "/") {
		address, ok := o.members()[name]
		if !ok {
			return nil, fs.ErrNotExist
		}
		o = o.file.object(address)
	}
	return o, nil
}

// Attribute returns an attribute's value. If there is none, the error is
// fs.ErrNotExist.
func (o *Object) Attribute(name string) (v Value, err error) {
	defer catch(&err)
	for _, body := range o.attributes {
		if a := o.file.attribute(body); a.name == name {
			return o.file.decode(a.datatype, a.dataspace, a.data.bytes), nil
		}
	}
	return Value{}, fs.ErrNotExist
}

// Value returns the contents of a dataset.
func (o *Object) Value() (v Value, err error) {
	defer catch(&err)
	if o.layout == nil {
		damaged("a group stands where a dataset should")
	}
	return o.file.decode(o.datatype, o.dataspace, o.storage), nil
}
