//go:build !purego

package eval

import (
	"unsafe"

	"golang.org/x/sys/cpu"
)

//go:generate go run -C ../../internal/_avx2 ./machine -out ../../graph/eval/avx2_amd64.s -pkg eval

var hasVectors = cpu.X86.HasAVX2

// runVectors is runWords with the accumulator in registers. They hold half a
// block of the wide lane, so its code runs twice.
func (m *Machine) runVectors(s segment) {
	code, p := (*byte)(unsafe.Pointer(&s.code[0])), m.program
	if s.lane == narrow {
		runNarrow(code, len(s.code), &m.narrow[0][0], unsafe.SliceData(p.narrowData))
		return
	}
	runWide(code, len(s.code), &m.wide[0][0], unsafe.SliceData(p.wideData))
	runWide(code, len(s.code), &m.wide[0][Block/2], unsafe.SliceData(p.wideData))
}

//go:noescape
func runNarrow(code *byte, n int, slots, data *int32)

//go:noescape
func runWide(code *byte, n int, slots, data *int64)
