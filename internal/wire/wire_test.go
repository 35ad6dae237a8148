package wire

import (
	"bytes"
	"fmt"
	"math"
	"testing"

	"github.com/alkaid-build/alkaid/graph/num"
)

type record struct {
	small   []int8
	large   uint64
	flag    bool
	floats  []float64
	texts   []string
	numbers []num.Int
	format  num.Format
}

func (r *record) code(c *Codec) {
	Slice(c, &r.small, Int)
	Int(c, &r.large)
	Bool(c, &r.flag)
	Slice(c, &r.floats, Float)
	Slice(c, &r.texts, String)
	Slice(c, &r.numbers, Num)
	Format(c, &r.format)
}

func example() *record {
	r := &record{
		small: []int8{-128, 0, 127}, large: math.MaxUint64, flag: true,
		floats: []float64{math.Copysign(0, -1), math.NaN(), math.Inf(1), 5e-324},
		texts:  []string{"", "a\x00\xff"}, format: num.KIF(true, 9, -2),
	}
	for _, bits := range []int{0, 61, 62, 63, 64, 200} {
		r.numbers = append(r.numbers, num.Mask(bits), num.Pow2(bits), num.Pow2(bits).Neg(), num.Pow2(bits).Not())
	}
	return r
}

func (r *record) String() string {
	return fmt.Sprint(r.small, r.large, r.flag, r.floats, r.texts, r.numbers, r.format)
}

func TestRoundTrip(t *testing.T) {
	want, got := example(), &record{}
	data := Encode(want.code)
	if err := Decode(data, got.code); err != nil || got.String() != want.String() || !bytes.Equal(Encode(got.code), data) {
		t.Errorf("got %v, %v\nwant %v", got, err, want)
	}
}

func TestDamageIsAnError(t *testing.T) {
	data := Encode(example().code)
	hugeLength := math.MaxInt
	damaged := [][]byte{append(bytes.Clone(data), 0), Encode(func(c *Codec) { Int(c, &hugeLength) })}
	for n := range data {
		damaged = append(damaged, data[:n])
	}
	for _, data := range damaged {
		if Decode(data, new(record).code) == nil {
			t.Errorf("% x was accepted", data)
		}
	}
}
