package hdf5

// Object is a group or a dataset.
type Object struct {
	file *file
	// The bodies of the header's messages; nil where there is none.
	dataspace, datatype, layout, filters, symbolTable []byte

	attributes [][]byte
	links      map[string]uint64 // read on first use
}

// Header message types.
const (
	dataspaceMessage    = 0x01
	linkInfoMessage     = 0x02
	datatypeMessage     = 0x03
	externalMessage     = 0x07
	layoutMessage       = 0x08
	filtersMessage      = 0x0B
	attributeMessage    = 0x0C
	continuationMessage = 0x10
	symbolTableMessage  = 0x11
)

func (f *file) object(address uint64) *Object {
	const lookupWork = 8
	f.spend(lookupWork)
	if o := f.objects[address]; o != nil {
		return o
	}
	c := f.at(address)
	switch version := c.uint(1); version {
	case 1:
	case 'O':
		unsupported("version 2 object headers")
	default:
		damaged("there is no object at address %d", address)
	}
	c.skip(7) // counts of messages and of references
	size := c.uint(4)
	c.skip(4)
	o := &Object{file: f}
	for blocks := [][]byte{c.bytes(size)}; len(blocks) > 0; {
		blocks = append(blocks[1:], o.readMessages(f.over(blocks[0]))...)
	}
	f.objects[address] = o
	return o
}

// readMessages records one block of a header and returns those that continue it.
func (o *Object) readMessages(c *cursor) (more [][]byte) {
	const headerSize, sharedFlag = 8, 2
	for len(c.rest) >= headerSize {
		kind, size, flags := c.uint(2), c.uint(2), c.uint(4)
		body := c.bytes(size)
		if flags&sharedFlag != 0 {
			unsupported("a shared or named datatype")
		}
		switch kind {
		case dataspaceMessage:
			o.dataspace = body
		case datatypeMessage:
			o.datatype = body
		case layoutMessage:
			o.layout = body
		case filtersMessage:
			o.filters = body
		case symbolTableMessage:
			o.symbolTable = body
		case attributeMessage:
			o.attributes = append(o.attributes, body)
		case continuationMessage:
			next := o.file.over(body)
			more = append(more, o.file.at(next.uint(8)).bytes(next.uint(8)))
		case linkInfoMessage:
			unsupported("groups with link messages")
		case externalMessage:
			unsupported("external storage")
		}
	}
	return more
}

// members returns the addresses of a group's objects, by name.
func (o *Object) members() map[string]uint64 {
	if o.links != nil || o.symbolTable == nil {
		return o.links
	}
	f, links := o.file, map[string]uint64{}
	table := f.over(o.symbolTable)
	tree, names := table.uint(8), f.localHeap(table.uint(8))
	f.leaves(tree, 8, func(_ *cursor, address uint64) {
		node := f.structure(address, "SNOD")
		node.skip(2)
		for range node.uint(2) {
			name, object := node.uint(8), node.uint(8)
			node.skip(24) // a cache of the object's header
			if name >= uint64(len(names)) {
				damaged("a name lies outside its heap")
			}
			if object == undefined {
				unsupported("a soft link")
			}
			links[f.text(names[name:])] = object
		}
	})
	o.links = links
	return links
}

// leaves visits the children of a version 1 B-tree's lowest nodes, each with the
// key before it.
func (f *file) leaves(root, keySize uint64, visit func(key *cursor, address uint64)) {
	for nodes := []uint64{root}; len(nodes) > 0; nodes = nodes[1:] {
		c := f.structure(nodes[0], "TREE")
		c.skip(1)
		level, entries := c.uint(1), c.uint(2)
		c.skip(16) // siblings
		for range entries {
			if key, child := c.bytes(keySize), c.uint(8); level > 0 {
				nodes = append(nodes, child)
			} else {
				visit(f.over(key), child)
			}
		}
	}
}

func (f *file) localHeap(address uint64) []byte {
	c := f.structure(address, "HEAP")
	c.skip(4)
	size := c.uint(8)
	c.skip(8) // free list
	return f.at(c.uint(8)).bytes(size)
}

// globalHeap returns the objects of a collection, by index.
func (f *file) globalHeap(address uint64) map[uint64][]byte {
	const headerSize = 16 // of the collection, and of each object
	if objects := f.heaps[address]; objects != nil {
		return objects
	}
	c := f.structure(address, "GCOL")
	c.skip(4)
	c = f.over(c.bytes(c.uint(8) - headerSize))
	objects := map[uint64][]byte{}
	for len(c.rest) >= headerSize {
		index := c.uint(2)
		if index == 0 { // free space comes last
			break
		}
		c.skip(6)
		objects[index] = c.padded(c.uint(8))
	}
	f.heaps[address] = objects
	return objects
}

type attribute struct {
	name                string
	datatype, dataspace []byte
	data                *cursor
}

func (f *file) attribute(body []byte) attribute {
	c := f.over(body)
	version, flags := c.uint(1), c.uint(1)
	name, datatype, dataspace := c.uint(2), c.uint(2), c.uint(2)
	field := c.bytes
	switch {
	case version == 1:
		field = c.padded
	case version > 3 || flags != 0:
		unsupported("an attribute of version %d with flags %d", version, flags)
	case version == 3:
		c.skip(1) // the name's encoding
	}
	return attribute{f.text(field(name)), field(datatype), field(dataspace), c}
}
