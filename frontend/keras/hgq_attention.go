package keras

import (
	"math"
	"strings"

	"github.com/alkaid-build/alkaid/graph/tensor"
)

// attention is HGQ2's multi-head attention, or its Linformer. Which quantisers
// and biases its parts have depends on the library's version and on global
// settings, so the stored weights decide that.
type attention struct {
	axes             []int // nil for all but the batch and the features
	outputRank       int
	fuse             string // the projections that share an input quantiser
	project, shorten projection
	shortened        [2]place // of the Linformer's key and value
	in, out          *hgqQuantizer
	softmax          tableSoftmax
	scoresOut, last  *hgqQuantizer
}

// projection is an einsum of x and the weights of a part of the layer. widths
// has the weights of its input quantiser.
type projection func(c, widths *call, e equation, x tensor.Array) tensor.Array

var (
	queryPart  = place{"query_dense", "query", 0}
	keyPart    = place{"key_dense", "key", 0}
	valuePart  = place{"value_dense", "value", 0}
	outputPart = place{"output_dense", "attention_output", 0}
)

func attentionClass(linformer, tables bool) class {
	return withParameters(func(o *options) builder {
		a := o.attention()
		a.project = o.denseProjection(a.in)
		if linformer {
			o.ignore("lin_kv_proj_dim")
			a.shorten, a.shortened = a.project, [2]place{{"lin_k_proj", "q_einsum_dense", 0}, {"lin_v_proj", "q_einsum_dense", 1}}
		}
		if tables {
			a.project = o.tableProjection(a.in)
		}
		if linformer && o.choice("lin_kv_proj_mode", "dense", "dense_t") == "dense_t" {
			a.shorten, a.shortened = a.project, [2]place{{"lin_k_proj", "lin_key", 0}, {"lin_v_proj", "lin_value", 0}}
		}
		if linformer && o.flag("share_kv_proj", false) {
			a.shortened[1] = a.shortened[0]
		}
		return a.build
	}, "query", "value", "key", "attention_mask", "return_attention_scores", "use_causal_mask")
}

func (o *options) attention() *attention {
	quantizer := func(name string) *hgqQuantizer { return o.hgqQuantizer(o.take(name + "_conf")) }
	scaler := 1 / math.Sqrt(o.number(o.need("key_dim"), 1))
	o.ignore("num_heads", "value_dim", "dropout", "use_bias", "enable_iq", "enable_oq")
	// Early versions quantised the scores with this; HGQ2 now runs their files without.
	o.ignore("softmax_iq_conf")
	o.unset("use_gate", "sliding_window")
	return &attention{
		axes: o.integers("attention_axes"), outputRank: len(o.integers("output_shape", 0)), fuse: o.choice("fuse", "none", "kv", "qkv"),
		in: quantizer("qkvo_iq"), out: quantizer("qkvo_oq"), last: quantizer("oq"),
		softmax:   o.tableSoftmax("softmax_", o.flag("stable_softmax", true), scaler),
		scoresOut: quantizer("softmax_oq"),
	}
}

func (o *options) denseProjection(in *hgqQuantizer) projection {
	kernel, bias := o.hgqQuantizer(o.take("qkvo_kq_conf")), o.hgqQuantizer(o.take("qkvo_bq_conf"))
	return func(c, widths *call, e equation, x tensor.Array) tensor.Array {
		y := c.Einsum(tensor.Exact, e.String(), in.ifStored(widths, x), kernel.at("kq")(c, c.weights.next("kernel")))
		if stored, ok := c.weights.find("bias"); ok {
			return c.exact(tensor.Add, y, bias.at("bq")(c, stored).Broadcast(y.Shape))
		}
		return y
	}
}

