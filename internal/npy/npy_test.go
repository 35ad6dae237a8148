package npy

import (
	"archive/zip"
	"bytes"
	"errors"
	"fmt"
	"math"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/alkaid-build/alkaid/internal/testenv"
)

func python(t *testing.T, dir, script string) {
	t.Helper()
	command := exec.Command(testenv.Python(t), "-c", "import numpy as np\n"+script)
	command.Dir = dir
	if out, err := command.CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, out)
	}
}

func read(t *testing.T, path ...string) []byte {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(path...))
	if err != nil {
		t.Fatal(err)
	}
	return data
}

// listing spells an array as the script below does.
func listing(a *Array) string {
	words := []string{a.String(), FormatShape(a.Shape)}
	for i := range a.Len() {
		if v, ok := a.Exact(i); ok {
			words = append(words, v.Rat().RatString())
		} else {
			words = append(words, strings.ToLower(strings.TrimPrefix(fmt.Sprint(a.Float(i)), "+")))
		}
	}
	return strings.Join(words, " ")
}

const saveEveryForm = `
from fractions import Fraction
import itertools
random, arrays = np.random.default_rng(1), {}
for code, order, layout, shape in itertools.product("? i1 i2 i4 i8 u1 u2 u4 u8 f2 f4 f8".split(), "<>", "CF", [(), (0, 2), (5,), (4, 3, 5)]):
    dtype = np.dtype(order + code)
    a = np.frombuffer(random.bytes(60 * dtype.itemsize), dtype)[: int(np.prod(shape))].reshape(shape)
    name = str(len(arrays))
    arrays[name] = a = np.array(a, order=layout)
    with open(name + ".npy", "wb") as f:
        np.lib.format.write_array(f, a, version=(1 + len(arrays) % 3, 0))
    values = [Fraction(v) if np.isfinite(float(v)) else v for v in a.ravel().tolist()]
    open(name + ".txt", "w").write(" ".join(map(str, [dtype.name, shape, *values])))
np.savez("plain.npz", **arrays)
np.savez_compressed("packed.npz", **arrays)
`

func TestReadsWhatNumPyWrites(t *testing.T) {
	dir := t.TempDir()
	python(t, dir, saveEveryForm)
	for _, archive := range []string{"plain.npz", "packed.npz"} {
		members, err := ParseArchive(read(t, dir, archive))
		if err != nil || len(members) != 192 {
			t.Fatalf("%s: %d arrays, %v", archive, len(members), err)
		}
		for _, m := range members {
			data, want := read(t, dir, m.Name+".npy"), string(read(t, dir, m.Name+".txt"))
			a, err := Parse(data)
			if err != nil {
				t.Fatal(err)
			}
			if listing(a) != want || listing(m.Array) != want {
				t.Fatalf("got  %s\nand  %s\nwant %s", listing(a), listing(m.Array), want)
			}
			for _, columns := range []int{1, 5, 15} {
				if a.Len()%columns == 0 && !bytes.Equal(inPieces(t, data, columns), a.Data) {
					t.Fatalf("array %s differs when read as %d columns", m.Name, columns)
				}
			}
		}
	}
}

func inPieces(t *testing.T, data []byte, columns int) (all []byte) {
	f, err := Open(bytes.NewReader(data), int64(len(data)))
	if err == nil {
		err = f.Reshape(columns)
	}
	for piece := (&Array{}); err == nil; all = append(all, piece.Data...) {
		if err = f.Read(piece, 3); err == nil && piece.Len() == 0 {
			return all
		}
	}
	t.Fatal(err)
	return nil
}

func TestWritesWhatNumPyWrites(t *testing.T) {
	dir := t.TempDir()
	python(t, dir, `np.save("f", [[0.5, -3.0]]); np.save("i", np.array([-2**63, 7], np.int64)); np.save("b", True)`)
	for name, a := range map[string]*Array{
		"f": FromFloats([]int{1, 2}, []float64{0.5, -3}),
		"i": FromInts([]int{2}, []int64{math.MinInt64, 7}),
		"b": {DType{Bool, 1}, nil, []byte{1}},
	} {
		if want := read(t, dir, name+".npy"); !bytes.Equal(a.Encode(), want) {
			t.Errorf("got %q, want %q", a.Encode(), want)
		}
	}
	if len(Header(Float64, []int{math.MaxInt, math.MaxInt})) != len(Header(Float64, []int{0, 0})) {
		t.Error("the header's length depends on the shape")
	}
}

func withHeader(descr, shape string) []byte {
	text := fmt.Sprintf("{'descr': %s, 'fortran_order': False, 'shape': %s}", descr, shape)
	return slices.Concat([]byte(magic), []byte{1, 0, byte(len(text)), 0}, []byte(text), make([]byte, 16))
}

func TestBadFilesSayWhy(t *testing.T) {
	for want, data := range map[string][]byte{
		"not a .npy file":                   []byte("1,2,3\n4,5,6\n"),
		"version 4.0":                       []byte(magic + "\x04\x00"),
		"cut short":                         []byte(magic + "\x01\x00\x40\x00{"),
		"needs 24 bytes, but it has 16":     withHeader("'<f8'", "(3,)"),
		"impossible shape (-1,)":            withHeader("'<f8'", "(-1,)"),
		"impossible shape (4294967296, 0, ": withHeader("'<f8'", "(4294967296, 0, 4294967296)"),
		"pickled Python objects":            withHeader("'|O'", "(1,)"),
		"complex numbers":                   withHeader("'<c16'", "(1,)"),
		"records":                           withHeader("[('a', '<i4')]", "(1,)"),
		"damaged":                           withHeader("8", "(1,)"),
	} {
		if _, err := Parse(data); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func archive(t testing.TB, member []byte) []byte {
	var out bytes.Buffer
	w := zip.NewWriter(&out)
	f, err := w.CreateHeader(&zip.FileHeader{Name: "x.npy"})
	if err == nil {
		_, err = f.Write(member)
	}
	if err = errors.Join(err, w.Close()); err != nil {
		t.Fatal(err)
	}
	return out.Bytes()
}

func TestDamagedArchiveFailsItsChecksum(t *testing.T) {
	data := archive(t, FromInts([]int{1}, []int64{0x4142434445}).Encode())
	data[bytes.Index(data, []byte("EDCBA"))]++
	if _, err := ParseArchive(data); !errors.Is(err, zip.ErrChecksum) {
		t.Errorf("got %v", err)
	}
}

func FuzzParse(f *testing.F) {
	f.Add(withHeader("'>f2'", "(2, 4)"))
	f.Add(bytes.Replace(withHeader("'|u1'", "(2, 2, 4)"), []byte("False"), []byte("True "), 1))
	f.Add(archive(f, FromFloats([]int{2}, []float64{1, 2}).Encode()))
	f.Fuzz(func(t *testing.T, data []byte) {
		members, _ := ParseArchive(data)
		if a, err := Parse(data); err == nil {
			members = append(members, Member{Array: a})
		}
		for _, m := range members {
			again, err := Parse(m.Encode())
			if len(m.Data) > mostInflation*len(data) || m.Len() != product(m.Shape) || err != nil || listing(again) != listing(m.Array) {
				t.Errorf("%s of %d bytes does not survive writing: %v", FormatShape(m.Shape), len(m.Data), err)
			}
		}
	})
}
