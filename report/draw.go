package report

import (
	"cmp"
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/alkaid-build/alkaid/graph"
	"github.com/alkaid-build/alkaid/perf"
)

// Draw shows each operation if there are at most mostNodes of them and of port
// elements, and otherwise each layer or line.
func (c *Circuit) Draw(mostNodes int) *Drawing {
	d := drawer{Circuit: c, costs: c.Device.Costs(c.Graph), critical: map[graph.ID]bool{}, drawing: &Drawing{Title: c.Label}}
	for _, id := range d.costs.SlowestPath(c.Schedule) {
		d.critical[id] = d.costs.Node[id].Delay > 0
	}
	for id, uses := range c.Graph.Uses() {
		if id := graph.ID(id); uses > 0 && c.Graph.Nodes[id].Op != graph.Shl && !c.Graph.Range(id).IsPoint() {
			d.live = append(d.live, id)
		}
	}
	if len(d.live)+graph.Columns(c.Graph.Outputs) <= mostNodes {
		d.drawOperations()
	} else {
		d.drawParts(mostNodes)
	}
	return d.drawing
}

type drawer struct {
	*Circuit
	costs    *perf.Costs
	live     []graph.ID // without constants and left shifts, which are written on their users
	critical map[graph.ID]bool
	drawing  *Drawing
}

func (d *drawer) drawOperations() {
	inputs, boxes := elementNames(d.Graph.Inputs), map[graph.ID]int{}
	for _, id := range d.live {
		node := d.operationNode(id)
		if n := &d.Graph.Nodes[id]; n.Op == graph.Input {
			node.Lines[0], node.Style = inputs[n.Imm], PortStyle
		}
		boxes[id] = d.drawing.Add(fmt.Sprint(id), node)
		for _, in := range d.operands(id) {
			if from, drawn := boxes[in.base]; drawn {
				d.drawing.edges = append(d.drawing.edges, edge{from, boxes[id], in.label}) // x * x has two equal edges
			}
		}
	}
	names := elementNames(d.Graph.Outputs)
	for i, id := range slices.Collect(graph.Elements(d.Graph.Outputs)) {
		in := d.operand(id, "", 0)
		box := d.drawing.Add(fmt.Sprint("output ", i), Node{Lines: []string{names[i], in.constant}, Style: PortStyle})
		if from, drawn := boxes[in.base]; drawn {
			d.drawing.Connect(from, box, in.label)
		}
	}
}

func (d *drawer) operationNode(id graph.ID) Node {
	g := d.Graph
	kind := "u"
	if g.Range(id).Signed() {
		kind = "s"
	}
	node := Node{Lines: []string{operation(g, id)}, Style: wiringStyle}
	for _, in := range d.operands(id) {
		node.Lines = append(node.Lines, in.constant)
	}
	if g.Nodes[id].Op == graph.Sum && !g.Offset(id).Is(0) {
		node.Lines = append(node.Lines, g.Offset(id).String())
	}
	node.Lines = append(node.Lines, fmt.Sprint(kind, g.Width(id)))
	if lut := d.costs.Node[id].LUT; lut > 0 {
		node.Lines[len(node.Lines)-1] += ", " + whole(lut) + " LUT"
		node.Lines, node.Style = append(node.Lines, d.place(g.Nodes[id].Origin).short()), d.style(id)
	}
	if d.Schedule.Latency > 0 {
		node.Group = fmt.Sprint("cycle ", d.Schedule.CycleOf(id))
	}
	return node
}

func (d *drawer) style(id graph.ID) Style {
	if d.critical[id] {
		return CriticalStyle
	}
	return WorkStyle
}

// short names a layer, or locates a line.
func (p Place) short() string {
	if p.Source != "" {
		return path.Base(p.Where)
	}
	return p.Name
}

// operand is a value that a node reads: an edge from base, or else a constant.
type operand struct {
	base            graph.ID
	label, constant string
}

// roles names the operands of the operations whose order matters.
var roles = [graph.NumOps][3]string{graph.Less: {"a", "b"}, graph.Mux: {"if", "then", "else"}}

func (d *drawer) operands(id graph.ID) (operands []operand) {
	n := &d.Graph.Nodes[id]
	for i, arg := range n.Args[:n.Op.Arity()] {
		operands = append(operands, d.operand(arg, roles[n.Op][i], 0))
	}
	if n.Op == graph.Sum {
		for _, t := range d.Graph.Terms(id) {
			sign := ""
			if t.Coef.Sign() < 0 {
				sign = "−"
			}
			operands = append(operands, d.operand(t.Arg, sign, t.Coef.TrailingZeros()))
		}
	}
	return operands
}

