package firewall

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"math"
	"net/netip"
	"slices"
	"strings"
)

// A span is a range of IPv4 addresses or of ports, both ends included.
type span struct{ first, last int64 }

// spans may overlap, and come in any order.
type spans []span

var anywhere = spans{{0, math.MaxUint32}}

func number(ip netip.Addr) int64 { return int64(binary.BigEndian.Uint32(ip.AsSlice())) }

func addressesOf(pods []Pod) (s spans) {
	for _, pod := range pods {
		s = append(s, span{number(pod.IP), number(pod.IP)})
	}
	return s
}

func (s spans) contains(n int64) bool {
	return slices.ContainsFunc(s, func(r span) bool { return r.first <= n && n <= r.last })
}

func (s spans) without(hole span) (rest spans) {
	for _, r := range s {
		if r.first < hole.first {
			rest = append(rest, span{r.first, min(r.last, hole.first-1)})
		}
		if r.last > hole.last {
			rest = append(rest, span{max(r.first, hole.last+1), r.last})
		}
	}
	return rest
}

// merged has no overlaps, which nft would refuse.
func (s spans) merged() (merged spans) {
	for _, r := range slices.SortedFunc(slices.Values(s), func(a, b span) int { return cmp.Compare(a.first, b.first) }) {
		if end := len(merged) - 1; end >= 0 && r.first <= merged[end].last+1 {
			merged[end].last = max(merged[end].last, r.last)
		} else {
			merged = append(merged, r)
		}
	}
	return merged
}

func (s spans) asPorts() string { return s.format(func(n int64) string { return fmt.Sprint(n) }) }

func (s spans) asAddresses() string {
	return s.format(func(n int64) string {
		return netip.AddrFrom4([4]byte(binary.BigEndian.AppendUint32(nil, uint32(n)))).String()
	})
}

func (s spans) format(one func(int64) string) string {
	var elements []string
	for _, r := range s.merged() {
		element := one(r.first)
		if r.last != r.first {
			element += "-" + one(r.last)
		}
		elements = append(elements, element)
	}
	return set(elements)
}

func set(elements []string) string { return "{ " + strings.Join(elements, ", ") + " }" }
