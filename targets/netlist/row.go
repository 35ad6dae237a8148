package netlist

import (
	"math/bits"
	"slices"
)

// place is one column of a carry chain. With data Zero, value is the column's
// only bit. Otherwise value is its second bit, or with primitives the exclusive or
// of the two.
type place struct{ data, value Bit }

// buildRow takes a row's bits out of the heap and puts back their total.
func (l *lowering) buildRow(r *row) {
	h, carry := &l.heap, Zero
	if r.carryIn {
		carry = h.columns[r.first].take(false)
	}
	places := make([]place, 0, len(r.moves)+1)
	var pending Bits
	for i, m := range r.moves {
		c, p := &h.columns[r.first+i], place{}
		if m.raw > 0 {
			p.data = c.take(false)
		}
		taken := make(Bits, 0, mostTaken)
		for range m.take {
			taken = append(taken, c.take(true))
		}
		if l.fabric.primitives {
			p, pending = l.primitivePlace(p.data, pending, taken, m.to == 1)
		} else {
			p.value, pending = l.count(append(taken, pending...))
		}
		if p.value == Zero {
			p = place{value: p.data}
		}
		places = append(places, p)
	}
	if r.first+len(places) < h.width {
		places = append(places, place{})
	}
	for i, b := range l.addPlaces(places, carry) {
		if b != Zero {
			h.made = append(h.made, heapBit{bit: b, column: int32(r.first + i)})
			h.columns[r.first+i].height++
		}
	}
}

// addPlaces returns the sum of a row, with a chain only where a carry can occur.
func (l *lowering) addPlaces(places []place, carry Bit) Bits {
	sum := make(Bits, 0, len(places))
	for len(places) > 0 {
		if carry == Zero && places[0].data == Zero {
			sum, places = append(sum, places[0].value), places[1:]
			continue
		}
		var data, values Bits
		for ended := false; !ended && len(places) > 0; places = places[1:] {
			data, values, ended = append(data, places[0].data), append(values, places[0].value), places[0] == place{}
		}
		sum, carry = append(sum, l.chain(data, values, carry)...), Zero
	}
	return sum
}

// chain returns the sum of a carry and of places, given as two vectors.
func (l *lowering) chain(data, values Bits, carry Bit) Bits {
	if l.fabric.primitives {
		return l.carryChain(data, values, carry)
	}
	return l.portableChain(data, values, carry)
}

// portableChain returns a + b + carry. It is written as a subtraction, because
// Yosys is free to swap the operands of an addition, and a must be the one that
// reaches the chain's data input.
func (l *lowering) portableChain(a, b Bits, carry Bit) Bits {
	return l.cell(Cell{Op: Add, Minus: 0b10}, len(a)+1, l.concat(Bits{carry}, a), l.concat(Bits{One}, l.not(b)))[1:]
}

// count adds up bits of one weight into one such bit, and carries of twice that.
func (l *lowering) count(v Bits) (sum Bit, carries Bits) {
	for len(v) > 1 {
		if len(v) == 2 {
			v = append(v, Zero)
		}
		total := l.cell(Cell{Op: FullAdd}, 2, v[:1], v[1:2], v[2:3])
		v, carries = append(v[3:], total[0]), append(carries, total[1])
	}
	if len(v) == 0 {
		return Zero, nil
	}
	return v[0], carries
}

// primitivePlace builds one column's LUT. Its data input is raw, or what the
// column below passed up, or else the first bit taken.
func (l *lowering) primitivePlace(raw Bit, pending, taken Bits, passesUp bool) (place, Bits) {
	data := raw
	if len(pending) > 0 {
		data = pending[0]
	}
	if len(taken) == 0 {
		return place{value: data}, nil
	}
	if at := slices.Index(taken, One); at > 0 { // a constant is the cheapest data input
		taken[0], taken[at] = One, taken[0]
	}
	ofTaken := uint(1)<<len(taken) - 1
	parity, second := l.lut(append(taken, data), func(in uint) (bool, bool) {
		odd := bits.OnesCount(in)%2 == 1
		if passesUp {
			return odd, bits.OnesCount(in&ofTaken) >= 2
		}
		return odd, in&1 == 1
	})
	if passesUp {
		return place{data, parity}, Bits{second}
	}
	if data == Zero {
		data = second
	}
	return place{data, parity}, nil
}
