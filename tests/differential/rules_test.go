package differential

import (
	"fmt"
	"slices"
)

var rules = slices.Concat(arithmeticRules, arithmeticRules, roundingRules, logicRules, arrayRules)

var arithmeticRules = []rule{
	binary(numeric, func(g *generator, v *variable, _, _ variable) string {
		v.top += 3
		return oneOf(g, "$0 + $1", "$0 - $1", "$0 * 3 - $1", "$1 + $0 * 4", "abs($0 - $1)", "($0 + $1) - $0")
	}),
	binary(numeric, func(_ *generator, v *variable, x, y variable) string {
		v.top, v.frac = x.top+y.top, x.frac+y.frac
		return "$0 * $1"
	}),
	binary(numeric, func(g *generator, _ *variable, _, _ variable) string {
		return oneOf(g, "np.maximum($0, $1)", "np.minimum($0, $1)", "np.where($0 > $1, $0, $1)", "np.where($0 < 0, $1, $0)")
	}),
	unary(numeric, func(g *generator, v *variable) string {
		code := fmt.Sprintf(oneOf(g, "$0 + %s", "%s - $0", "np.maximum($0, %s)", "np.minimum(%s, $0)"), g.constant(v))
		v.top++
		return code
	}),
	unary(numeric, func(g *generator, v *variable) string {
		c := variable{dtype: integer}
		code := "$0 * " + g.constant(&c)
		v.dtype, v.top, v.frac = max(v.dtype, c.dtype), v.top+c.top, v.frac+c.frac
		return code
	}),
	unary(numeric, func(g *generator, v *variable) string {
		return oneOf(g, "-$0", "np.abs($0)", "np.sign($0)", "np.maximum($0, 0)", fmt.Sprintf("np.clip($0, %s, %s)", g.constant(v), g.constant(v)))
	}),
	unary(numeric, func(g *generator, v *variable) string {
		v.top, v.frac = 2*v.top+1, 2*v.frac
		return oneOf(g, "$0 ** 2", "$0 * $0", "np.square($0) - $0")
	}),
	unary(array, func(g *generator, v *variable) string {
		rows, columns, top := *v.last(), g.between(1, 5), g.between(0, 7)
		*v.last(), v.top = columns, v.top+top+log2(rows)+1
		return "$0 @ " + g.weights(top, rows, columns) + oneOf(g, "", " + "+g.weights(top, columns))
	}),
}

var roundingRules = []rule{
	unary(numeric, func(g *generator, v *variable) string { return g.round(v, "$0") }),
	unary(numeric, func(g *generator, v *variable) string {
		return g.round(v, oneOf(g, "$0 / 4", "relu($0) / 8", "$0 * 0.75"))
	}),
	unary(numeric, func(g *generator, v *variable) string {
		v.top += 4
		return g.round(v, oneOf(g, "$0 / 3", "$0 / -7", "$0 / 10", "$0 * 0.1", "$0 * 0.7", "$0 * np.pi", "$0 * 0.3 + 0.2", "($0 - 0.1) / 1.7",
			"np.where($0 > 0, $0, 0.01 * $0)", "$0 / 3 * 4"))
	}),
	unary(narrow, func(g *generator, v *variable) string {
		v.top += 7
		return g.round(v, oneOf(g, "np.sin($0) * 7.3", "np.cos($0 * 0.3) * 20.1", "np.sqrt(np.abs($0))", "np.sqrt($0)", "np.log($0) * 1.7",
			"np.exp(-np.abs($0)) * 30.3", "9.7 / (1 + np.exp(-$0 / 64))", "np.arctan($0) * 5", "np.tanh($0) * 6.3"))
	}),
	binary(narrow, func(g *generator, v *variable, x, y variable) string {
		if v.top += y.frac + 2; x.top+x.frac+y.top+y.frac <= tableBits && g.IntN(2) == 0 {
			return g.round(v, oneOf(g, "np.hypot($0, $1) * 1.1", "np.sin($0) * $1 * 1.3"))
		}
		return g.round(v, oneOf(g, "$0 / $1", "$0 / (np.abs($1) + 1)", "0.3 * $0 + 0.7 * $1", "$0 * 0.1 - $1", "$0 / 3 + $1 / 5 + 0.01"))
	}),
	unary(array, func(g *generator, v *variable) string {
		axis, _ := g.dropAxis(v)
		return g.round(v, fmt.Sprintf("np.mean($0, axis=%d)", axis))
	}),
	unary(func(v variable) bool { return vector(v) && whole(v) && v.top < 30 }, func(g *generator, v *variable) string {
		taps := oneOf(g, 3, 5, 7)
		v.dtype, v.shape[0] = float, v.shape[0]+taps-1
		return fmt.Sprintf("np.round(np.convolve($0, np.ones(%d) / %[1]d))", taps)
	}),
	unary(numeric, func(g *generator, v *variable) string {
		v.dtype, v.frac = integer, 0
		return oneOf(g, "$0.astype(np.int64)", "np.floor($0).astype(int)")
	}),
	unary(numeric, func(g *generator, v *variable) string {
		v.top = max(v.top, 8)
		return fmt.Sprintf("$0 %s %d", oneOf(g, "//", "%"), oneOf(g, 2, 3, -3, 5, 8, 10, 12, -4, 255))
	}),
	binary(numeric, func(g *generator, v *variable, _, y variable) string {
		v.top += y.frac + 1
		return oneOf(g, "$0 // $1", "$0 % $1")
	}),
}

