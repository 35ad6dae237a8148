package hdf5_test

import (
	"compress/gzip"
	"errors"
	"io"
	"io/fs"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/alkaid-build/alkaid/internal/hdf5"
)

// load returns a file that h5py wrote; see testdata/make.py.
func load(t testing.TB, name string) []byte {
	t.Helper()
	packed, err := os.Open("testdata/" + name + ".h5.gz")
	if err != nil {
		t.Fatal(err)
	}
	defer packed.Close()
	r, err := gzip.NewReader(packed)
	if err != nil {
		t.Fatal(err)
	}
	data, err := io.ReadAll(r)
	if err != nil {
		t.Fatal(err)
	}
	return data
}

// read returns a dataset, or with a leading "@" an attribute of the root.
func read(data []byte, path string) (hdf5.Value, error) {
	o, err := hdf5.Open(data)
	if name, isAttribute := strings.CutPrefix(path, "@"); err == nil && isAttribute {
		return o.Attribute(name)
	}
	if err == nil {
		o, err = o.Get(path)
	}
	if err != nil {
		return hdf5.Value{}, err
	}
	return o.Value()
}

func ramp(shape ...int) hdf5.Value {
	size := 1
	for _, n := range shape {
		size *= n
	}
	v := hdf5.Value{Shape: shape}
	for i := range size {
		v.Numbers = append(v.Numbers, float64(i-3))
	}
	return v
}

func supported() map[string]hdf5.Value {
	scalar, texts := hdf5.Value{Numbers: []float64{1.5}}, hdf5.Value{Shape: []int{2}, Strings: []string{"a", "bcd"}}
	values := map[string]hdf5.Value{
		"types/u1": {Shape: []int{2}, Numbers: []float64{0, 255}}, "types/bool": {Shape: []int{2}, Numbers: []float64{1, 0}},
		"scalar": scalar, "many/n0": scalar, "many/n299": scalar, "many/loop/many/loop/scalar": scalar,
		"empty": ramp(0, 4), "chunked": ramp(5, 7, 3), "compressed": ramp(40, 9), "compact": ramp(4),
		"@text": {Strings: []string{"héllo"}}, "@long": {Strings: []string{strings.Repeat("x", 70000)}}, "@blank": {Strings: []string{""}},
		"@texts": texts, "@fixed": texts, "@numbers": ramp(3), "@none": ramp(0), "@null": ramp(0),
	}
	for _, name := range strings.Fields("i1 i2 i4 i8 >i4 f4 f8 >f8") {
		values["types/"+name] = ramp(2, 3)
	}
	return values
}

func TestValues(t *testing.T) {
	data := load(t, "supported")
	for path, want := range supported() {
		got, err := read(data, path)
		if err != nil || !slices.Equal(got.Shape, want.Shape) || !slices.Equal(got.Numbers, want.Numbers) || !slices.Equal(got.Strings, want.Strings) {
			t.Errorf("%s is %.80v, %v; want %.80v", path, got, err, want)
		}
	}
	for _, path := range []string{"absent", "@absent", "scalar/below", "many/n300"} {
		if _, err := read(data, path); !errors.Is(err, fs.ErrNotExist) {
			t.Errorf("%s: got %v, want that it does not exist", path, err)
		}
	}
}

var refusals = map[string]string{
	"half": "16-bit floats", "record": "compound", "lzf": `"lzf"`, "unwritten": "never written", "partial": "partly written",
	"bomb": "times its own size", "external": "external storage", "soft/link": "soft link", "ordered": "version 2 object headers",
	"soft": "a group stands",
}

func TestRefusals(t *testing.T) {
	refuses := func(data []byte, path, phrase string) {
		t.Helper()
		if _, err := read(data, path); err == nil || !strings.Contains(err.Error(), phrase) {
			t.Errorf("%s: got %v, want %q", path, err, phrase)
		}
	}
	data := load(t, "unsupported")
	for path, phrase := range refusals {
		refuses(data, path, phrase)
	}
	refuses(load(t, "latest"), "x", "superblock version 3")
	refuses(data[:len(data)-1], "half", "truncated")
	refuses([]byte("text"), "x", "not an HDF5 file")
}

func TestLoopingTreeEnds(t *testing.T) {
	data := load(t, "supported")
	at := strings.Index(string(data), "TREE") // the root group's
	const level, firstChild = 5, 32
	data[at+level] = 1
	copy(data[at+firstChild:], []byte{byte(at), byte(at >> 8), 0, 0, 0, 0, 0, 0})
	data[at+level+1] = 1 // one entry
	if _, err := read(data, "scalar"); err == nil || !strings.Contains(err.Error(), "loops") {
		t.Errorf("got %v, want that it loops", err)
	}
}

// FuzzRead overwrites a few bytes, since mutating whole files rarely gets past the superblock.
func FuzzRead(f *testing.F) {
	original, values := load(f, "supported"), supported()
	for at := 0; at < len(original); at += 997 {
		f.Add(uint32(at), []byte{0xFF, 1}, uint32(at/2), byte(0))
	}
	f.Fuzz(func(t *testing.T, at uint32, patch []byte, otherAt uint32, other byte) {
		data := slices.Clone(original)
		copy(data[int(at)%len(data):], patch)
		data[int(otherAt)%len(data)] ^= other
		for path := range values {
			v, err := read(data, path)
			size := 1
			for _, n := range v.Shape {
				size *= n
			}
			if err == nil && len(v.Numbers)+len(v.Strings) != size {
				t.Errorf("%s has shape %v, but %d elements", path, v.Shape, len(v.Numbers)+len(v.Strings))
			}
		}
	})
}
