package quantity

import (
	"math"
	"math/big"
	"regexp"
	"testing"

	"k8s.io/apimachinery/pkg/api/resource"
)

// Kubernetes' parser, and the reference here, take time in proportion to the exponent.
var longExponent = regexp.MustCompile(`[eE][-+]?\d{4}`)

func FuzzConversionsAreExactOrRefused(f *testing.F) {
	for _, text := range []string{"0", "-1", "1n", "1.5Gi", "100m", "10E", "8Ei", "1e400", "9223372036854775806", "9223372036854775.8061"} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if longExponent.MatchString(text) {
			return
		}
		q, err := resource.ParseQuantity(text)
		if err != nil {
			return
		}
		copied := q.DeepCopy()
		for parts, convert := range map[int64]func(resource.Quantity) (int64, error){1: Bytes, 1000: Milli} {
			exact, _ := new(big.Rat).SetString(copied.AsDec().String())
			exact.Mul(exact, big.NewRat(parts, 1))
			want := new(big.Int).Neg(new(big.Int).Div(new(big.Int).Neg(exact.Num()), exact.Denom()))
			fits := exact.Sign() >= 0 && want.Cmp(big.NewInt(math.MaxInt64)) < 0
			if got, err := convert(q); (err == nil) != fits || fits && got != want.Int64() {
				t.Errorf("%s in parts of 1/%d is %s, and came out as %d (%v)", text, parts, want, got, err)
			}
		}
	})
}