var logicRules = []rule{
	binary(numeric, func(g *generator, v *variable, _, _ variable) string {
		return g.comparison(v, oneOf(g, "$0", "$0", "$0", "$0 / 3", "$0 * 0.1"), "$1")
	}),
	unary(numeric, func(g *generator, v *variable) string {
		return g.comparison(v, oneOf(g, "$0", "$0", "$0 / 5"), oneOf(g, g.constant(v), "0", "0.3"))
	}),
	binary(truth, func(g *generator, _ *variable, _, _ variable) string {
		return oneOf(g, "$0 & $1", "$0 | ~$1", "$0 ^ $1", "$0 == $1", "np.logical_and($0, np.logical_not($1))")
	}),
	binary(numeric, func(g *generator, v *variable, _, _ variable) string {
		cond := g.pick(func(c variable) bool {
			return truth(c) && broadcasts(c, *v) && len(c.shape) <= len(v.shape) && !slices.Contains(v.shape, 1)
		})
		if cond < 0 {
			return ""
		}
		v.args = append(v.args, cond)
		return oneOf(g, "np.where($2, $0, $1)", "np.select([$2, $0 > $1], [$0, $1], 1)", "np.where($2, $0, -$1)")
	}),
	unary(truth, func(g *generator, v *variable) string {
		v.dtype, v.top = integer, 8
		return oneOf(g, "$0 * 1", "$0 * 2 - 1", "np.where($0, 37, -5)", "$0.astype(int) * 5")
	}),
	unary(func(v variable) bool { return truth(v) && len(v.shape) > 0 }, func(g *generator, v *variable) string {
		axis, size := g.dropAxis(v)
		f := oneOf(g, "any", "all", "sum", "count_nonzero", "argmax")
		if f != "any" && f != "all" {
			v.becomeIndex(size)
		}
		return fmt.Sprintf("np.%s($0, axis=%d)", f, axis)
	}),
	binary(whole, func(g *generator, v *variable, _, _ variable) string {
		v.top += 8
		return oneOf(g, "$0 & $1", "$0 | $1", "$0 ^ $1", "~$0 & $1", "$0 >> ($1 & 7)", "$0 << ($1 & 3)", "($0 << 4) | ($1 & 15)")
	}),
	unary(whole, func(g *generator, v *variable) string {
		v.top = max(v.top, 9) + 3
		return oneOf(g, "~$0", "$0 >> 2", "$0 << 3", "$0 ^ ($0 >> 1)", "$0.astype(np.int8).astype(int)",
			fmt.Sprintf("$0 %s %d", oneOf(g, "&", "|", "^"), oneOf(g, 1, 7, 12, -4, g.between(-300, 300))))
	}),
	binary(func(v variable) bool { return whole(v) && len(v.shape) == 0 }, func(_ *generator, v *variable, _, _ variable) string {
		v.top += 2
		return "$v = $0\nif $0 > $1:\n    $v = $v - $1\nelif $1 & 1:\n    $v = -$1"
	}),
}

