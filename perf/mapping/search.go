package mapping

import "math/bits"

// findCuts ranks the ways to build a gate on its inputs, or on their cuts.
func (c *covering) findCuts(i int32) {
	deadline := int32(never)
	if c.pricing != byGates {
		deadline = c.deadlines[i]
	}
	if !c.fresh {
		c.offerAll(i, deadline)
		return
	}
	inputs, widest := c.nodes[i].inputs(), len(c.areas)-1
	partial := c.optionsOf(inputs[0].node())
	for k, s := range inputs[1:] {
		into := &c.ranked
		if k+2 < len(inputs) {
			c.partial, c.extended = c.extended, c.partial
			into, c.extended.cuts = &c.extended, c.extended.cuts[:0]
		}
		var u cut
		behind := c.optionsOf(s.node())
		for a := range partial {
			for b := range behind {
				if bits.OnesCount64(partial[a].signature|behind[b].signature) <= widest && u.join(&partial[a], &behind[b], int32(widest)) {
					c.offer(into, &u, deadline)
				}
			}
		}
		partial = into.cuts
	}
	if len(inputs) > 2 {
		own := ownCut(&c.nodes[i])
		c.offer(&c.ranked, &own, deadline)
	}
	for _, other := range c.equals[i] {
		c.offerAll(other, deadline)
	}
}

func (c *covering) optionsOf(i int32) []cut {
	if c.options[i] == nil {
		c.options[i] = append(c.room(1), alone(i))
	}
	return c.options[i]
}

// room returns an empty slice that holds so many cuts.
func (c *covering) room(cuts int) []cut {
	const block = 1024
	if len(c.spare) < cuts {
		c.spare = make([]cut, block)
	}
	room := c.spare[:0:cuts]
	c.spare = c.spare[cuts:]
	return room
}

func (c *covering) offerAll(gate, deadline int32) {
	for _, u := range c.options[gate][:len(c.options[gate])-1] {
		c.offer(&c.ranked, &u, deadline)
	}
}

// offer ranks a cut, if it is in time. Most are not wanted, so the cheap tests come first.
func (c *covering) offer(to *ranking, u *cut, deadline int32) {
	worst := to.worst()
	if c.order != smallest {
		deadline = min(deadline, worst.arrival)
	}
	latest := int32(0)
	for _, leaf := range u.nodes() {
		latest = max(latest, c.arrivals[leaf])
	}
	if latest+c.pinPs[u.size][0] > deadline {
		return
	}
	if c.price(u); c.order == smallest && u.area > worst.area+noticedArea {
		return
	}
	if c.time(u); u.arrival <= deadline && c.prefers(u, worst) && !to.hasOneWithin(u) {
		to.insert(u, c.order)
	}
}

// latestFirst returns the leaves of a cut in the order of the LUT's pins, which start with the fastest.
func (c *covering) latestFirst(u *cut) (leaves [widestCut]int32) {
	for i, leaf := range u.nodes() {
		for ; i > 0 && c.arrivals[leaves[i-1]] < c.arrivals[leaf]; i-- {
			leaves[i] = leaves[i-1]
		}
		leaves[i] = leaf
	}
	return leaves
}

// time sets a cut's arrival. The later a leaf, the faster the pin that it gets.
func (c *covering) time(u *cut) {
	var sorted [widestCut]int32
	for i, leaf := range u.nodes() {
		arrival := c.arrivals[leaf]
		for j := range sorted[:i] {
			sorted[j], arrival = max(sorted[j], arrival), min(sorted[j], arrival)
		}
		sorted[i] = arrival
	}
	latest, pins := int32(0), &c.pinPs[u.size]
	for pin, arrival := range sorted[:u.size] {
		latest = max(latest, arrival+pins[pin])
	}
	u.arrival = latest
}

func (c *covering) price(u *cut) {
	if c.pricing == exactly && c.steps > 0 {
		u.area = c.take(u)
		c.drop(u)
		return
	}
	u.area = c.areas[u.size]
	for _, leaf := range u.nodes() {
		u.area += c.flows[leaf]
	}
}

// take adds a LUT and those that only it needs, and returns their area. Drop undoes it.
func (c *covering) take(u *cut) (area float32) {
	area, c.steps = c.areas[u.size], c.steps-1
	for _, leaf := range u.nodes() {
		if c.readers[leaf]++; c.readers[leaf] == 1 && c.best[leaf].size > 0 {
			area += c.take(&c.best[leaf])
		}
	}
	return area
}

func (c *covering) drop(u *cut) {
	for _, leaf := range u.nodes() {
		if c.readers[leaf]--; c.readers[leaf] == 0 && c.best[leaf].size > 0 {
			c.drop(&c.best[leaf])
		}
	}
}
