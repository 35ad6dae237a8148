// Package cache stores blobs by their content, and the results of actions by a
// key that names everything the action read. Any number of processes may share
// one folder. Whatever is missing or damaged there is simply a miss.
package cache

import (
	"crypto/sha256"
	"encoding/hex"
)

// Digest is the SHA-256 of some bytes.
type Digest [sha256.Size]byte

// Sum returns the digest of data.
func Sum(data []byte) Digest { return sha256.Sum256(data) }

// String returns the digest in hexadecimal.
func (d Digest) String() string { return hex.EncodeToString(d[:]) }
