package dnsserver

import (
	"context"
	"net"
	"net/netip"
	"os"
	"testing"
	"time"

	"github.com/miekg/dns"
)

func zoneOf(domain string, names ...string) Update {
	update := Update{Settings: &Settings{Domain: domain, PodCIDR: netip.MustParsePrefix("0.0.0.0/0"), ResolvConf: os.DevNull}}
	for _, name := range names {
		update.Services = append(update.Services, &Service{Namespace: "n", Name: name, ClusterIPs: []netip.Addr{netip.MustParseAddr("10.96.0.5")}})
	}
	return update
}

func TestUpdatesChangeOrReplaceTheZone(t *testing.T) {
	if _, err := New(Update{Services: zoneOf("c", "a").Services}); err == nil {
		t.Error("a server was made from part of a zone")
	}
	s, err := New(zoneOf("c", "a", "b"))
	check(t, err)
	const found, missing, forwarded = dns.RcodeSuccess, dns.RcodeNameError, dns.RcodeServerFailure
	for i, step := range []struct {
		update Update
		want   map[string]int
	}{
		{Update{}, map[string]int{"a.n.svc.c.": found, "b.n.svc.c.": found}},
		{Update{Services: zoneOf("c", "new").Services, Deleted: []Key{{"n", "a"}}}, map[string]int{"a.n.svc.c.": missing, "b.n.svc.c.": found, "new.n.svc.c.": found}},
		{zoneOf("d", "a"), map[string]int{"a.n.svc.d.": found, "b.n.svc.d.": missing, "a.n.svc.c.": forwarded, "n.svc.d.": found}},
		{Update{Deleted: []Key{{"n", "a"}, {"never", "was"}}}, map[string]int{"n.svc.d.": missing}},
	} {
		s.Apply(step.update)
		for name, want := range step.want {
			if reply, _ := exchange(t, s.handler.Load(), podOverUDP, new(dns.Msg).SetQuestion(name, dns.TypeA)); reply.Rcode != want {
				t.Errorf("after update %d, %s gets %s", i, name, dns.RcodeToString[reply.Rcode])
			}
		}
	}
}

func TestAServerThatStopsAnswersOnTheConnectionsThatItHas(t *testing.T) {
	s, err := New(zoneOf("c", "a"))
	check(t, err)
	packets, err := net.ListenPacket("udp4", "127.0.0.1:0")
	check(t, err)
	streams, err := net.Listen("tcp4", "127.0.0.1:0")
	check(t, err)
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	ended := make(chan error, 1)
	go func() { ended <- s.Serve(ctx, packets, streams) }()
	conn, err := dns.Dial("tcp", streams.Addr().String())
	check(t, err)
	ask := func() {
		t.Helper()
		_, _, err := new(dns.Client).ExchangeWithConn(new(dns.Msg).SetQuestion("a.n.svc.c.", dns.TypeA), conn)
		check(t, err)
	}
	ask()
	stop()
	// The server has begun to stop once it has closed this socket.
	for packets.SetWriteDeadline(time.Time{}) == nil {
		time.Sleep(time.Millisecond)
	}
	ask()
	check(t, conn.Close())
	check(t, <-ended)
}
