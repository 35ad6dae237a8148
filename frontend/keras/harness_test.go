package keras_test

import (
	"archive/tar"
	"compress/gzip"
	"errors"
	"flag"
	"io"
	"io/fs"
	"os"
	"strings"
	"sync"
	"testing"
	"testing/fstest"

	"github.com/alkaid-build/alkaid/frontend"
	"github.com/alkaid-build/alkaid/frontend/keras"
	"github.com/alkaid-build/alkaid/graph"
	"github.com/alkaid-build/alkaid/graph/eval"
	"github.com/alkaid-build/alkaid/graph/lower"
	"github.com/alkaid-build/alkaid/graph/num"
	"github.com/alkaid-build/alkaid/graph/tensor"
	"github.com/alkaid-build/alkaid/vectors"
)

var archiveFolder = flag.String("archives", "testdata", "folder with the archives from make_keras2.py and make_keras3.py")

// fixtures holds the archives' files, as ARCHIVE/MODEL/FILE.
var fixtures = sync.OnceValues(func() (fstest.MapFS, error) {
	files := fstest.MapFS{}
	entries, err := os.ReadDir(*archiveFolder)
	for _, entry := range entries {
		if name, isArchive := strings.CutSuffix(entry.Name(), ".tar.gz"); isArchive {
			err = errors.Join(err, unpack(files, name))
		}
	}
	if err == nil && len(files) == 0 {
		err = errors.New("there are no archives in " + *archiveFolder)
	}
	return files, err
})

func unpack(files fstest.MapFS, name string) error {
	packed, err := os.Open(*archiveFolder + "/" + name + ".tar.gz")
	if err != nil {
		return err
	}
	defer packed.Close()
	stream, err := gzip.NewReader(packed)
	if err != nil {
		return err
	}
	for archive := tar.NewReader(stream); ; {
		member, err := archive.Next()
		if errors.Is(err, io.EOF) {
			return nil
		} else if err != nil {
			return err
		}
		file := &fstest.MapFile{}
		files[name+"/"+member.Name] = file
		if file.Data, err = io.ReadAll(archive); err != nil {
			return err
		}
	}
}

func check(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func fixtureFiles(t testing.TB) fstest.MapFS {
	t.Helper()
	files, err := fixtures()
	check(t, err)
	return files
}

func contents(t testing.TB, files fs.FS, path string) []byte {
	t.Helper()
	data, err := fs.ReadFile(files, path)
	check(t, err)
	return data
}

func modelAt(t testing.TB, files fs.FS, path string) *frontend.Model {
	t.Helper()
	return &frontend.Model{
		Path: path, Data: contents(t, files, path),
		Files: func(name string) ([]byte, error) { return fs.ReadFile(files, name) },
	}
}

// lowered returns a model's scalar graph. All its inputs get the type, if it has bits.
func lowered(t testing.TB, m *frontend.Model, inputType num.Format) *graph.Graph {
	t.Helper()
	if !keras.Detect(m.Data) {
		t.Fatalf("%s is not detected", m.Path)
	}
	b, types := tensor.NewBuilder(), map[string]num.Format{}
	check(t, keras.Read(b, m))
	for _, in := range b.Graph.Inputs {
		if inputType.Bits > 0 {
			types[in.Name] = inputType
		}
	}
	check(t, b.Graph.Bind(types))
	g, err := lower.Lower(&b.Graph, graph.AllRules)
	check(t, b.Origins.Locate(err))
	return g
}

// matches compares g with a framework's outputs, and returns the raw inputs.
func matches(t *testing.T, g *graph.Graph, inputs, outputs []byte, tolerance float64) [][]num.Int {
	t.Helper()
	samples, err := vectors.ReadInputs("inputs.npy", inputs, g.Inputs)
	check(t, err)
	results, err := eval.Run(g, samples)
	check(t, err)
	expected, err := vectors.ReadExpected("outputs.npy", outputs, g.Outputs)
	check(t, err)
	check(t, expected.Compare(results, tolerance))
	return samples
}

// refuses checks that reading fails, with each of the phrases.
func refuses(t *testing.T, m *frontend.Model, phrases ...string) {
	t.Helper()
	err := keras.Read(tensor.NewBuilder(), m)
	if err == nil {
		t.Fatalf("%s is accepted, want %q", m.Path, phrases)
	}
	for _, phrase := range phrases {
		if !strings.Contains(err.Error(), phrase) {
			t.Errorf("the error lacks %q:\n%v", phrase, err)
		}
	}
}
