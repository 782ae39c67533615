// Package quantity turns Kubernetes quantities into the integers that kernels take.
// Quantity's own conversions overflow silently: 10E reads as 0, and so as unlimited.
package quantity

import (
	"errors"
	"math"

	"k8s.io/apimachinery/pkg/api/resource"
)

var (
	// ErrNegative is returned for a quantity below zero.
	ErrNegative = errors.New("must not be negative")
	// ErrTooLarge is returned for a quantity that 63 bits cannot hold.
	ErrTooLarge = errors.New("is too large")
)

// Bytes returns q in whole units, rounded up.
func Bytes(q resource.Quantity) (int64, error) { return scaled(q, 0) }

// Milli returns q in thousandths, rounded up.
func Milli(q resource.Quantity) (int64, error) { return scaled(q, resource.Milli) }

func scaled(q resource.Quantity, scale resource.Scale) (int64, error) {
	switch q.Sign() {
	case 0:
		return 0, nil
	case -1:
		return 0, ErrNegative
	}
	// The estimate comes first because Cmp would write out every digit of 1e999999999.
	// MaxInt64 itself is refused: it is what the parser makes of 8Ei and above.
	if q.AsApproximateFloat64() > 1e19 || q.Cmp(*resource.NewScaledQuantity(math.MaxInt64-1, scale)) > 0 {
		return 0, ErrTooLarge
	}
	return q.ScaledValue(scale), nil
}
