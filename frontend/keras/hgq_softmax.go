package keras

import "github.com/alkaid-build/alkaid/graph/tensor"

// tableSoftmax is HGQ2's softmax: a table of exponentials, times a table of the
// reciprocal of their sum.
type tableSoftmax struct {
	stable                       bool // it subtracts from the maximum first
	scaler                       float64
	expIn, expOut, invIn, invOut *hgqQuantizer
}

// tableSoftmax reads the options whose names start with prefix.
func (o *options) tableSoftmax(prefix string, stable bool, scaler float64) tableSoftmax {
	o.ignore(prefix + "allow_heterogeneous_table")
	quantizer := func(name string) *hgqQuantizer { return o.hgqQuantizer(o.take(prefix + name + "_conf")) }
	return tableSoftmax{stable, scaler, quantizer("exp_iq"), quantizer("exp_oq"), quantizer("inv_iq"), quantizer("inv_oq")}
}

func hgqSoftmaxLayer(o *options) function {
	axes := o.integers("axes", o.integers("axis", -1)...)
	s := o.tableSoftmax("", o.flag("stable", true), o.number("input_scaler", 1))
	in, out := o.port("iq"), o.port("oq")
	return func(c *call, x tensor.Array) tensor.Array {
		return c.ends(out(c, s.apply(c, in(c, x), constant(1), axes)), x, "softmax", true)
	}
}

// apply normalises along axes. Elements whose mask is 0 take no part, and give 0.
func (s tableSoftmax) apply(c *call, x, mask tensor.Array, axes []int) tensor.Array {
	exp, inv := c.part(place{"exp_table", "_exp_table", 0}), c.part(place{"inv_table", "_inv_table", 0})
	mask = mask.Broadcast(x.Shape)
	if s.stable {
		x = c.exact(tensor.Sub, maskedMaximum(mask).over(c, x, axes, true), x)
		x = c.exact(tensor.Neg, s.expIn.at("iq")(exp, x))
	}
	powers := s.expOut.at("oq")(exp, c.float(tensor.Exp, c.scale(x, s.scaler)))
	powers = c.exact(tensor.Where, mask, powers, constant(0))
	sums := s.invIn.at("iq")(inv, reduction(total).over(c, powers, axes, true))
	reciprocals := s.invOut.at("oq")(inv, c.float(tensor.Div, constant(1), c.shift(sums, epsilon)))
	return c.exact(tensor.Mul, powers, reciprocals)
}

// maskedMaximum finds the largest unmasked element. HGQ2 makes masked ones -1e9,
// which would widen every comparator; here a masked element takes its rival's value.
func maskedMaximum(mask tensor.Array) reduction {
	return func(c *call, x tensor.Array, axes []int) tensor.Array {
		x, mask := asRows(x, axes), asRows(mask, axes)
		var best func(from, to int) (value, valid tensor.Array)
		best = func(from, to int) (value, valid tensor.Array) {
			if to-from <= 1 {
				return x.Index(-1, from), mask.Index(-1, from)
			}
			left, leftValid := best(from, (from+to)/2)
			right, rightValid := best((from+to)/2, to)
			left = c.exact(tensor.Where, leftValid, left, right)
			return c.exact(tensor.Max, left, c.exact(tensor.Where, rightValid, right, left)), c.exact(tensor.Max, leftValid, rightValid)
		}
		value, _ := best(0, channels(x))
		return value
	}
}

// asRows returns x with some axes, given in order, flattened into a last one.
func asRows(x tensor.Array, axes []int) tensor.Array {
	for i, axis := range axes {
		x = x.MoveAxis(axis-i, -1)
	}
	kept := x.Rank() - len(axes)
	return x.Reshape(append(x.Shape[:kept:kept], -1)...)
}
