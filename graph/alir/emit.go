package alir

import "github.com/alkaid-build/alkaid/graph/num"

const (
	// floatDigits is the widest type whose bounds survive the Python compiler's
	// reading them as float64.
	floatDigits = 53
	// maxDrift bounds the exponent of a step, which its interpreter keeps in a byte.
	maxDrift = 32
	// constantBits and entryBits are the magnitudes that data and tables hold.
	constantBits = 62
	entryBits    = 31
)

var zero = num.Int{}

// value is the integer that a record's code gives when shifted left.
type value struct{ at, shift int }

// emitter appends records that compute integers. Every interval that it
// declares holds for every input.
type emitter struct {
	program
	constants    map[int64]int  // record by code
	tableNumbers map[string]int // by hash
}

func (e *emitter) codes(v value) num.Range  { return e.records[v.at].codes }
func (e *emitter) bounds(v value) num.Range { return e.codes(v).Shift(v.shift) }
func (e *emitter) top(v value) int          { return v.shift + e.codes(v).Width() }

// scale returns the exponent of the real number that stands for 1 in v.
func (e *emitter) scale(v value) int { return e.records[v.at].exp - v.shift }

// align returns the shift that brings w's record to the scale of v's.
func (e *emitter) align(v, w value) int64 { return int64(e.scale(v) - e.scale(w)) }

// multiples returns the codes of the multiples of 2^shift in r.
func multiples(r num.Range, shift int) num.Range {
	return num.Range{Lo: r.Lo.Neg().Rsh(shift).Neg(), Hi: r.Hi.Rsh(shift)}
}

func (e *emitter) push(r record, shift int) value {
	e.records = append(e.records, r)
	return value{len(e.records) - 1, shift}
}

// result adds an operation whose value is a multiple of 2^shift within bounds,
// at the scale of its first operand.
func (e *emitter) result(op opcode, data []int64, bounds num.Range, shift int, operands ...value) value {
	r := record{op: op, data: data, addr: make([]int, len(operands))}
	r.interval = interval{multiples(bounds, shift), e.scale(operands[0]) + shift}
	if r.codes.IsEmpty() { // only where no input reaches
		r.codes.Hi = r.codes.Lo
	}
	for i, v := range operands {
		r.addr[i] = v.at
	}
	return e.push(r, shift)
}

func (e *emitter) constant(c num.Int) value {
	shift := c.TrailingZeros()
	odd := c.Rsh(shift)
	if odd.BitLen() > constantBits {
		low := odd.Wrap(constantBits, false)
		return e.add(e.constant(low.Lsh(shift)), e.constant(odd.Sub(low).Lsh(shift)), false, num.Point(c))
	}
	code := odd.Low64()
	if _, known := e.constants[code]; !known {
		e.constants[code] = e.push(record{op: opConst, data: []int64{code}, interval: interval{codes: num.Point(odd)}}, 0).at
	}
	return value{e.constants[code], shift}
}

func (e *emitter) isZero(v value) bool {
	return e.records[v.at].op == opConst && e.codes(v).Lo.Is(0)
}

// bits returns floor(v / 2^drop), wrapped to the type of bounds. The result
// must lie within bounds.
func (e *emitter) bits(v value, drop int, bounds num.Range) value {
	shift := max(v.shift-drop, 0)
	codes := multiples(bounds, shift)
	switch {
	case codes.IsEmpty() || codes.IsPoint():
		return e.constant(codes.Lo.Lsh(shift))
	case drop <= v.shift && e.codes(v).Within(codes):
		return value{v.at, shift}
	}
	return value{e.quantize(v.at, max(drop-v.shift, 0), codes), shift}
}

// quantize adds a record for the bits of another from drop upwards.
func (e *emitter) quantize(at, drop int, codes num.Range) int {
	// Bits that a quantiser passes on unchanged can be taken from its source.
	if r := &e.records[at]; r.op == opQuantize {
		source := &e.records[r.addr[0]]
		dropped := r.exp - int(r.data[0]) - source.exp
		if drop+codes.Width() <= r.codes.Width() || source.codes.Shift(-dropped).Within(r.codes) {
			at, drop = r.addr[0], drop+dropped
		}
	}
	const piece = 32
	if codes.Width() > floatDigits && !e.records[at].codes.Shift(-drop).Within(num.OfWidth(codes.Width(), codes.Signed())) {
		low := value{e.quantize(at, drop, num.OfWidth(piece, false)), 0}
		high := value{e.quantize(at, drop+piece, num.OfWidth(codes.Width()-piece, codes.Signed())), piece}
		return e.result(opAdd, []int64{e.align(low, high)}, codes, 0, low, high).at
	}
	exp, rescale := e.records[at].exp+drop, 0
	if exp < -maxDrift || exp > maxDrift {
		rescale = -exp
	}
	return e.push(record{op: opQuantize, addr: []int{at}, data: []int64{int64(rescale)}, interval: interval{codes, exp + rescale}}, 0).at
}

