package network

import "net/netip"

// Gateway returns the host's address on the pod network.
func Gateway(cidr netip.Prefix) netip.Addr { return cidr.Masked().Addr().Next() }

// Pool hands out addresses in rotation, so that traffic still aimed at a pod that has
// gone is slow to reach a new one.
type Pool struct {
	cidr  netip.Prefix
	last  netip.Addr
	byPod map[string]netip.Addr
	used  map[netip.Addr]bool
	// avoided addresses are each passed over once.
	avoided map[netip.Addr]bool
}

// NewPool returns a pool of an IPv4 range, all of it free.
func NewPool(cidr netip.Prefix) *Pool {
	return &Pool{cidr: cidr, last: Gateway(cidr), byPod: map[string]netip.Addr{}, used: map[netip.Addr]bool{}, avoided: map[netip.Addr]bool{}}
}

// Hold notes an address that a pod already has.
func (p *Pool) Hold(pod string, ip netip.Addr) {
	p.byPod[pod], p.used[ip] = ip, true
	if p.last.Less(ip) {
		p.last = ip
	}
}

// Avoid puts an address at the back of the rotation, as if its pod had only just gone.
func (p *Pool) Avoid(ip netip.Addr) { p.avoided[ip] = true }

// Take returns the pod's address, or false if it has none and none is free.
func (p *Pool) Take(pod string) (netip.Addr, bool) {
	if ip, ok := p.byPod[pod]; ok {
		return ip, true
	}
	// The network, gateway and broadcast addresses are not for pods. A second round finds those that were avoided.
	for range 2 * (1<<(32-p.cidr.Bits()) - 3) {
		p.last = p.last.Next()
		if !p.cidr.Contains(p.last.Next()) {
			p.last = Gateway(p.cidr).Next()
		}
		if p.avoided[p.last] {
			delete(p.avoided, p.last)
		} else if !p.used[p.last] {
			p.Hold(pod, p.last)
			return p.last, true
		}
	}
	return netip.Addr{}, false
}

// Release frees the pod's address, if it has one.
func (p *Pool) Release(pod string) {
	delete(p.used, p.byPod[pod])
	delete(p.byPod, pod)
}