// through applies one of the layer's projections and its output quantiser.
func (a *attention) through(c *call, project projection, at place, e equation, x tensor.Array) tensor.Array {
	part := c.part(at)
	widths := part.part(quantizerAt("iq"))
	if a.fuse == "qkv" && at == queryPart || a.fuse != "none" && (at == keyPart || at == valuePart) {
		// The shared quantiser is stored once, with the key or with the value.
		if widths = c.part(keyPart).part(quantizerAt("iq")); widths.weights.isEmpty() {
			widths = c.part(valuePart).part(quantizerAt("iq"))
		}
	}
	return a.out.ifStored(part.part(quantizerAt("oq")), project(part, widths, e, x))
}

// attentionLabels names the axes before the features. Queries have lower-case
// letters, and keys upper-case ones for the axes that attention runs over.
type attentionLabels struct{ query, key, shared, attended string }

func labelAxes(rank int, attended []int) (l attentionLabels) {
	const letters = "abcdefghijklm"
	if rank < 2 || rank > len(letters) {
		tensor.Failf("attention needs 3 to %d axes, not %d", len(letters)+1, rank+1)
	}
	if attended == nil {
		attended = sequence(1, rank-1)
	}
	l.query = letters[:rank]
	l.key, l.shared = l.query, l.query
	for _, axis := range tensor.Axes(attended, rank) {
		letter := letters[axis : axis+1]
		l.key, l.shared = strings.Replace(l.key, letter, strings.ToUpper(letter), 1), strings.Replace(l.shared, letter, "", 1)
		l.attended += letter
	}
	return l
}

func (a *attention) build(c *call) []tensor.Array {
	query := c.tensor("query")
	value := c.tensorOr("value", query)
	key := c.tensorOr("key", value)
	l := labelAxes(query.Rank()-1, a.axes)
	sources := strings.ToUpper(l.attended)
	if a.shorten != nil {
		e := equation{l.query + "x", l.attended + sources, l.key + "x"}
		key, value = a.through(c, a.shorten, a.shortened[0], e, key), a.through(c, a.shorten, a.shortened[1], e, value)
	}
	// In these equations x is a feature, y a head and z an axis of a head.
	toHeads := equation{l.query + "x", "xyz", l.query + "yz"}
	query = a.through(c, a.project, queryPart, toHeads, query)
	key = a.through(c, a.project, keyPart, toHeads, key)
	value = a.through(c, a.project, valuePart, toHeads, value)
	pairs := l.shared + "y" + l.attended + sources
	scores := a.weigh(c, c.Einsum(tensor.Exact, equation{l.key + "yz", l.query + "yz", pairs}.String(), key, query), len(l.attended))
	y := c.Einsum(tensor.Exact, equation{pairs, l.key + "yz", l.query + "yz"}.String(), scores, value)
	features := "nopqrstu"[:min(a.outputRank, 8)]
	y = a.through(c, a.project, outputPart, equation{l.query + "yz", "yz" + features, l.query + features}, y)
	y = a.last.at("oq")(c, y)
	if c.args["return_attention_scores"] == true {
		return []tensor.Array{y, scores}
	}
	return []tensor.Array{y}
}

// weigh applies the masks and the softmax to scores, which end in count axes of
// the query and as many of the key.
func (a *attention) weigh(c *call, scores tensor.Array, count int) tensor.Array {
	mask := constant(1)
	if c.args["attention_mask"] != nil {
		mask = c.exact(tensor.Where, c.tensor("attention_mask"), constant(1), constant(0))
		for mask.Rank() < scores.Rank() {
			mask = mask.Expand(-2*count - 1)
		}
	}
	if c.args["use_causal_mask"] == true {
		if scores.Rank() != 4 || count != 1 || a.shorten != nil {
			tensor.Failf("use_causal_mask needs plain attention over one axis")
		}
		keys := channels(scores)
		causal := tensor.Generate(scores.Shape[2:], func(i int) tensor.Scalar { return tensor.Bool(i%keys <= i/keys) })
		mask = c.exact(tensor.Where, causal, mask, constant(0))
	}
	part := c.part(place{"softmax", "q_softmax", 0})
	return a.scoresOut.at("oq")(part, a.softmax.apply(part, scores, mask, sequence(-count, count)))
}
