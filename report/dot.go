package report

import (
	"fmt"
	"strconv"
	"strings"
)

// Drawing is a directed graph to be laid out by Graphviz.
type Drawing struct {
	Title string
	nodes []Node
	edges []edge
	index map[string]int
	known map[edge]bool
}

// Node is a box in a drawing.
type Node struct {
	Lines []string
	Style Style
	// Group, unless empty, is the title of a frame around the node.
	Group string
}

// Style is the look of a kind of node, as Graphviz attributes.
type Style string

// The styles.
const (
	PortStyle     Style = `shape=box style="filled,rounded" fillcolor="#dcf2e3"`
	FileStyle     Style = `shape=note fillcolor="#dcf2e3"`
	WorkStyle     Style = `shape=box fillcolor="#e3edfc"`
	CriticalStyle Style = `shape=box fillcolor="#fde3d0" color="#c2410c"`
	wiringStyle   Style = `shape=box fillcolor="#ffffff" color="#b4bcc8"`
)

type edge struct {
	from, to int
	label    string
}

// Add returns the number of the node that key stands for, adding it if it is new.
func (d *Drawing) Add(key string, node Node) int {
	if d.index == nil {
		d.index, d.known = map[string]int{}, map[edge]bool{}
	}
	at, known := d.index[key]
	if !known {
		at, d.index[key], d.nodes = len(d.nodes), len(d.nodes), append(d.nodes, node)
	}
	return at
}

// Connect adds an edge, unless Connect has joined the same nodes already.
func (d *Drawing) Connect(from, to int, label string) {
	if ends := (edge{from: from, to: to}); !d.known[ends] {
		d.known[ends], d.edges = true, append(d.edges, edge{from, to, label})
	}
}

// DOT returns the drawing in Graphviz's language.
func (d *Drawing) DOT() string {
	var out strings.Builder
	fmt.Fprintf(&out, "digraph {\n  graph [label=%s labelloc=t fontname=Helvetica]\n", quote(d.Title))
	out.WriteString("  node [fontname=Helvetica fontsize=11 style=filled color=\"#5b6675\"]\n")
	out.WriteString("  edge [fontname=Helvetica fontsize=9 color=\"#5b6675\" arrowsize=0.7]\n")
	var groups []string
	members := map[string][]string{}
	for i, node := range d.nodes {
		fmt.Fprintf(&out, "  n%d [label=%s %s]\n", i, quote(node.Lines...), node.Style)
		if node.Group != "" && members[node.Group] == nil {
			groups = append(groups, node.Group)
		}
		members[node.Group] = append(members[node.Group], "n"+strconv.Itoa(i))
	}
	for i, group := range groups {
		fmt.Fprintf(&out, "  subgraph cluster%d { label=%s labeljust=l color=\"#b4bcc8\"; %s }\n", i, quote(group), strings.Join(members[group], " "))
	}
	for _, e := range d.edges {
		if fmt.Fprintf(&out, "  n%d -> n%d", e.from, e.to); e.label != "" {
			fmt.Fprintf(&out, " [label=%s]", quote(e.label))
		}
		out.WriteString("\n")
	}
	return out.String() + "}\n"
}

// labelEscapes covers what Graphviz interprets in a label: its own escapes, and HTML entities.
var labelEscapes = strings.NewReplacer(`\`, `\\`, `"`, `\"`, "&", "&amp;")

func quote(lines ...string) string {
	const longestLine = 80
	var escaped []string
	for _, line := range lines {
		if line != "" {
			escaped = append(escaped, labelEscapes.Replace(Printable(shorten(line, longestLine))))
		}
	}
	return `"` + strings.Join(escaped, `\n`) + `"`
}
