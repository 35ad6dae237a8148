package cmvm

import (
	"github.com/alkaid-build/alkaid/internal/wire"
	"github.com/alkaid-build/alkaid/perf"
)

// Encode returns the problem as bytes that are equal for equal problems.
func (p *Problem) Encode() []byte { return wire.Encode(p.visit) }

// DecodeProblem reverses Problem.Encode.
func DecodeProblem(data []byte) (*Problem, error) {
	p := new(Problem)
	if err := wire.Decode(data, p.visit); err != nil {
		return nil, err
	}
	if err := p.check(); err != nil {
		return nil, err
	}
	return p, nil
}

// Encode returns the solution as bytes.
func (s *Solution) Encode() []byte { return wire.Encode(s.visit) }

// DecodeSolution reverses Solution.Encode. Only Verify shows that the result
// solves a given problem.
func DecodeSolution(data []byte) (*Solution, error) {
	s := new(Solution)
	if err := wire.Decode(data, s.visit); err != nil {
		return nil, err
	}
	return s, nil
}

func (p *Problem) visit(c *wire.Codec) {
	wire.Slice(c, &p.Inputs, func(c *wire.Codec, in *Input) {
		wire.Range(c, &in.Range)
		wire.Int(c, &in.Arrival)
	})
	wire.Slice(c, &p.Outputs, func(c *wire.Codec, out *Output) {
		wire.Slice(c, &out.Entries, func(c *wire.Codec, e *Entry) {
			wire.Int(c, &e.Input)
			wire.Num(c, &e.Weight)
		})
		wire.Int(c, &out.Demand)
		wire.Bool(c, &out.AnySign)
	})
	visitAdders(c, &p.Adders)
	wire.Int(c, &p.Effort)
}

func visitAdders(c *wire.Codec, a *perf.Adders) {
	wire.Bool(c, &a.Ternary)
	wire.Bool(c, &a.WideSubtract)
	for _, v := range [...]*float64{
		&a.Two.LUTPerBit, &a.Two.Delay, &a.Two.LUTDelay,
		&a.Three.LUTPerBit, &a.Three.Delay, &a.Three.LUTDelay,
		&a.Share.PerUse, &a.Share.PerBit,
		&a.Tree.Base, &a.Tree.PerTerm, &a.Tree.PerBit, &a.Tree.PerResultBit, &a.Tree.Even,
	} {
		wire.Float(c, v)
	}
}

func (s *Solution) visit(c *wire.Codec) {
	wire.Slice(c, &s.Adders, visitTerms)
	visitTerms(c, &s.Outputs)
}

func visitTerms(c *wire.Codec, terms *[]Term) {
	wire.Slice(c, terms, func(c *wire.Codec, t *Term) {
		wire.Int(c, &t.Node)
		wire.Int(c, &t.Shift)
		wire.Bool(c, &t.Neg)
	})
}