func (d *drawer) operand(id graph.ID, role string, shift int) operand {
	if value, ok := d.Graph.Constant(id); ok {
		return operand{base: graph.None, constant: strings.TrimSpace(role + " " + value.Lsh(shift).String())}
	}
	base, more := d.Graph.Unshift(id)
	if shift += more; shift > 0 {
		role = strings.TrimSpace(fmt.Sprint(role, " <<", shift))
	}
	return operand{base: base, label: role}
}

func elementNames(ports []graph.Port) (names []string) {
	for _, p := range ports {
		for i := range p.Elems {
			if names = append(names, p.Name); len(p.Shape) > 0 {
				names[len(names)-1] += fmt.Sprintf("[%d]", i)
			}
		}
	}
	return names
}

// group is the cells of one place.
type group struct {
	Place
	cells []graph.ID
	lut   float64
}

// groups sorts the cells by place, keeping the largest places apart and lumping the rest.
func (d *drawer) groups(most int) (groups []*group) {
	byPlace := map[Place]*group{}
	for _, id := range d.live {
		if !d.costs.IsCell(id) || d.Graph.Nodes[id].Op == graph.Input {
			continue
		}
		place := d.place(d.Graph.Nodes[id].Origin)
		if byPlace[place] == nil {
			byPlace[place] = &group{Place: place}
			groups = append(groups, byPlace[place])
		}
		g := byPlace[place]
		g.cells, g.lut = append(g.cells, id), g.lut+d.costs.Node[id].LUT
	}
	if len(groups) <= most {
		return groups
	}
	slices.SortStableFunc(groups, func(a, b *group) int { return cmp.Compare(b.lut, a.lut) })
	rest := &group{Place: Place{Name: fmt.Sprintf("%d smaller parts", len(groups)-most+1)}}
	for _, g := range groups[most-1:] {
		rest.cells, rest.lut = append(rest.cells, g.cells...), rest.lut+g.lut
	}
	return append(groups[:most-1], rest)
}

func (d *drawer) groupNode(g *group) Node {
	node := Node{Lines: []string{g.Name, fmt.Sprintf("%s LUT, operations: %d", whole(g.lut), len(g.cells))}, Style: WorkStyle}
	if g.Source != "" {
		node.Lines = []string{g.Where + " in " + g.Name, g.Source, node.Lines[1]}
	}
	first, last := d.Schedule.Latency, 0
	for _, id := range g.cells {
		if first, last = min(first, d.Schedule.CycleOf(id)), max(last, d.Schedule.CycleOf(id)); d.critical[id] {
			node.Style = CriticalStyle
		}
	}
	if first < last {
		node.Lines = append(node.Lines, fmt.Sprintf("cycles %d to %d", first, last))
	} else if d.Schedule.Latency > 0 {
		node.Lines = append(node.Lines, fmt.Sprint("cycle ", first))
	}
	return node
}

// drawParts labels each edge with the number of values that cross it.
func (d *drawer) drawParts(most int) {
	boxOf := make([]int, len(d.Graph.Nodes))
	add := func(node Node, members []graph.ID) int {
		box := d.drawing.Add(fmt.Sprint(len(d.drawing.nodes)), node)
		for _, id := range members {
			boxOf[id] = box
		}
		return box
	}
	for _, p := range d.Graph.Inputs {
		add(portNode(p), p.Elems)
	}
	groups := d.groups(most)
	for _, g := range groups {
		add(d.groupNode(g), g.cells)
	}
	for _, g := range groups {
		var reads []perf.Window
		for _, id := range g.cells {
			reads = slices.AppendSeq(reads, d.costs.Reads(id))
		}
		d.connectReads(reads, boxOf, boxOf[g.cells[0]])
	}
	var outputs Node
	for _, p := range d.Graph.Outputs {
		outputs = Node{Lines: append(outputs.Lines, portNode(p).Lines...), Style: PortStyle}
	}
	d.connectReads(slices.Collect(d.costs.OutputReads()), boxOf, add(outputs, nil))
}

func portNode(p graph.Port) Node {
	return Node{Lines: []string{fmt.Sprintf("%s: %d × %d-bit", p.Name, len(p.Elems), p.Format.Bits)}, Style: PortStyle}
}

func (d *drawer) connectReads(reads []perf.Window, boxOf []int, to int) {
	seen, counts := map[graph.ID]bool{}, map[int]int{}
	for _, w := range reads {
		if from := boxOf[w.Node]; from != to && !seen[w.Node] {
			seen[w.Node] = true
			counts[from]++
		}
	}
	for _, from := range slices.Sorted(maps.Keys(counts)) {
		d.drawing.Connect(from, to, fmt.Sprint(" ", counts[from]))
	}
}