// steady returns v with a step near 1.
func (e *emitter) steady(v value) value {
	if exp := e.records[v.at].exp; exp < -maxDrift || exp > maxDrift {
		v.at = e.quantize(v.at, 0, e.codes(v))
	}
	return v
}

// shiftRight returns floor(v / 2^n).
func (e *emitter) shiftRight(v value, n int) value { return e.bits(v, n, e.bounds(v).Shift(-n)) }

// low returns a value of at most width bits that is v modulo 2^width.
func (e *emitter) low(v value, width int) value {
	switch {
	case e.top(v) <= width:
		return v
	case v.shift >= width:
		return e.constant(zero)
	case e.codes(v).IsPoint():
		return e.constant(e.bounds(v).Lo.Wrap(width, false))
	}
	return e.bits(v, 0, num.OfWidth(width, e.codes(v).Signed()))
}

func (e *emitter) negate(v value) value {
	return e.result(opNeg, nil, e.bounds(v).Scale(num.I(-1)), v.shift, v)
}

// addConstant returns v + c, which lies within bounds.
func (e *emitter) addConstant(v value, c num.Int, bounds num.Range) value {
	for !c.Is(0) {
		zeros := c.TrailingZeros()
		part := c.Rsh(zeros)
		if part.BitLen() > constantBits {
			part = part.Wrap(constantBits, false)
		}
		c = c.Sub(part.Lsh(zeros))
		data := []int64{part.Low64(), int64(-e.scale(v) - zeros)}
		sum := e.bounds(v).Add(num.Point(part.Lsh(zeros))).Intersect(bounds.Add(num.Point(c.Neg())))
		v = e.result(opAddConst, data, sum, min(v.shift, zeros), v)
	}
	return v
}

// add returns x + y or x - y, which lies within bounds.
func (e *emitter) add(x, y value, subtract bool, bounds num.Range) value {
	op := opAdd
	if subtract {
		op = opSub
	}
	if subtract && x.shift < y.shift && y.shift < e.top(x) {
		// The bits of x below y bypass the subtractor, as they do in the netlist.
		high := e.add(e.shiftRight(x, y.shift), value{y.at, 0}, true, bounds.Shift(-y.shift))
		high.shift += y.shift
		op, x, y = opAdd, e.bits(x, 0, num.OfWidth(y.shift, false)), high
	}
	return e.result(op, []int64{e.align(x, y)}, bounds, min(x.shift, y.shift), x, y)
}

// not returns the complement of every bit in the type of v's record.
func (e *emitter) not(v value) value {
	codes := e.codes(v)
	return e.result(opUnary, []int64{unaryNot}, num.OfWidth(codes.Width(), codes.Signed()).Shift(v.shift), v.shift, v)
}

var bitRange = num.Span(0, 1)

// nonzero returns 1 if any bit of v is set.
func (e *emitter) nonzero(v value) value {
	if e.codes(v).IsBit() {
		return value{v.at, 0}
	}
	return e.push(record{op: opUnary, addr: []int{v.at}, data: []int64{unaryAny}, interval: interval{codes: bitRange}}, 0)
}

// negative returns 1 if v is below zero.
func (e *emitter) negative(v value) value {
	if !e.codes(v).Signed() {
		return e.constant(zero)
	}
	return e.bits(v, e.top(v)-1, bitRange)
}

// selector returns a value whose top bit is the given bit.
func (e *emitter) selector(bit value) value {
	r := &e.records[bit.at]
	if r.op != opQuantize {
		return bit
	}
	source := &e.records[r.addr[0]]
	if width := source.codes.Width(); r.exp-int(r.data[0])-source.exp == width-1 && width <= floatDigits {
		return value{r.addr[0], 0}
	}
	return bit
}

// lookup returns the entry for the code of record index; there is one for each
// code that it declares.
func (e *emitter) lookup(index int, entries []num.Int) value {
	bounds := num.Point(entries[0])
	for _, v := range entries {
		bounds = bounds.Union(num.Point(v))
	}
	if bounds.IsPoint() {
		return e.constant(bounds.Lo)
	}
	if bounds.Width() > entryBits {
		lows, highs := make([]num.Int, len(entries)), make([]num.Int, len(entries))
		for i, v := range entries {
			lows[i], highs[i] = v.Wrap(entryBits, false), v.Rsh(entryBits)
		}
		low, high := e.lookup(index, lows), e.lookup(index, highs)
		high.shift += entryBits
		return e.add(low, high, false, bounds)
	}
	t := table{entries: make([]int64, len(entries)), interval: interval{codes: bounds}}
	for i, v := range entries {
		t.entries[i] = v.Low64()
	}
	return e.push(record{op: opLookup, addr: []int{index}, data: []int64{e.addTable(t)}, interval: t.interval}, 0)
}

// addTable returns the number of the table with t's entries.
func (e *emitter) addTable(t table) int64 {
	hash := t.hash()
	if _, known := e.tableNumbers[hash]; !known {
		e.tableNumbers[hash] = len(e.tables)
		e.tables = append(e.tables, t)
	}
	return int64(e.tableNumbers[hash])
}
