package spec

import (
	"math/big"
	"math/rand/v2"
	"testing"
)

func TestIntAgreesWithBig(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	draw := func() (Int, *big.Int) {
		n := Int{r.Int64() >> r.IntN(64) * r.Int64N(2), r.Uint64() >> r.IntN(65)}
		exact := n.magnitude()
		if r.IntN(2) == 0 {
			return n.neg(), exact.Neg(exact)
		}
		return n, exact
	}
	for range 20000 {
		a, x := draw()
		b, y := draw()
		check := func(op string, want *big.Int) func(Int, bool) {
			return func(got Int, fits bool) {
				if fits != (want.BitLen() < 128) || fits && got.String() != want.String() {
					t.Fatalf("%v %s %v is %v, not %v (fits: %v)", x, op, y, want, got, fits)
				}
			}
		}
		check("+", new(big.Int).Add(x, y))(a.Add(b))
		check("-", new(big.Int).Sub(x, y))(a.Sub(b))
		check("*", new(big.Int).Mul(x, y))(a.Mul(b))
		check("cmp", big.NewInt(int64(x.Cmp(y))))(IntOf(int64(a.Cmp(b))), true)
		if y.Sign() != 0 {
			quo, rem := a.QuoRem(b)
			check("/", new(big.Int).Quo(x, y))(quo, true)
			check("%", new(big.Int).Rem(x, y))(rem, true)
		}
	}
}
