package aig

const cutInputs = 4

// truth is a function of cutInputs variables, as its value for each setting.
type truth uint16

var variables = [cutInputs]truth{0xaaaa, 0xcccc, 0xf0f0, 0xff00}

// cofactors returns the function with a variable 0, and with it 1.
func (t truth) cofactors(v int) (low, high truth) {
	low, high = t&^variables[v], t&variables[v]
	step := truth(1) << v
	return low | low<<step, high | high>>step
}

func (t truth) dependsOn(v int) bool {
	low, high := t.cofactors(v)
	return low != high
}

// moved renames a variable to one that the function does not depend on.
func (t truth) moved(from, to int) truth {
	low, high := t.cofactors(from)
	return low&^variables[to] | high&variables[to]
}

// forSome returns where the function holds for some setting of a set of variables.
func (t truth) forSome(set int) truth {
	for v := range cutInputs {
		if low, high := t.cofactors(v); set>>v&1 == 1 {
			t = low | high
		}
	}
	return t
}

// cleared returns the function with a set of variables 0.
func (t truth) cleared(set int) truth {
	for v := range cutInputs {
		if set>>v&1 == 1 {
			t, _ = t.cofactors(v)
		}
	}
	return t
}
