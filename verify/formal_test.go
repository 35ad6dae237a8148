package verify_test

import (
	"testing"
	"time"

	"github.com/alkaid-build/alkaid/graph"
	"github.com/alkaid-build/alkaid/graph/num"
	"github.com/alkaid-build/alkaid/internal/testenv"
	"github.com/alkaid-build/alkaid/targets"
	"github.com/alkaid-build/alkaid/toolchain"
	"github.com/alkaid-build/alkaid/verify"
)

func TestFormalFindsTheOneWrongInput(t *testing.T) {
	testenv.Tool(t, toolchain.Yosys)
	const outputs, faulty = 12, 10
	build := func(optimised bool) *graph.Graph {
		return kernel(num.Format{Signed: true, Bits: 12}, 2, func(b *graph.Builder, x []graph.ID) (y []graph.ID) {
			for i := range int64(outputs) {
				id := b.Sum([]graph.Term{{Coef: num.I(3), Arg: x[0]}, {Coef: num.I(-1), Arg: x[1]}}, num.I(i))
				if optimised {
					id = b.Add(b.Affine(x[0], num.I(2), num.I(i)), b.Sub(x[0], x[1]))
				}
				if optimised && i == faulty {
					id = b.Add(id, b.Bitwise(graph.And, b.Equal(x[0], b.Int(-1234)), b.Equal(x[1], b.Int(567))))
				}
				y = append(y, id)
			}
			return append(y, b.Int(5))
		})
	}
	proofs, err := verify.Formal(t.Context(), verify.FormalOptions{}, build(false), targets.Design{Name: "k", Graph: build(true)})
	if err != nil || len(proofs) != outputs+1 {
		t.Fatal(proofs, err)
	}
	for i, p := range proofs {
		if i != faulty && p.Verdict != verify.Proved {
			t.Errorf("%s is %s", p.Output, p.Verdict)
		}
	}
	if p := proofs[faulty]; p.Verdict != verify.Refuted || p.Output != "y[10]" || !p.Inputs[0].Is(-1234) || !p.Inputs[1].Is(567) {
		t.Errorf("got %+v", p)
	}
}

func TestFormalGivesUpOnHardOutputs(t *testing.T) {
	testenv.Tool(t, toolchain.Yosys)
	format := num.Format{Bits: 20}
	factored := kernel(format, 3, func(b *graph.Builder, x []graph.ID) []graph.ID { return []graph.ID{b.Mul(x[0], b.Add(x[1], x[2]))} })
	expanded := kernel(format, 3, func(b *graph.Builder, x []graph.ID) []graph.ID {
		return []graph.ID{b.Add(b.Mul(x[0], x[1]), b.Mul(x[0], x[2]))}
	})
	for _, opts := range []verify.FormalOptions{{PerOutput: 200 * time.Millisecond}, {Total: 200 * time.Millisecond}} {
		proofs, err := verify.Formal(t.Context(), opts, factored, targets.Design{Name: "k", Graph: expanded})
		if err != nil || proofs[0].Verdict != verify.Undecided {
			t.Errorf("%+v: got %+v, %v", opts, proofs, err)
		}
	}
}
