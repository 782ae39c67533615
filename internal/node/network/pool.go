//go:build linux

package network

import "net/netip"

// pool hands out addresses in rotation, so that traffic still aimed at a pod that has
// gone is slow to reach a new one.
type pool struct {
	cidr  netip.Prefix
	last  netip.Addr
	byPod map[string]netip.Addr
	used  map[netip.Addr]bool
}

func newPool(cidr netip.Prefix) *pool {
	return &pool{cidr: cidr, last: Gateway(cidr), byPod: map[string]netip.Addr{}, used: map[netip.Addr]bool{}}
}

func (p *pool) hold(pod string, ip netip.Addr) {
	p.byPod[pod], p.used[ip] = ip, true
	if p.last.Less(ip) {
		p.last = ip
	}
}

func (p *pool) take(pod string) (netip.Addr, bool) {
	if ip, ok := p.byPod[pod]; ok {
		return ip, true
	}
	// The network, gateway and broadcast addresses are not for pods.
	for range 1<<(32-p.cidr.Bits()) - 3 {
		p.last = p.last.Next()
		if !p.cidr.Contains(p.last.Next()) {
			p.last = Gateway(p.cidr).Next()
		}
		if !p.used[p.last] {
			p.hold(pod, p.last)
			return p.last, true
		}
	}
	return netip.Addr{}, false
}

func (p *pool) release(pod string) {
	delete(p.used, p.byPod[pod])
	delete(p.byPod, pod)
}
