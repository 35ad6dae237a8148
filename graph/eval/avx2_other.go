//go:build !amd64 || purego

package eval

const hasVectors = false

func runVectors(code []instr, slots [][Block]int32, data []int32) { runWords(code, slots, data) }
