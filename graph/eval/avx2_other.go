//go:build !amd64 || purego

package eval

const hasVectors = false

func (m *Machine) runVectors(s segment) { m.runPortable(s) }
