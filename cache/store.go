package cache

import (
	"fmt"
	"os"
	"path/filepath"

	"github.com/alkaid-build/alkaid/internal/atomicfile"
	"github.com/alkaid-build/alkaid/internal/wire"
)

// Store is a cache in a local folder.
type Store struct{ dir string }

// Output is one named blob that an action made.
type Output struct {
	Name   string
	Digest Digest
}

// DefaultDir returns the folder that ALKAID_CACHE names, or else one in the
// user's cache folder.
func DefaultDir() (string, error) {
	if dir := os.Getenv("ALKAID_CACHE"); dir != "" {
		return filepath.Abs(dir)
	}
	dir, err := os.UserCacheDir()
	if err != nil {
		return "", fmt.Errorf("no cache folder (%w); set ALKAID_CACHE", err)
	}
	return filepath.Join(dir, "alkaid"), nil
}

// New returns the store in dir, which the first write creates.
func New(dir string) *Store { return &Store{dir} }

// The subfolders of a store.
const (
	blobs   = "blobs"
	actions = "actions"
)

// path spreads files over 16 folders: a small first build makes few of them.
func (s *Store) path(kind string, d Digest) string {
	name := d.String()
	return filepath.Join(s.dir, kind, name[:1], name)
}

func (s *Store) write(kind string, d Digest, data []byte) error {
	if err := atomicfile.Write(s.path(kind, d), data); err != nil {
		return fmt.Errorf("cannot write to the cache (ALKAID_CACHE names its folder): %w", err)
	}
	return nil
}

// Put stores a blob, replacing any damaged copy, and returns its digest.
func (s *Store) Put(data []byte) (Digest, error) {
	d := Sum(data)
	return d, s.write(blobs, d, data)
}

// Get returns a blob if the store holds it intact.
func (s *Store) Get(d Digest) ([]byte, bool) {
	data, err := os.ReadFile(s.path(blobs, d))
	if err != nil || Sum(data) != d {
		return nil, false
	}
	return data, true
}

// Record notes what an action made. The blobs should be Put first.
func (s *Store) Record(id ActionID, outputs []Output) error {
	body := wire.Encode(func(c *wire.Codec) { wire.Slice(c, &outputs, CodeOutput) })
	check := checksum(id, body)
	return s.write(actions, Digest(id), append(check[:], body...))
}

// Lookup returns what Record noted. The blobs themselves may be gone.
func (s *Store) Lookup(id ActionID) ([]Output, bool) {
	const size = len(Digest{})
	data, err := os.ReadFile(s.path(actions, Digest(id)))
	if err != nil || len(data) < size || Digest(data[:size]) != checksum(id, data[size:]) {
		return nil, false
	}
	var outputs []Output
	err = wire.Decode(data[size:], func(c *wire.Codec) { wire.Slice(c, &outputs, CodeOutput) })
	return outputs, err == nil
}

// checksum ties a record to its action, so that one under the wrong name is a miss.
func checksum(id ActionID, body []byte) Digest { return Sum(append(id[:], body...)) }

// CodeOutput passes an Output through a codec.
func CodeOutput(c *wire.Codec, o *Output) {
	digest := string(o.Digest[:])
	wire.String(c, &o.Name)
	if wire.String(c, &digest); c.Reading() {
		copy(o.Digest[:], digest)
	}
}
