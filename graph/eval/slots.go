package eval

// allocate replaces the registers in code and ends by slots, and drops stores
// that nothing reads. It works backwards: a slot is taken at a register's last
// read and freed at its store. The slot freed last, still in the cache, is taken first.
func (p *Program) allocate(code []instr, registers int32, ends []place) []instr {
	slotOf := make([]int32, registers+1) // plus one
	var free [numLanes][]int32
	read := func(l lane, r *int32) {
		if slotOf[*r] == 0 {
			if last := len(free[l]) - 1; last >= 0 {
				slotOf[*r], free[l] = free[l][last], free[l][:last]
			} else {
				p.slots[l]++
				slotOf[*r] = p.slots[l]
			}
		}
		*r = slotOf[*r] - 1
	}
	for i := range ends {
		read(ends[i].lane, &ends[i].slot)
	}
	start := len(code)
	for i := len(code) - 1; i >= 0; i-- {
		in := code[i]
		switch in.op &^ immediate {
		case opStore, opConvert:
			if slotOf[in.a] == 0 {
				continue
			}
			free[in.lane], in.a = append(free[in.lane], slotOf[in.a]), slotOf[in.a]-1
		case opMulAddShort, opMulAdd, opLoadMul, opPick:
			read(in.lane, &in.a)
		}
		if in.op == opConvert {
			read(in.from, &in.b)
		} else if in.op&immediate == 0 {
			read(in.lane, &in.b)
		}
		start--
		code[start] = in
	}
	return code[start:]
}

func split(code []instr) []segment {
	laneOf := func(in instr) lane {
		if in.op == opConvert {
			return crossing
		}
		return in.lane
	}
	var segments []segment
	for len(code) > 0 {
		l, n := laneOf(code[0]), 1
		for n < len(code) && laneOf(code[n]) == l {
			n++
		}
		segments, code = append(segments, segment{l, code[:n]}), code[n:]
	}
	return segments
}
