// Package differential checks random kernels: real NumPy, the unoptimised
// graph, the optimised graph and simulated Verilog must all agree. A failure is
// shrunk before it is shown.
//
// The default is a quick share. For a long run:
//
//	go test ./tests/differential -timeout 0 -programs 100000 -simulated 2000 -seed 1000000
package differential
