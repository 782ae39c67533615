package quantity

import (
	"errors"
	"math"
	"math/big"
	"testing"

	"k8s.io/apimachinery/pkg/api/resource"
)

func TestConversionsAgreeWithExactArithmetic(t *testing.T) {
	suffixes := map[string]string{
		"n": "1e-9", "u": "1e-6", "m": "1e-3", "": "1", "k": "1e3", "M": "1e6", "G": "1e9",
		"T": "1e12", "P": "1e15", "E": "1e18", "e19": "1e19", "e40": "1e40",
		"Ki": "0x1p10", "Mi": "0x1p20", "Gi": "0x1p30", "Ti": "0x1p40", "Pi": "0x1p50", "Ei": "0x1p60",
	}
	numbers := []string{
		"0", "0.1", "1", "1.5", "4.1", "7.999", "8", "9", "10", "100", "999", "1001", "8191", "8192",
		"9223372036854775", "9223372036854775.806", "9223372036854776", "9223372036854775806",
		"9223372036854775807", "9223372036854775808", "18446744073709551616", "18446744073709551617",
	}
	conversions := map[int64]func(resource.Quantity) (int64, error){1: Bytes, 1000: Milli}
	for suffix, factor := range suffixes {
		for _, number := range numbers {
			for perUnit, convert := range conversions {
				want := roundedUpProduct(number, factor, perUnit)
				got, err := convert(resource.MustParse(number + suffix))
				if want.Cmp(big.NewInt(math.MaxInt64)) >= 0 {
					if !errors.Is(err, ErrTooLarge) {
						t.Errorf("%s%s × %d = %d, %v; want ErrTooLarge", number, suffix, perUnit, got, err)
					}
				} else if err != nil || got != want.Int64() {
					t.Errorf("%s%s × %d = %d, %v; want %s", number, suffix, perUnit, got, err, want)
				}
			}
		}
	}
}

func roundedUpProduct(a, b string, c int64) *big.Int {
	x, _ := new(big.Rat).SetString(a)
	y, _ := new(big.Rat).SetString(b)
	x.Mul(x, y).Mul(x, big.NewRat(c, 1))
	whole := new(big.Int).Quo(x.Num(), x.Denom())
	if !x.IsInt() {
		whole.Add(whole, big.NewInt(1))
	}
	return whole
}

func TestAbsurdQuantitiesAreRefused(t *testing.T) {
	for text, want := range map[string]error{"-1": ErrNegative, "-1m": ErrNegative, "1e999999999": ErrTooLarge} {
		if got, err := Bytes(resource.MustParse(text)); !errors.Is(err, want) {
			t.Errorf("Bytes(%s) = %d, %v; want %v", text, got, err, want)
		}
	}
}

func TestCPUIsClampedToWhatTheKernelTakes(t *testing.T) {
	for _, c := range []struct {
		milli, quota   int64
		shares, weight uint64
	}{
		{0, 0, 2, 1},
		{1, 1000, 2, 1},
		{5, 1000, 5, 1},
		{100, 10_000, 102, 4},
		{1000, 100_000, 1024, 39},
		{300_000, 30_000_000, 262144, 10000},
		{math.MaxInt64, 1<<44 - 1, 262144, 10000},
	} {
		shares := CPUShares(c.milli)
		if quota, weight := CPUQuota(c.milli), CPUWeight(shares); quota != c.quota || shares != c.shares || weight != c.weight {
			t.Errorf("got quota %d, shares %d, weight %d; want %+v", quota, shares, weight, c)
		}
	}
}
