package vectors

import (
	"bytes"
	"fmt"
	"math"

	"github.com/alkaid-build/alkaid/graph"
	"github.com/alkaid-build/alkaid/graph/num"
)

// ReadInputs returns the raw integers for input ports, a sample a row. The
// name only serves messages.
func ReadInputs(name string, data []byte, ports []graph.Port) ([][]num.Int, error) {
	c, err := readWhole(name, data, ports)
	if err != nil {
		return nil, err
	}
	inputs, rows := inputsOf(ports), make([][]num.Int, c.rows)
	for row := range rows {
		rows[row] = make([]num.Int, len(inputs))
		for column := range inputs {
			if rows[row][column], err = inputs[column].read(c, row, column); err != nil {
				return nil, err
			}
		}
	}
	return rows, nil
}

func readWhole(name string, data []byte, ports []graph.Port) (*chunk, error) {
	s, err := openSource(name, bytes.NewReader(data), int64(len(data)), ports)
	if err != nil {
		return nil, err
	}
	c := &chunk{}
	return c, s.read(c, math.MaxInt)
}

// input turns the values of one column into raw integers.
type input struct {
	port    *graph.Port
	codes   num.Range
	encoder *graph.Encoder
}

func inputsOf(ports []graph.Port) []input {
	inputs := make([]input, 0, graph.Columns(ports))
	for p := range ports {
		in := input{port: &ports[p], codes: ports[p].Format.Codes()}
		for i := range in.port.Elems {
			if len(in.port.Encoders) > 0 {
				in.encoder = &in.port.Encoders[i]
			}
			inputs = append(inputs, in)
		}
	}
	return inputs
}

func (in *input) read(c *chunk, row, column int) (code num.Int, err error) {
	v, err := c.cell(row, column)
	if err == nil {
		code, err = in.code(v)
	}
	if err != nil {
		return code, c.errorAt(row, column, err)
	}
	return code, nil
}

func (in *input) code(v cell) (num.Int, error) {
	format := in.port.Format
	switch e := in.encoder; {
	case in.port.Float32:
		return num.I(int64(math.Float32bits(float32(v.float)))), nil
	case e != nil && v.exact && !e.Float32 && isPlain(e):
		return e.Quantizer.Code(v.value).Shift(format.Frac - e.Quantizer.Frac), nil
	case e != nil:
		if code, ok := e.Encode(v.float, format.Frac); ok {
			return code, nil
		}
		return num.Int{}, fmt.Errorf("%s is not finite at the model's input quantiser", v)
	}
	v = v.asPrinted()
	code, onStep := v.value.In(-format.Frac)
	if !v.exact || !onStep || !in.codes.Contains(code) {
		return code, fmt.Errorf("%.60s does not fit %s, which holds %s to %s in steps of %s",
			v, format, realValue(in.codes.Lo, format), realValue(in.codes.Hi, format), realValue(num.I(1), format))
	}
	return code, nil
}

func isPlain(e *graph.Encoder) bool { return len(e.Steps) == 0 && len(e.Thresholds) == 0 }

func realValue(code num.Int, format num.Format) num.Fixed {
	return num.Fixed{Mant: code, Exp: -format.Frac}
}
