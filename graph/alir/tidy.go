package alir

// uses counts the outputs and live records that read each record.
func (p *program) uses() []int {
	uses := make([]int, len(p.records))
	for _, out := range p.outputs {
		uses[out.index]++
	}
	for at := len(uses) - 1; at >= 0; at-- {
		if uses[at] > 0 {
			for _, addr := range p.records[at].addr {
				uses[addr]++
			}
		}
	}
	return uses
}

// mergeRelus makes one record of a ReLU and the only quantiser that reads it,
// so that just the bits that remain are gated.
func (p *program) mergeRelus() {
	uses := p.uses()
	for at := range p.records {
		r := &p.records[at]
		if r.op != opQuantize || r.data[0] != 0 || r.codes.Signed() {
			continue
		}
		if relu := &p.records[r.addr[0]]; relu.op == opRelu && uses[r.addr[0]] == 1 && r.top() <= relu.top() {
			r.op, r.addr, r.data = opRelu, relu.addr, nil
		}
	}
}

// top returns the exponent just above the highest bit.
func (q interval) top() int { return q.exp + q.codes.Width() }

// span is the bits of one operand of an adder, from exponent low up to top.
type span struct {
	low, top int
	neg      bool
}

func (r *record) isBinaryAdder() bool { return r.op == opAdd || r.op == opSub }

func (p *program) spans(adder *record) [2]span {
	a, b, shift := &p.records[adder.addr[0]], &p.records[adder.addr[1]], int(adder.data[0])
	return [2]span{{a.exp, a.top(), false}, {b.exp + shift, b.top() + shift, adder.op == opSub}}
}

// binaryLUTs is what the Python compiler charges for an addition or subtraction.
func binaryLUTs(s [2]span) int {
	a, b := s[0], s[1]
	switch {
	case a.top <= b.low || b.top <= a.low:
		return 0
	case b.neg:
		return max(max(a.top, b.top)-min(a.low, b.low)-1, 1)
	}
	return max(a.top, b.top) - max(a.low, b.low)
}

// ternaryLUTs is its charge for three operands whose sum reaches up to top.
func ternaryLUTs(a, b, c span, top int) int {
	lowest := min(a.low, b.low, c.low)
	from := a.low + b.low + c.low - lowest - max(a.low, b.low, c.low)
	if a.neg && a.low == lowest || b.neg && b.low == lowest || c.neg && c.low == lowest {
		from = lowest
	}
	return top - from + (top-from+7)/8
}

// betterApart marks the adders that would grow as part of a ternary one. The
// Python compiler fuses any adder into the only one that reads it, unless a
// quantiser stands between them.
func (p *program) betterApart() []bool {
	uses, marked := p.uses(), make([]bool, len(p.records))
	for at := range p.records {
		outer := &p.records[at]
		if uses[at] == 0 || !outer.isBinaryAdder() {
			continue
		}
		spans := p.spans(outer)
		for side, addr := range outer.addr {
			if inner := &p.records[addr]; inner.isBinaryAdder() && uses[addr] == 1 {
				parts := p.spans(inner)
				apart := binaryLUTs(spans) + binaryLUTs(parts)
				for i := range parts {
					parts[i].low += spans[side].low - inner.exp
					parts[i].neg = parts[i].neg != spans[side].neg
				}
				marked[addr] = apart < ternaryLUTs(parts[0], parts[1], spans[1-side], outer.top())
			}
		}
	}
	return marked
}

// prune drops the records that no output reads, except inputs, and follows each
// marked record with a quantiser that changes nothing.
func (p *program) prune(marked []bool) {
	moved, kept := make([]int, len(p.records)), make([]record, 0, len(p.records))
	for at, uses := range p.uses() {
		r := p.records[at]
		if uses == 0 && r.op != opInput {
			continue
		}
		for i, addr := range r.addr {
			r.addr[i] = moved[addr]
		}
		if kept = append(kept, r); marked[at] {
			kept = append(kept, record{op: opQuantize, addr: []int{len(kept) - 1}, data: []int64{0}, interval: r.interval})
		}
		moved[at] = len(kept) - 1
	}
	for i, out := range p.outputs {
		p.outputs[i].index = moved[out.index]
	}
	p.records = kept
}
