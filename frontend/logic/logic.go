// Package logic reads the gate circuits that torchlogix writes as JSON.
package logic

import (
	"fmt"

	"github.com/alkaid-build/alkaid/frontend"
	"github.com/alkaid-build/alkaid/graph/num"
	"github.com/alkaid-build/alkaid/graph/tensor"
)

const (
	format    = "torchlogix"
	maxInputs = 1 << 20
)

type circuit struct {
	Inputs      int   `json:"n_inputs"`
	InputShape  []int `json:"input_shape"`
	Outputs     []int `json:"outputs"`
	OutputShape []int `json:"output_shape"`
	Gates       []struct {
		ID int    `json:"gate_id"`
		Op string `json:"op"`
		A  int    `json:"in0"`
		B  int    `json:"in1"`
	} `json:"gates"`
	Sums []sum `json:"sum_nodes"`
}

// sum is (the count of true inputs + Beta) / Tau.
type sum struct {
	ID     int      `json:"node_id"`
	Inputs []int    `json:"input_ids"`
	Tau    *float64 `json:"tau"`
	Beta   float64  `json:"beta"`
}

// operand says how a gate reads one of its inputs.
type operand uint8

const (
	plain operand = iota
	inverted
	unused // reads as 0
)

type gate struct {
	op     tensor.Op
	a, b   operand
	invert bool
}

var gates = map[string]gate{
	"CONST_FALSE": {tensor.Or, unused, unused, false},
	"CONST_TRUE":  {tensor.Or, unused, unused, true},
	"WIRE":        {tensor.Or, plain, unused, false},
	"NOT":         {tensor.Or, inverted, unused, false},
	"NOT_A":       {tensor.Or, inverted, unused, false},
	"NOT_B":       {tensor.Or, unused, inverted, false},
	"AND":         {tensor.And, plain, plain, false},
	"NAND":        {tensor.And, plain, plain, true},
	"AND_NOT_A":   {tensor.And, inverted, plain, false},
	"AND_NOT_B":   {tensor.And, plain, inverted, false},
	"OR":          {tensor.Or, plain, plain, false},
	"NOR":         {tensor.Or, plain, plain, true},
	"OR_NOT_A":    {tensor.Or, inverted, plain, false},
	"OR_NOT_B":    {tensor.Or, plain, inverted, false},
	"XOR":         {tensor.Xor, plain, plain, false},
	"XNOR":        {tensor.Xor, plain, plain, true},
}

// Detect reports whether data looks like a torchlogix circuit.
func Detect(data []byte) bool { return frontend.Mentions(data, `"n_inputs"`, `"input_shape"`) }

// Read builds the circuit in m. Its input, x, has one bit an element.
func Read(b *tensor.Builder, m *frontend.Model) error {
	var c circuit
	if err := m.DecodeJSON(format, &c); err != nil {
		return err
	}
	var unsupported frontend.Unsupported
	for _, g := range c.Gates {
		if _, known := gates[g.Op]; !known {
			unsupported.Addf(fmt.Sprintf("gate %d", g.ID), "gate type %q", g.Op)
		}
	}
	if err := unsupported.Err(m); err != nil {
		return err
	}
	if c.Inputs > maxInputs {
		return m.Errorf("the circuit has %d inputs, past the limit of %d", c.Inputs, maxInputs)
	}
	if err := tensor.Try(func() { c.build(b, m) }); err != nil {
		return m.Damaged(format, err)
	}
	return nil
}

// signals holds the values defined so far, by id.
type signals map[int]tensor.Scalar

func (s signals) define(id int, value tensor.Scalar) {
	if _, taken := s[id]; taken {
		tensor.Failf("id %d is defined twice", id)
	}
	s[id] = value
}

func (s signals) get(id int) tensor.Scalar {
	value, defined := s[id]
	if !defined {
		tensor.Failf("id %d is used before it is defined", id)
	}
	return value
}

func (s signals) list(ids []int) tensor.Array {
	return tensor.Generate([]int{len(ids)}, func(i int) tensor.Scalar { return s.get(ids[i]) })
}

func (c *circuit) build(b *tensor.Builder, m *frontend.Model) {
	if tensor.Size(c.InputShape) != c.Inputs {
		tensor.Failf("input_shape %s does not hold n_inputs, %d", tensor.ShapeString(c.InputShape), c.Inputs)
	}
	known := make(signals, c.Inputs+len(c.Gates))
	for id, bit := range b.Input("x", c.InputShape, num.Format{Bits: 1}).Flat() {
		known[id] = bit
	}
	m.Enter(b, "gates")
	read := func(id int, how operand) tensor.Scalar {
		if how == unused {
			return tensor.Scalar{}
		}
		return invertIf(b, how == inverted, known.get(id))
	}
	for _, g := range c.Gates {
		kind := gates[g.Op]
		known.define(g.ID, invertIf(b, kind.invert, b.Apply(kind.op, tensor.Exact, read(g.A, kind.a), read(g.B, kind.b))))
	}
	m.Enter(b, "sums")
	for _, s := range c.Sums {
		known.define(s.ID, s.scale(b, b.Sum(tensor.Exact, known.list(s.Inputs), 0).Item()))
	}
	result := known.list(c.Outputs)
	if len(c.OutputShape) > 0 {
		result = result.Reshape(c.OutputShape...)
	}
	m.DeclareOutputs(b, result)
}

func invertIf(b *tensor.Builder, invert bool, bit tensor.Scalar) tensor.Scalar {
	if !invert {
		return bit
	}
	return b.Apply(tensor.Xor, tensor.Exact, bit, tensor.Int(1))
}

func (s *sum) scale(b *tensor.Builder, count tensor.Scalar) tensor.Scalar {
	single := func(v float64) tensor.Scalar { return tensor.Fold(tensor.Cast, tensor.Float32, tensor.Float(v)) }
	count = b.Apply(tensor.Add, tensor.Float32, count, single(s.Beta))
	if s.Tau == nil {
		return count
	}
	if single(*s.Tau).IsZero() {
		tensor.Failf("sum %d has a tau of 0", s.ID)
	}
	return b.Apply(tensor.Div, tensor.Float32, count, single(*s.Tau))
}
