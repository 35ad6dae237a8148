package num

import "math/rand/v2"

// Random returns one of a format's raw values, each as likely as any other.
func Random(r *rand.Rand, f Format) Int {
	v := I(r.Int64())
	for bits := 63; bits < f.Bits; bits += 63 {
		v = v.Lsh(63).Or(I(r.Int64()))
	}
	return v.Wrap(f.Bits, f.Signed)
}
