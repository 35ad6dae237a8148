package tensor

import (
	"github.com/alkaid-build/alkaid/graph"
	"github.com/alkaid-build/alkaid/graph/num"
	"github.com/alkaid-build/alkaid/internal/wire"
)

// Encode returns the graph in the form that the cache stores.
func (g *Graph) Encode() []byte { return wire.Encode(g.code) }

// Decode reads what Graph.Encode wrote.
func Decode(data []byte) (*Graph, error) {
	g := &Graph{}
	return g, wire.Decode(data, g.code)
}

func codeScalar(c *wire.Codec, s *Scalar) {
	word, exp, k := s.parts()
	head := int64(exp)<<2 | int64(k)
	wire.Int(c, &head)
	if wire.Num(c, &word); !c.Reading() {
		return
	}
	switch kind(head & 3) {
	case float:
		*s = Scalar{word.Low64(), floatForm}
	case ref:
		*s = Scalar{word.Low64(), refForm}
	default:
		*s = Fixed(num.Fixed{Mant: word, Exp: int(head >> 2)})
	}
}

func (g *Graph) code(c *wire.Codec) {
	wire.Slice(c, &g.Nodes, func(c *wire.Codec, n *Node) {
		wire.Int(c, &n.Op)
		wire.Int(c, &n.Precision)
		wire.Int(c, &n.Network)
		wire.Int(c, &n.First)
		for i := range n.Dims {
			wire.Int(c, &n.Dims[i])
		}
		wire.Slice(c, &n.Args, codeScalar)
	})
	wire.Slice(c, &g.Inputs, func(c *wire.Codec, in *Input) {
		graph.CodePort(c, &in.Port)
		wire.Int(c, &in.Real)
	})
	wire.Slice(c, &g.Outputs, func(c *wire.Codec, out *Output) {
		wire.String(c, &out.Name)
		wire.Slice(c, &out.Shape, wire.Int)
		wire.Slice(c, &out.Values, codeScalar)
	})
	wire.Float(c, &g.ErrorBound)
}

// Encode returns the origins in the form that the cache stores.
func (o *Origins) Encode() []byte { return wire.Encode(o.code) }

// DecodeOrigins reads what Origins.Encode wrote.
func DecodeOrigins(data []byte) (*Origins, error) {
	o := &Origins{}
	return o, wire.Decode(data, o.code)
}

func (o *Origins) code(c *wire.Codec) {
	wire.Slice(c, &o.Sites, func(c *wire.Codec, s *Site) {
		wire.String(c, &s.Pos.File)
		wire.Int(c, &s.Pos.Line)
		wire.Int(c, &s.Pos.Col)
		wire.String(c, &s.Name)
		wire.Bool(c, &s.Layer)
		wire.Int(c, &s.Caller)
	})
	wire.Slice(c, &o.OfNode, wire.Int)
}
