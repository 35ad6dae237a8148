package tests

import (
	"archive/zip"
	"bytes"
	"cmp"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
	"testing"

	"github.com/alkaid-build/alkaid/internal/testenv"
)

// aliasBomb is a manifest of ten lines that stands for a billion values.
func aliasBomb() string {
	text := "a0: &a0 [x, x]\n"
	for i := 1; i < 10; i++ {
		text += fmt.Sprintf("a%d: &a%[1]d [%s]\n", i, strings.Repeat(fmt.Sprintf("*a%d, ", i-1), 10))
	}
	return text
}

// hugeArchive is a .npz file that is large enough for the size that it claims.
func hugeArchive() []byte {
	const packed, unpacked = 1 << 20, 1 << 30
	var out bytes.Buffer
	w := zip.NewWriter(&out)
	header := &zip.FileHeader{Name: "w.npy", Method: zip.Deflate, CompressedSize64: packed, UncompressedSize64: unpacked}
	testenv.Must(testenv.Must(w.CreateRaw(header)).Write(make([]byte, packed)))
	testenv.Must(0, w.Close())
	return out.Bytes()
}

// TestLimits checks docs/limits.md: input past a limit is refused at its line, within a gigabyte.
func TestLimits(t *testing.T) {
	const mostKilobytes = 1 << 20
	for name, c := range map[string]struct{ input, body, manifest, want string }{
		"input shape":    {input: "s8[100000,100000]", want: `alkaid.yaml:1:\d+: a shape has at most 33554432 elements`},
		"input width":    {input: "s5000", want: `alkaid.yaml:1:\d+: the width .* 4096 bits`},
		"array shape":    {body: "return np.zeros((10**5, 10**5))", want: `k.py:3:\d+: .* limit of 33554432 elements`},
		"value width":    {body: "for _ in range(40): x = x * x", want: `k.py:3:\d+: .* limit of 4096`},
		"constant":       {body: "x = x + 9**9**9", want: `k.py:3:\d+: .* at most 65536 bits`},
		"function table": {body: "x = np.floor(np.sin(x.prod()))", want: `k.py:3:\d+: .* limit of 16 bits`},
		"indexed table":  {input: "u20", body: "x = np.arange(1 << 20)[x]", want: `k.py:3:\d+: .* limit of 65536`},
		"choices":        {input: "u24", body: "x = np.arange(1 << 24)[x]", want: `k.py:3:\d+: .* limit of 4194304`},
		"operations":     {input: "s8[1000,1000]", body: "x = x @ x", want: `k.py:3:\d+: .* limit of 50000000;`},
		"operands":       {input: "s8[5600]", body: "x = np.outer(x, x)", want: `k.py:3:\d+: .* limit of 50000000 operands`},
		"runaway loop":   {body: "while True: x[0] += x[1]", want: `k.py:3:5: this loop has passed the limit of 80000000 steps`},
		"runaway arrays": {input: "s8[4000]", body: "while True: x = x + x[::-1]", want: `k.py:3:5: this loop has passed`},
		"runaway count":  {body: "for _ in itertools.count(): 'a' * 10**6", want: `k.py:3:5: this loop has passed`},
		"recursion":      {body: "x = f(x)", want: `k.py:3:\d+: calls are nested more than 1000 deep`},
		"nested source":  {body: "x = " + strings.Repeat("-", 2000) + "x", want: `k.py:3:\d+: the source is nested more than 1000 deep`},
		"archive":        {body: "np.load('w.npz')", want: `k.py:3:\d+: cannot load w.npz: .* limit of 512 MiB`},
		"registers":      {manifest: "kernels: {f: {source: k.py, inputs: {x: 'u64[1000]'}, stages: 1000}}", want: `alkaid.yaml:1:\d+: .* 64000000 register bits, past the limit`},
		"nested YAML":    {manifest: "a: " + strings.Repeat("[", 200) + strings.Repeat("]", 200), want: `alkaid.yaml:1:\d+: .* nested more than 100 deep`},
		"aliases":        {manifest: aliasBomb(), want: `alkaid.yaml:7:\d+: this expands to more than 2000000 values`},
	} {
		t.Run(name, func(t *testing.T) {
			build := exec.Command(program, "build")
			build.Dir, build.Env = t.TempDir(), append(os.Environ(), "ALKAID_CACHE="+t.TempDir())
			for file, text := range map[string]string{
				"alkaid.yaml": cmp.Or(c.manifest, fmt.Sprintf("kernels: {f: {source: k.py, inputs: {x: %q}}}", cmp.Or(c.input, "s8[4]"))),
				"k.py":        "import itertools, numpy as np\ndef f(x):\n    " + c.body + "\n    return x\n",
				"w.npz":       string(hugeArchive()),
			} {
				testenv.Check(t, os.WriteFile(filepath.Join(build.Dir, file), []byte(text), 0o666))
			}
			out, err := build.CombinedOutput()
			if err == nil || !regexp.MustCompile("(?m)^"+c.want).Match(out) {
				t.Errorf("got %v and\n%.500s\nwant %s", err, out, c.want)
			}
			if peak := build.ProcessState.SysUsage().(*syscall.Rusage).Maxrss; peak > mostKilobytes {
				t.Errorf("refusing it took %d kB", peak)
			}
		})
	}
}
