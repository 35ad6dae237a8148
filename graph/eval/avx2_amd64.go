//go:build !purego

package eval

import (
	"unsafe"

	"golang.org/x/sys/cpu"
)

//go:generate go run -C ../../internal/_avx2 ./machine -out ../../graph/eval/avx2_amd64.s -pkg eval

var hasVectors = cpu.X86.HasAVX2

// runVectors is runWords for the narrow lane, with the accumulator in registers.
func runVectors(code []instr, slots [][Block]int32, data []int32) {
	runAVX2((*byte)(unsafe.Pointer(&code[0])), len(code), &slots[0][0], unsafe.SliceData(data))
}

//go:noescape
func runAVX2(code *byte, n int, slots, data *int32)
