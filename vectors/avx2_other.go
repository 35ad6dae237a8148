//go:build !amd64 || purego

package vectors

import (
	"github.com/alkaid-build/alkaid/graph/eval"
	"github.com/alkaid-build/alkaid/internal/npy"
)

func (*decoder) decodeVectors(*[eval.Block]int32, npy.DType, []byte, int) bool { return false }

func encodeVectors([]byte, int, *[eval.Block]int32, float64) bool { return false }
