package graphtest_test

import (
	"math/big"

	"github.com/alkaid-build/alkaid/graph"
	"github.com/alkaid-build/alkaid/graph/graphtest"
	"github.com/alkaid-build/alkaid/graph/num"
)

// meanings evaluates the requests with nothing but math/big.
func meanings(steps []graphtest.Step, inputs []num.Int) []*big.Int {
	values := make([]*big.Int, len(steps))
	for i, s := range steps {
		args := make([]*big.Int, len(s.Args))
		for j, arg := range s.Args {
			args[j] = values[arg]
		}
		if s.Op == graph.Input {
			values[i] = inputs[s.Imm].Big()
		} else {
			values[i] = meaning(s, args)
		}
	}
	return values
}

func choose(first bool, x, y *big.Int) *big.Int {
	if first {
		return x
	}
	return y
}

func meaning(s graphtest.Step, args []*big.Int) *big.Int {
	z, one := new(big.Int), big.NewInt(1)
	power := new(big.Int).Lsh(one, uint(s.Imm))
	switch s.Op {
	case graph.Const, graph.Sum:
		for i, arg := range args {
			z.Add(z, new(big.Int).Mul(arg, s.Coefs[i].Big()))
		}
		return z.Add(z, s.Value.Big())
	case graph.Mul:
		return z.Mul(args[0], args[1])
	case graph.Shl:
		return z.Mul(args[0], power)
	case graph.Shr:
		return z.Div(args[0], power)
	case graph.Wrap:
		if z.Mod(args[0], power); s.Signed && z.Bit(s.Imm-1) == 1 {
			z.Sub(z, power)
		}
		return z
	case graph.Relu:
		return choose(args[0].Sign() > 0, args[0], z)
	case graph.Less:
		return choose(args[0].Cmp(args[1]) < 0, one, z)
	case graph.Equal:
		return choose(args[0].Cmp(args[1]) == 0, one, z)
	case graph.Mux:
		return choose(args[0].Sign() != 0, args[1], args[2])
	case graph.And:
		return z.And(args[0], args[1])
	case graph.Or:
		return z.Or(args[0], args[1])
	case graph.Xor:
		return z.Xor(args[0], args[1])
	case graph.Lookup:
		return s.Table.Values[z.Sub(args[0], s.Table.Base.Big()).Int64()].Big()
	case graphtest.Max:
		return choose(args[0].Cmp(args[1]) > 0, args[0], args[1])
	case graphtest.Min:
		return choose(args[0].Cmp(args[1]) < 0, args[0], args[1])
	}
	return args[0] // a guard
}
