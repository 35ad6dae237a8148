// Package optimize turns a lowered graph into one that is ready for hardware.
//
// Prepare simplifies it, keeping linear arithmetic as sums of many terms.
// Problems lists the constant matrices in those sums, which may be solved
// anywhere, and Finish replaces the sums by the solutions' adders.
package optimize

import (
	"fmt"
	"slices"

	"github.com/alkaid-build/alkaid/graph"
	"github.com/alkaid-build/alkaid/optimize/cmvm"
	"github.com/alkaid-build/alkaid/perf"
)

// Options says what to optimise for. Only Device must be set.
type Options struct {
	Device *perf.Device
	Effort cmvm.Effort
	// Primitives says that the device's own LUT and carry cells will be used.
	Primitives bool
	// Disabled lists names from PassNames.
	Disabled []string
}

func (o Options) enabled(name string) bool { return !slices.Contains(o.Disabled, name) }

func (o Options) device() *perf.Device {
	if o.Primitives {
		return o.Device.WithPrimitives()
	}
	return o.Device
}

// heaps reports whether the back end will add sums bit by bit, and so counts
// bits and expands small products better than a pass can.
func (o Options) heaps() bool { return o.Primitives || o.Device.PrefersHeaps() }

// The simplifications that every pass makes as it rebuilds the graph.
var builderRules = []struct {
	name string
	rule graph.Rules
}{{"canonicalize", graph.Canonicalize}, {"fold", graph.Fold}, {"cse", graph.Share}, {"identities", graph.Identities}}

const deadCode = "dce"

// Rules returns the builder simplifications that are enabled.
func (o Options) Rules() (rules graph.Rules) {
	for _, r := range builderRules {
		if o.enabled(r.name) {
			rules |= r.rule
		}
	}
	return rules
}

// A pass returns a graph with the same outputs, or its argument if it finds
// nothing to do.
type pass struct {
	name string
	run  func(*graph.Graph, Options) *graph.Graph
}

// beforeSolving works on sums of any size.
var beforeSolving = []pass{
	{"merge", mergeSums},
	{"narrow", narrow}, // after merge: a whole sum now lies under each quantiser
	{"products", expandProducts},
	{"merge", mergeSums}, // takes in partial products, and sums that narrow laid bare
	{"flatten", flattenRegions},
	{"moments", countByMoments},
	{"compress", compressBits}, // last: it breaks sums up again
}

// afterSolving works on finished adders.
var afterSolving = []pass{
	{"tables", collapseCones},
}

// PassNames lists what Options.Disabled may name.
func PassNames() []string {
	names := []string{deadCode}
	for _, r := range builderRules {
		names = append(names, r.name)
	}
	for _, p := range slices.Concat(beforeSolving, afterSolving) {
		names = append(names, p.name)
	}
	slices.Sort(names)
	return slices.Compact(names)
}

// Prepare runs the passes that come before solving.
func Prepare(lowered *graph.Graph, o Options) (*graph.Graph, error) {
	return runPasses(lowered, o, append([]pass{{"guards", dropGuards}}, beforeSolving...))
}

func runPasses(g *graph.Graph, o Options, passes []pass) (_ *graph.Graph, err error) {
	for _, p := range passes {
		if !o.enabled(p.name) {
			continue
		}
		if next := p.run(g, o); next != g {
			if g, err = tidy(next, p.name, o); err != nil {
				return nil, err
			}
		}
	}
	return g, nil
}

func tidy(g *graph.Graph, pass string, o Options) (*graph.Graph, error) {
	if o.enabled(deadCode) {
		g = g.Prune()
	}
	if err := g.Verify(); err != nil {
		return nil, fmt.Errorf("internal error: pass %s broke the graph: %w", pass, err)
	}
	return g, nil
}

// Run does all of the optimisation in this process.
func Run(lowered *graph.Graph, o Options) (*graph.Graph, error) {
	g, err := Prepare(lowered, o)
	if err != nil {
		return nil, err
	}
	return Finish(g, o, nil)
}

// rewrite rebuilds the live nodes for which skip, if given, is false. Where
// build returns graph.None, the node is copied.
func rewrite(g *graph.Graph, o Options, skip []bool, build func(w *graph.Rewriter, id graph.ID) graph.ID) *graph.Graph {
	return rebuild(graph.NewRewriter(g, o.Rules()), skip, build)
}

// adderRewriter starts a graph in which adders stay as they are. Canonical forms
// would draw them back into larger sums.
func adderRewriter(g *graph.Graph, o Options) *graph.Rewriter {
	w := graph.NewRewriter(g, o.Rules()&^graph.Canonicalize)
	w.Adders = true
	return w
}

func rebuild(w *graph.Rewriter, skip []bool, build func(w *graph.Rewriter, id graph.ID) graph.ID) *graph.Graph {
	visit := func(id graph.ID) graph.ID { return build(w, id) }
	for id, uses := range w.Old.Uses() {
		if uses > 0 && (skip == nil || !skip[id]) {
			w.Visit(graph.ID(id), visit)
		}
	}
	return w.Finish()
}

// dropGuards forgets where the source has no value: hardware may give anything there.
func dropGuards(g *graph.Graph, o Options) *graph.Graph {
	if !slices.ContainsFunc(g.Nodes, func(n graph.Node) bool { return n.Op == graph.Guard }) {
		return g
	}
	return rewrite(g, o, nil, func(w *graph.Rewriter, id graph.ID) graph.ID {
		if n := &g.Nodes[id]; n.Op == graph.Guard {
			return w.New[n.Args[0]]
		}
		return graph.None
	})
}
