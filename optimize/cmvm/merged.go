package cmvm

import "math"

// mergedForm first adds up the inputs whose weights are the same in every row,
// but for a shift and a sign. Sharing pairs would find them too, though only in
// quadratic time.
func (m *matrix) mergedForm() (f form, ok bool) {
	const fewest = 16 // with fewer inputs, sharing does as well
	if len(m.Inputs) < fewest {
		return f, false
	}
	classes, scales, ok := m.classify()
	if !ok {
		return f, false
	}
	members := map[int32][]term{}
	for i, class := range classes {
		members[class] = append(members[class], term{int32(i), scales[i]})
	}
	// The member with the lowest weights speaks for its class.
	helpers := make([]int32, len(m.Inputs))
	for i, class := range classes {
		helpers[i] = none
		terms := members[class]
		if class == 0 || terms == nil || lowest(terms) != scales[i] {
			continue
		}
		if helpers[i] = int32(i); len(terms) > 1 {
			normalize(terms)
			helpers[i], f.helpers = int32(len(m.Inputs)+len(f.helpers)), append(f.helpers, terms)
			f.digits += len(terms)
		}
		members[class] = nil
	}
	for _, r := range m.rows {
		var entries []Entry
		for _, e := range r.entries {
			if helpers[e.Input] != none {
				entries = append(entries, Entry{helpers[e.Input], e.Weight})
			}
		}
		f.rows, f.digits = append(f.rows, spell(entries)), f.digits+countDigits(entries)
	}
	f.room = twoStageRoom
	return f, m.worthwhile(f.digits)
}

// classify gives inputs the same class if their weights are equal once divided
// by their scales; class 0 is unused inputs. It reports whether any class has
// several members.
func (m *matrix) classify() (classes []int32, scales []scale, ok bool) {
	type key struct {
		class    int32
		weight   int64
		exponent int32
	}
	classes, scales = make([]int32, len(m.Inputs)), make([]scale, len(m.Inputs))
	sizes, distinct := []int{len(m.Inputs)}, 1
	split := map[key]int32{}
	for _, r := range m.rows {
		clear(split)
		for _, e := range r.entries {
			zeros, old := e.Weight.TrailingZeros(), classes[e.Input]
			odd, fits := e.Weight.Rsh(zeros).Int64()
			if !fits || odd == math.MinInt64 {
				return nil, nil, false
			}
			if old == 0 {
				scales[e.Input] = scaleOf(int32(zeros), odd < 0)
			}
			k := key{old, max(odd, -odd), int32(scaleOf(int32(zeros), odd < 0).over(scales[e.Input]))}
			if split[k] == 0 {
				split[k], sizes, distinct = int32(len(sizes)), append(sizes, 0), distinct+1
			}
			classes[e.Input] = split[k]
			sizes[split[k]]++
			if sizes[old]--; sizes[old] == 0 {
				distinct--
			}
		}
		if distinct == len(m.Inputs) {
			return nil, nil, false
		}
	}
	return classes, scales, true
}
