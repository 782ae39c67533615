package dnsserver

import (
	"net/netip"
	"slices"
	"sync/atomic"
	"time"

	"github.com/miekg/dns"
	"golang.org/x/sync/semaphore"
)

const (
	// upstreamTimeout leaves time for a second resolver within a client's usual five seconds.
	upstreamTimeout = 2 * time.Second
	// maxForwards bounds the sockets that pods can make this process hold, even if queries come back in a loop.
	maxForwards = 512
	// demotion must end: a lost packet can cause it, and the first resolver may know names that the others deny.
	demotion = 30 * time.Second
)

// forwarder passes queries to the first resolver that gives an answer.
type forwarder struct {
	resolvers func() []netip.AddrPort
	slots     *semaphore.Weighted
	// failed is the last resolver that did not reply. It is asked last, so that a dead one does not delay every query.
	failed atomic.Pointer[demoted]
	now    func() time.Time
}

type demoted struct {
	resolver netip.AddrPort
	until    time.Time
}

func newForwarder(resolvers func() []netip.AddrPort) *forwarder {
	return &forwarder{resolvers: resolvers, slots: semaphore.NewWeighted(maxForwards), now: time.Now}
}

func (f *forwarder) forward(query *dns.Msg, network string) (reply *dns.Msg) {
	if !f.slots.TryAcquire(1) {
		return nil
	}
	defer f.slots.Release(1)
	resolvers := f.resolvers()
	if failed := f.failed.Load(); failed != nil && !f.claimRetry(failed) {
		if i := slices.Index(resolvers, failed.resolver); i >= 0 {
			resolvers = slices.Concat(resolvers[i+1:], resolvers[:i+1])
		}
	}
	client := dns.Client{Net: network, Timeout: upstreamTimeout, UDPSize: dns.DefaultMsgSize}
	for _, resolver := range resolvers {
		answer, _, err := client.Exchange(query, resolver.String())
		if err != nil {
			f.failed.Store(&demoted{resolver, f.now().Add(demotion)})
			continue
		}
		if failed := f.failed.Load(); failed != nil && failed.resolver == resolver {
			f.failed.CompareAndSwap(failed, nil)
		}
		if reply = answer; reply.Rcode != dns.RcodeServerFailure && reply.Rcode != dns.RcodeRefused {
			break
		}
	}
	return reply
}

// claimRetry is true for one query after each demotion, so only that one waits for a resolver that is still dead.
func (f *forwarder) claimRetry(failed *demoted) bool {
	now := f.now()
	return now.After(failed.until) && f.failed.CompareAndSwap(failed, &demoted{failed.resolver, now.Add(demotion)})
}

// ResolversIn lists a resolv.conf's servers. It leaves out self, which a host may list in order to see the cluster's names.
func ResolversIn(path string, self netip.Addr) (resolvers []netip.AddrPort, err error) {
	config, err := dns.ClientConfigFromFile(path)
	if err != nil {
		return nil, err
	}
	for _, server := range config.Servers {
		if address, err := netip.ParseAddr(server); err == nil && address != self {
			resolvers = append(resolvers, netip.AddrPortFrom(address, 53))
		}
	}
	return resolvers, nil
}
