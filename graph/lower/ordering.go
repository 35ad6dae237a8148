package lower

import (
	"math"

	"github.com/alkaid-build/alkaid/graph"
	"github.com/alkaid-build/alkaid/graph/num"
	"github.com/alkaid-build/alkaid/graph/tensor"
)

// ordering gives values integer keys that compare as they do. An infinity, as
// in np.where(valid, x, np.inf), gets the key just beyond all finite ones.
type ordering struct {
	l           *lowering
	keys        []graph.ID
	exp         int
	finite      num.Range
	lazy, float bool
}

func (l *lowering) ordering(values ...value) ordering {
	o := ordering{l: l}
	emulations, exact := make([]*emulation, len(values)), make([]value, len(values))
	for i, v := range values {
		if exact[i] = v; v.lazy != nil {
			compile(v.lazy)
			emulations[i], o.lazy = l.emulate(v.lazy), true
			exact[i] = emulations[i].value
		}
		o.float = o.float || v.float
	}
	o.exp = l.commonExp(exact...)
	for _, v := range exact {
		o.keys = append(o.keys, l.in(v, o.exp))
		o.finite = o.finite.Union(l.Range(o.keys[len(o.keys)-1]))
	}
	for i, e := range emulations {
		if e != nil && !l.alwaysFinite(e) {
			o.keys[i] = l.Mux(e.plus, l.Const(o.finite.Hi.Add(one)), l.Mux(e.minus, l.Const(o.finite.Lo.Sub(one)), o.keys[i]))
		}
	}
	return o
}

// emulation returns the float that a key stands for.
func (o ordering) emulation(key graph.ID) *emulation {
	l := o.l
	return &emulation{l.exact(key, o.exp), l.Not(l.below(key, o.finite.Hi.Add(one))), l.below(key, o.finite.Lo)}
}

// restore returns the value that a key stands for.
func (o ordering) restore(key graph.ID) value {
	l := o.l
	if !o.lazy {
		return l.exact(key, o.exp).withFloat(o.float)
	}
	e := o.emulation(key)
	infinity := func(sign int) value { return l.operand(tensor.Float(math.Inf(sign))) }
	return l.where(e.plus, infinity(1), l.where(e.minus, infinity(-1), e.withFloat(true)))
}
