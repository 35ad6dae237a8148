package eval

import (
	"github.com/alkaid-build/alkaid/graph"
	"github.com/alkaid-build/alkaid/graph/num"
)

func (c *compiler) newRegister() int32 {
	c.registers++
	return c.registers
}

func (c *compiler) emit(op opcode, a, b int32) {
	c.code = append(c.code, instr{op: op, lane: c.lane, a: a, b: b})
	c.held = 0
}

// register returns the register with a node's value in a lane. It may emit
// code, so it must not be called while the accumulator holds a partial result.
func (c *compiler) register(id graph.ID, l lane) int32 {
	v := &c.values[id]
	switch {
	case v.register[l] != 0:
	case v.constant:
		c.lane = l
		c.load(id)
		v.register[l] = c.store()
	default:
		v.register[l] = c.convert(place{v.lane, v.register[v.lane]}, l)
	}
	return v.register[l]
}

func (c *compiler) convert(from place, to lane) int32 {
	r := c.newRegister()
	c.code, c.held = append(c.code, instr{op: opConvert, lane: to, from: from.lane, a: r, b: from.slot}), 0
	return r
}

func (c *compiler) holds(id graph.ID) bool {
	return c.held != 0 && c.held == c.values[id].register[c.lane]
}

func (c *compiler) load(id graph.ID) {
	if !c.holds(id) {
		c.apply(opLoad, id)
	}
}

func (c *compiler) store() int32 {
	c.emit(opStore|immediate, c.newRegister(), 0)
	c.held = c.registers
	return c.held
}

func (c *compiler) apply(op opcode, operand graph.ID) {
	if v := &c.values[operand]; v.constant {
		c.applyConstant(op, c.g.Range(operand).Lo)
	} else {
		c.emit(op, 0, v.register[c.lane])
	}
}

func (c *compiler) applyConstant(op opcode, v num.Int) { c.emit(op|immediate, 0, c.constant(v)) }

// constant returns how an instruction of the current lane names v.
func (c *compiler) constant(v num.Int) int32 {
	if c.lane != narrow {
		return c.addData(v)
	}
	word, fits := v.Int64()
	if !fits {
		word = v.Low64()
	}
	return int32(word)
}

// addData appends to the current lane's constants, and returns where it began.
func (c *compiler) addData(values ...num.Int) int32 {
	var end int
	switch c.lane {
	case narrow:
		for _, v := range values {
			c.narrowData = append(c.narrowData, int32(v.Low64()))
		}
		end = len(c.narrowData)
	case wide:
		for _, v := range values {
			c.wideData = append(c.wideData, v.Low64())
		}
		end = len(c.wideData)
	default:
		c.exactData = append(c.exactData, values...)
		end = len(c.exactData)
	}
	return int32(end - len(values))
}