var arrayRules = []rule{
	unary(array, func(g *generator, v *variable) string {
		axis, size := g.dropAxis(v)
		f := oneOf(g, "sum", "sum", "max", "min", "ptp", "median", "argmax", "argmin")
		switch v.top += log2(size); f {
		case "median":
			v.dtype, v.frac = float, v.frac+1
		case "argmax", "argmin":
			v.becomeIndex(size)
		}
		return fmt.Sprintf("np.%s($0, axis=%d)", f, axis)
	}),
	unary(array, func(g *generator, v *variable) string {
		v.top += log2(*v.last())
		return oneOf(g, "np.sort($0)", "np.cumsum($0, axis=-1)", "np.maximum.accumulate($0, axis=-1)", "np.roll($0, 1, axis=-1)",
			"$0[..., ::-1]", "np.flip($0)", "$v = $0.copy()\n$v[..., 1:] += $0[..., :-1]", "$v = $0.copy()\n$v[$0 < 0] = 1")
	}),
	unary(array, func(g *generator, v *variable) string {
		size := *v.last()
		*v.last() = g.between(1, size)
		code := oneOf(g, "np.sort($0)[..., :%d]", "np.sort($0)[..., -%d:]", "$0[..., :%d]",
			"np.take_along_axis($0, np.argsort($0, kind='stable')[..., :%d], axis=-1)", "")
		if code == "" {
			v.becomeIndex(size)
			code = "np.argsort($0, kind='stable')[..., :%d]"
		}
		return fmt.Sprintf(code, *v.last())
	}),
	unary(array, func(g *generator, v *variable) string {
		axis, size := g.dropAxis(v)
		return fmt.Sprintf("np.take($0, %d, axis=%d)", g.between(-size, size-1), axis)
	}),
	unary(vector, func(g *generator, v *variable) string {
		size := v.shape[0]
		v.shape[0] *= 2
		return oneOf(g, "np.tile($0, 2)", "np.repeat($0, 2)", "np.concatenate([$0, -$0])", "np.stack([$0, $0[::-1]], axis=1).ravel()",
			fmt.Sprintf("np.pad($0, (1, %d), mode=%q)", size-1, oneOf(g, "constant", "edge", "wrap")))
	}),
	unary(vector, func(g *generator, v *variable) string {
		taps := g.between(1, v.shape[0])
		v.shape[0], v.top = v.shape[0]-taps+1, v.top+5+log2(taps)
		return oneOf(g, "np.convolve($0, "+g.weights(5, taps)+", mode='valid')",
			fmt.Sprintf("np.lib.stride_tricks.sliding_window_view($0, %d).max(axis=1)", taps))
	}),
	binary(vector, func(g *generator, v *variable, x, y variable) string {
		v.top, v.frac = x.top+y.top+log2(x.shape[0]), x.frac+y.frac
		if v.shape = nil; x.shape[0] == y.shape[0] {
			return oneOf(g, "$0 @ $1", "np.einsum('i,i', $0, $1)", "np.tensordot($0, $1, 1)")
		}
		v.shape = []int{x.shape[0], y.shape[0]}
		return "np.outer($0, $1)"
	}),
	unary(whole, func(g *generator, v *variable) string {
		size, list := g.between(2, 9), g.pick(vector)
		if list < 0 || g.IntN(2) == 0 {
			v.top = 6
			return fmt.Sprintf("%s[$0 %% %d - %d]", g.weights(6, size), size, g.IntN(size))
		}
		from := g.vars[list]
		v.dtype, v.top, v.frac, v.args = from.dtype, from.top, from.frac, append(v.args, list)
		return fmt.Sprintf("$1[$0 %% %d]", from.shape[0])
	}),
	unary(numeric, func(g *generator, v *variable) string {
		v.becomeIndex(9)
		edges := "np.sort(" + g.weights(g.between(2, 6), g.between(1, 8)) + ")" + oneOf(g, "", " / 2", " * 0.3")
		return fmt.Sprintf(oneOf(g, "np.digitize($0, %s)", "np.digitize($0, %s, right=True)", "np.searchsorted(%s, $0)"), edges)
	}),
	unary(array, func(g *generator, v *variable) string {
		v.becomeIndex(mostEntries)
		v.shape = []int{g.between(1, 6)}
		return fmt.Sprintf("np.histogram($0, bins=%d, range=(%d, %d))[0]", v.shape[0], g.between(-8, 0), g.between(1, 40))
	}),
}
